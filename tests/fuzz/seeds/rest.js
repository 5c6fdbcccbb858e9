export default [
  '{"outputs": [[1.5e-3, NaN], [-Infinity, 2]]}',
  '{"outputs": {"f": [0.1, 3e38], "i": [-128], "u": 18446744073709551615, "b": [true, false]}}',
  '{"predictions": [{"s": "\\u00e9\\ud83d\\ude00\\n", "s_bytes": {"b64": "/wA="}, "f": []}]}',
  '{"other": [null, {}], "error": "no model"}',
  "16777217.000000001e-3",
].map((text) => Buffer.from(text));
