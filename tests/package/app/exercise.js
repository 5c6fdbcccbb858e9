// Touches every module of the main entry point. It must give the same in every runtime.
export function exercise({
  decode,
  encode,
  tensor,
  format,
  slice,
  encodeTensorInfo,
  TensorProtoError,
}) {
  const many = tensor(new Int32Array(100_000).map((_, i) => i * (i % 3 ? 1 : -1)));
  const back = decode(encode(many, { storage: "fields" }));
  let code;
  try {
    decode(Uint8Array.of(8));
  } catch (error) {
    code = error instanceof TensorProtoError && error.code;
  }
  const info = encodeTensorInfo({
    dtype: "bool",
    shape: [],
    encoding: { kind: "dense", name: "x" },
  });
  return [format(slice(back, "99998,2")), code, info.length].join(" | ");
}

export const EXPECTED = "int32 [2]\n[ 99998, -99999] | TRUNCATED | 7";
