// A TensorBoard log: one row for each run and tag.
import { TensorProtoError } from "../../base/errors.js";
import { readSessionStarts } from "../../events/hparams.js";
import { readScalars, type Series } from "../../events/scalars.js";
import type { FileGroup } from "../../files/groups.js";
import type { Entry } from "../../files/listing/types.js";
import { open } from "../../files/open.js";
import type { FileSource } from "../../io/sources.js";
import { split } from "../../io/tree.js";
import { divergenceText, factsOfSeries } from "../series.js";
import { isEarlier, type Trial, trialsOf } from "../trials.js";
import { listed, plural, rounded, whole } from "../words.js";
import { quietly, type Section, type Synopsis, type SynopsisOptions } from "./types.js";

function scalarSection(all: Series[]): Section {
  const rows = all.map((series) => {
    const facts = factsOfSeries(series);
    const { run, tag, steps, replaced } = series;
    const notes = [divergenceText(facts), replaced && `${whole(replaced)} replaced`];
    const cells = [
      run,
      tag,
      whole(facts.count),
      steps.length > 1 ? `${steps[0]} to ${steps.at(-1)}` : String(steps[0]),
      ...[facts.first, facts.least, facts.last].map((value) => rounded(value, 4)),
      notes.filter(Boolean).join(", "),
    ];
    return { cells, hasDiverged: notes[0] !== "" };
  });
  // A series that has diverged comes first, so that no long log hides it.
  rows.sort((a, b) => Number(b.hasDiverged) - Number(a.hasDiverged));
  return {
    headings: ["RUN", "TAG", "POINTS", "STEPS", "FIRST", "LEAST", "LAST", "NOTE"],
    rows: rows.map(({ cells }) => cells),
    noun: "scalar",
  };
}

const KINDS: Partial<Record<Entry["source"], string>> = {
  histo: "histograms",
  image: "images",
  audio: "audio",
  const: "constants of the graph",
};

/** The tag and kind of all that one event file has besides scalars and hyperparameters. */
async function* otherTagsIn(
  files: FileSource,
  options: SynopsisOptions,
): AsyncGenerator<[tag: string, kind: string]> {
  const file = await open(files, { ...quietly(options), format: "events" });
  try {
    for await (const { name, source, plugin, error } of file) {
      if (error || source === "simple_value" || source === "hparam") continue;
      if (plugin === "scalars" || plugin === "hparams") continue;
      yield [source === "const" ? "-" : name, plugin ?? KINDS[source] ?? "tensors"];
    }
  } finally {
    await file.close();
  }
}

async function otherSection(
  logs: FileGroup<unknown>[],
  options: SynopsisOptions,
): Promise<Section> {
  const tracks = new Map<string, { cells: string[]; count: number }>();
  for (const { name, files } of logs) {
    const run = split(name)[0].slice(0, -1) || ".";
    try {
      for await (const [tag, kind] of otherTagsIn(files as FileSource, options)) {
        const key = `${run}\0${tag}\0${kind}`;
        const track = tracks.get(key) ?? { cells: [run, tag, kind], count: 0 };
        tracks.set(key, track);
        track.count++;
      }
    } catch (error) {
      // Reading the scalars has reported the same damage.
      if (!(error instanceof TensorProtoError)) throw error;
    }
  }
  const rows = [...tracks.values()].map(({ cells, count }) => [...cells, whole(count)]);
  return { headings: ["RUN", "TAG", "KIND", "COUNT"], rows, noun: "tag" };
}

function hparamSection(trials: Trial[]): Section {
  const rows = trials.map((trial) => {
    const values = Object.entries(trial.hparams).map(
      ([name, value]) => `${name} ${typeof value === "number" ? rounded(value) : value}`,
    );
    return [trial.folder, (isEarlier(trial) ? "an earlier training: " : "") + values.join(", ")];
  });
  return { headings: ["RUN", "HYPERPARAMETERS"], rows, noun: "run" };
}

/** `logs` are the event files among all that `source` holds. */
export async function synopsisOfLog(
  source: FileSource,
  logs: FileGroup<unknown>[],
  options: SynopsisOptions,
): Promise<Synopsis> {
  const scalars = scalarSection(await readScalars(source, { ...options, repeats: "replace" }));
  const others = await otherSection(logs, options);
  const starts = await readSessionStarts(source, {
    ...quietly(options),
    onDamage: () => undefined,
  });
  const sections = [scalars, others, hparamSection(trialsOf(starts))];
  const runs = new Set(starts.map(({ run }) => run));
  for (const [run] of [...scalars.rows, ...others.rows]) runs.add(run as string);
  const tags = new Set([...scalars.rows, ...others.rows].map(([, tag]) => tag));
  tags.delete("-");
  const counts = [plural(runs.size, "run"), plural(tags.size, "tag")];
  const title = `a TensorBoard log of ${listed(counts)}, in ${plural(logs.length, "file")}`;
  return { kind: "log", title, facts: [], sections };
}
