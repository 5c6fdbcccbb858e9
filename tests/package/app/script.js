import { everything } from "./everything.js";

console.log(await everything());
