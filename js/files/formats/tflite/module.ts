import instantiate from "../../../generated/tflite.js";
import { Module } from "../../../runtime/module.js";

export const tfliteModule = /* @__PURE__ */ new Module(instantiate);
