// Every sample gives the tensors and signatures that TensorFlow reads from it.
import { join } from "node:path";
import { describe } from "node:test";
import { checkFolder } from "./manifest.js";
import { SAMPLES } from "./support.js";

const { TENSORPROTO_SHARED } = process.env;

describe("the samples", () => checkFolder(SAMPLES));

describe(
  "files from other projects",
  { skip: !TENSORPROTO_SHARED && "set TENSORPROTO_SHARED" },
  () => checkFolder(join(TENSORPROTO_SHARED, "files/public")),
);
