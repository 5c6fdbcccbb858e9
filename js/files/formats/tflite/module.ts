import compile from "../../../generated/tflite.js";
import { Module } from "../../../wasm/module.js";

export const tfliteModule = /* @__PURE__ */ new Module(compile);
