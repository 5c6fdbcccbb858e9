#!/usr/bin/env node
import { readFileSync } from "node:fs";
import { decode, format } from "../index.js";

console.log(format(decode(readFileSync(process.argv[2] ?? 0))));
