import compile from "../generated/examples.js";
import { Module } from "../wasm/module.js";

export const examples = /* @__PURE__ */ new Module(compile);
