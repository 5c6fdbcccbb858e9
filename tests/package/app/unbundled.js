// Reports from the page itself or, when started as one, from a worker.
import { exercise } from "./exercise.js";
import * as core from "./node_modules/tensorproto/dist/entry/index.js";

if (location.search === "?worker") new Worker(import.meta.url, { type: "module" });
else await fetch("/", { method: "POST", body: exercise(core) });
