// `npm run build`: everything, from the C++ on.
import "./build-modules.js";
import { writeDigest } from "./digest.js";

writeDigest();
await import("./build-js.js");
