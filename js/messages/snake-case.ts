import { type DescMessage, type Message } from "@bufbuild/protobuf";

/**
 * Lets a message, and those inside it, be read by the names in the .proto file too, as protobufjs reads
 * them with `keepCase`. Otherwise that library would find no fields, and send an empty tensor. The
 * getters are not enumerable, so other readers do not see a field twice.
 */
export function addSnakeCase(schema: DescMessage, message: Message): void {
  const values = message as unknown as Record<string, unknown>;
  for (const { name, localName, message: inner } of schema.fields) {
    const value = values[localName];
    if (!value || (value as unknown[]).length === 0) continue;
    if (name !== localName)
      Object.defineProperty(message, name, { get: () => values[localName], configurable: true });
    if (inner) for (const item of [value].flat()) addSnakeCase(inner, item as Message);
  }
}
