import instantiate from "../generated/basics.js";
import { Module } from "./module.js";

export const basics = /* @__PURE__ */ new Module(instantiate);
