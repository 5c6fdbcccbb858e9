// A Keras model as the files of a TensorFlow.js layers model, in one archive.
import { convertKeras, tfjsFilesOf, ZipWriter } from "../display/library.js";
import { catalogOf } from "./openings.js";

export async function tfjsArchive(opening: number, model: number, dtype: "float32" | "float16") {
  const { file } = (await catalogOf(opening)).origins[model]!;
  const warnings: string[] = [];
  const converted = await convertKeras(
    file!,
    { dtype },
    ({ message }) => void warnings.push(message),
  );
  const zip = new ZipWriter();
  const pieces: Uint8Array[] = [];
  for await (const { name, bytes } of tfjsFilesOf(converted))
    pieces.push(...zip.add(name, [bytes]));
  return { archive: new Blob([...pieces, zip.directory()] as BlobPart[]), warnings };
}
