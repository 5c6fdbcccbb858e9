import compile from "../generated/rest.js";
import { Module } from "./module.js";

export const rest = /* @__PURE__ */ new Module(compile);
