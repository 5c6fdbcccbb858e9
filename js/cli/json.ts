import { print } from "./terminal.js";

/** Spells out what JSON has no form for, or what JSON.stringify would change. */
function spell(this: Record<string, unknown>, key: string, value: unknown): unknown {
  const original = this[key];
  if (original instanceof Uint8Array) return { base64: Buffer.from(original).toString("base64") };
  // The scales and zero points of a quantization are typed arrays.
  if (original instanceof Float32Array || original instanceof BigInt64Array)
    return Array.from<number | bigint, number>(original, Number);
  if (Object.is(value, -0)) return "-0";
  const isOdd = typeof value === "bigint" || (typeof value === "number" && !Number.isFinite(value));
  return isOdd ? String(value) : value;
}

export const stringify = (value: unknown): string => JSON.stringify(value, spell);

/**
 * Prints one object: the keys of `head`, `tensors` as they come, and the keys of `tail`. A failure
 * closes the object with an `error` key instead, and is then thrown again.
 */
export async function printDocument(
  head: object,
  tensors: AsyncIterable<object>,
  tail: () => object | Promise<object> = () => ({}),
): Promise<void> {
  let line = stringify({ ...head, tensors: [] }).slice(0, -2);
  let separator = "";
  let ending: object = {};
  try {
    for await (const item of tensors) {
      await print(line + separator);
      [line, separator] = [`  ${stringify(item)}`, ","];
    }
    ending = await tail();
  } catch (cause) {
    ending = { error: (cause as Error).message };
    throw cause;
  } finally {
    const rest = stringify(ending).slice(1);
    await print(`${line}\n]${rest === "}" ? "" : ","}${rest}`);
  }
}
