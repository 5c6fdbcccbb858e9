// The inputs that are open, by the numbers that the page gives them.
import { type PageInput, type PickedFile, type TensorAddress, topOf } from "../display/types.js";
import { faultOf } from "../display/words.js";
import { Catalog, type Report, type Resumption } from "./catalog.js";
import { groupSources, partsThatOpen } from "./grouping.js";
import { sourceOf, sourcesOf } from "./sources.js";

const catalogs = new Map<number, Catalog>();

/** It rejects without a report if the input cannot be fetched or parsed. */
export async function open(
  opening: number,
  input: PageInput,
  report: Report,
  resumption?: Resumption,
): Promise<void> {
  const catalog = new Catalog(report, input.kind === "served", resumption);
  catalogs.set(opening, catalog);
  try {
    const own = await sourcesOf(input, catalog);
    const added = await Promise.all(
      input.added?.files.map((file) => sourceOf(file, catalog)) ?? [],
    );
    const grouping = await groupSources(own, added);
    // A served folder may still be waiting for its first file.
    if (grouping.origins.length === 0 && input.kind !== "served") {
      throw new Error("There are no files to open.");
    }
    await catalog.list(grouping);
  } catch (error) {
    catalog.close();
    catalogs.delete(opening);
    throw error;
  }
}

/** Throws unless these files hold a model's weights. The error gives the cause, if a file has a fault. */
export async function checkModel(files: PickedFile[]): Promise<void> {
  const scratch = new Catalog(() => undefined, false);
  try {
    const sources = await Promise.all(files.map((file) => sourceOf(file, scratch)));
    const { origins } = await groupSources([], sources);
    for (const origin of origins) {
      await origin.open(scratch.closed);
      if (origin.summary.overview === "Weights") return;
      if (!origin.file) origins.push(...(await partsThatOpen(origin, "")));
    }
    const failure = origins.length === 1 ? origins[0]!.failure : undefined;
    const cause = failure ? `: ${faultOf(failure).message}` : ".";
    throw new Error(`No weights were found in "${topOf(files[0]!)}"${cause}`);
  } finally {
    scratch.close();
  }
}

export async function catalogOf(opening: number): Promise<Catalog> {
  await catalogs.get(opening)?.caughtUp;
  const catalog = catalogs.get(opening);
  if (!catalog) throw new Error("The file is no longer open.");
  return catalog;
}

export const stopListing = (opening: number): void => catalogs.get(opening)?.stop();

/** An earlier input stays readable only while one of its tensors is needed. */
export function retainOpenings(current: number, targets: TensorAddress[]): void {
  for (const [opening, catalog] of catalogs) {
    if (opening >= current) continue;
    catalog.stop();
    if (targets.some((target) => target.opening === opening)) continue;
    catalog.close();
    catalogs.delete(opening);
  }
}
