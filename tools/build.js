// `npm run build`: everything, from the C++ on.
import "./build-modules.js";

await import("./build-js.js");
