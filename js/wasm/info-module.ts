import compile from "../generated/info.js";
import { Module } from "./module.js";

export const infoModule = /* @__PURE__ */ new Module(compile);
