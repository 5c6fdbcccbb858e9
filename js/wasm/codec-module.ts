import compile from "../generated/codec.js";
import { Module } from "./module.js";

export const codec = /* @__PURE__ */ new Module(compile);
