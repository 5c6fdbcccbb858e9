import { utf8 } from "../../support/bytes.js";
import records from "./examples.js";

const lines = [
  '\ufeff{"i": 9007199254740993, "f": [1.0, [2e3]], "s": "\\u00e9\\n", "b": true}\r\n\r\n{"i": 1.5}',
  '{"f":{"float32":["NaN:ffc00000","-Infinity",-0.0]},"s":{"string":[{"b64":"/w=="}]},"n":null}',
  '{"@context":{"a":{"int64":["-1"]}},"@featureLists":{"a":[[1,2],null,[]]}}',
  '{"@examples":[{"a":1},{}],"@context":{"q":"x"}}\n{"@bytes":"AAE="}',
];

export default [...lines.map(utf8), ...records];
