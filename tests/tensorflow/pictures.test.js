// Larger pictures of the same kinds as the committed ones, decoded by TensorFlow just now.
import { execFileSync } from "node:child_process";
import { join } from "node:path";
import { scratchFolder } from "../files/support.js";
import { readPictures, testAgainstTensorFlow } from "../images/support.js";

const path = join(scratchFolder(), "pictures.jsonl");
const script = join(import.meta.dirname, "make_pictures.py");
execFileSync(process.env.TENSORFLOW_PYTHON, [script, path, "213", "331"], { stdio: "pipe" });
testAgainstTensorFlow(readPictures(path));
