import compile from "../generated/lines.js";
import { Module } from "../wasm/module.js";

/** JSON in both directions, and the tallies of `describeExamples`. */
export const lines = /* @__PURE__ */ new Module(compile);
