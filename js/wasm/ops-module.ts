import compile from "../generated/ops.js";
import { Module } from "./module.js";

export const ops = /* @__PURE__ */ new Module(compile);
