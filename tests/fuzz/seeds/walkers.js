import { readSample, samplesIn } from "../../files/support.js";
import onnx from "./onnx.js";

export default [...onnx, ...samplesIn("serving", /\.pb$/), readSample("graph/frozen.pb")];
