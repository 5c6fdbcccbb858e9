// Makes a message of Protobuf-ES one that other libraries can send.
import type { DescMessage, Message } from "@bufbuild/protobuf";

/**
 * A message whose type fits Protobuf-ES's and ts-proto's. Its 64-bit integers are bigints, which both
 * write, though ts-proto may declare them as numbers, strings or Longs. Each library has an enum of its
 * own for `dtype`, and ts-proto allows a key that it does not know only if its type is `never`.
 */
export type Portable<Value> = Value extends bigint
  ? // eslint-disable-next-line @typescript-eslint/no-explicit-any
    any
  : Value extends (infer Item)[]
    ? Portable<Item>[]
    : Value extends Message
      ? {
          [Key in Exclude<keyof Value, "$unknown">]: Key extends "$typeName"
            ? never
            : Key extends "dtype"
              ? number
              : Portable<NonNullable<Value[Key]>>;
        }
      : Value;

/**
 * Lets a message, and those inside it, be read by the names in the .proto file too, as protobufjs reads
 * them with `keepCase`. Otherwise that library would find no fields, and send an empty tensor. The
 * getters are not enumerable, so other readers do not see a field twice.
 */
export function makePortable<M extends Message>(schema: DescMessage, message: M): Portable<M> {
  const values = message as Record<string, unknown>;
  for (const { name, localName, message: inner } of schema.fields) {
    const value = values[localName];
    if (!value || (value as unknown[]).length === 0) continue;
    if (name !== localName)
      Object.defineProperty(message, name, { get: () => values[localName], configurable: true });
    if (!inner) continue;
    for (const item of Array.isArray(value) ? value : [value]) makePortable(inner, item as Message);
  }
  return message as Portable<M>;
}
