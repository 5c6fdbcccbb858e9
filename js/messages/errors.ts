import type { DescMessage } from "@bufbuild/protobuf";
import { quote, TensorProtoError, unexpected } from "../base/errors.js";

const MAX_REASON = 300;

/** Turns an error of Protobuf-ES, whose message may repeat any part of the input, into ours. */
export function invalid(what: string, cause: unknown): TensorProtoError {
  if (cause instanceof TensorProtoError) return cause;
  const full = cause instanceof Error ? cause.message : String(cause);
  const short = full.length > MAX_REASON ? `${full.slice(0, MAX_REASON)}...` : full;
  const reason = quote(short).slice(1, -1).replaceAll('\\"', '"');
  const isLimit = cause instanceof RangeError || /recursion (limit|depth) of/.test(full);
  return new TensorProtoError(isLimit ? "LIMIT_EXCEEDED" : "MALFORMED", `${what}: ${reason}`, {
    cause,
  });
}

/** Refuses anything but the descriptor of a message, such as `TensorProtoSchema`. */
export function checkSchema(schema: unknown): void {
  if ((Object(schema) as Partial<DescMessage>).kind !== "message") {
    unexpected("a message's schema, such as TensorProtoSchema", schema);
  }
}
