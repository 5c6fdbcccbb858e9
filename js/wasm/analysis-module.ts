import compile from "../generated/analysis.js";
import { Module } from "./module.js";

export const analysis = /* @__PURE__ */ new Module(compile);
