import { everything } from "./everything.js";

everything().then((result) => fetch("/", { method: "POST", body: result }));
