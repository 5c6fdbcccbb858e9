export { decodeImage } from "../images/decode.js";
export type { DecodeImageOptions } from "../images/decode.js";
