// Writes a converted model as a model.json and its shards, which take their places together.
import { sideFileGuard } from "../files/side-files.js";
import { absolutePath } from "../io/node.js";
import { commitAll, createSink, type Sink } from "../io/output.js";
import { split } from "../io/tree.js";
import { NewFolders } from "../io/new-folders.js";
import { tfjsFilesOf } from "./files.js";
import type { Converted } from "./index.js";

export async function writeTfjsModel(target: string, model: Converted): Promise<void> {
  const path = absolutePath(target);
  const [folder, jsonName] = split(path);
  const folders = new NewFolders();
  const guard = sideFileGuard(path);
  const sinks: Sink[] = [];
  try {
    folders.makeFor(path);
    for await (const { name, bytes } of tfjsFilesOf(model, jsonName)) {
      await guard(folder + name);
      const sink = await createSink(folder + name);
      sinks.push(sink);
      await sink.write(bytes);
      await sink.finish();
    }
    await commitAll(sinks);
  } catch (error) {
    for (const sink of sinks) await sink.abort(error);
    folders.remove();
    throw error;
  }
}
