// Prints what `diff` has found: the parts of a model first, then its weights, and last the verdict.
import type { Entry, Weight } from "../entry/files.js";
import { positionLines } from "../present/pairing.js";
import { changeText } from "../present/part-changes.js";
import {
  optimizerText,
  WEIGHT_HEADINGS,
  type WeightChange,
  weightRow,
  worstFirst,
} from "../present/weight-changes.js";
import { oneLine, wrapped } from "../present/words.js";
import { labelOf } from "./entries.js";
import type { Matching } from "./matching.js";
import type { Rest } from "./other-parts.js";
import { BY_POSITION_ADVICE, doubtLines } from "./positions.js";
import { printTable } from "./table.js";
import { print } from "./terminal.js";
import type { Verdict } from "./verdict.js";

/** A terminal gets no more lines of one kind than this, unless all are asked for. */
const MAX_LINES = 20;
/** With the other columns, this fills a line of 100 characters. */
const MAX_NAME_LENGTH = 42;

type Finding = [Weight, Verdict];

function changeOf([
  { name, entry },
  { comparison, relativeNorm, reason },
]: Finding): WeightChange[] {
  if (!comparison || relativeNorm === undefined) return [];
  const note = comparison.count === 1 ? reason : reason?.match(/^dtype [^;]*/)?.[0];
  return [{ name: oneLine(name), shape: entry.shape, comparison, relativeNorm, note }];
}

const printWrapped = (line: string): Promise<void> =>
  print(process.stdout.isTTY ? wrapped(oneLine(line), "  ").trimStart() : oneLine(line));

export class DiffReport {
  readonly #weights: Finding[] = [];
  readonly #isShort: boolean;

  constructor(
    readonly matching: Matching,
    readonly isFull: boolean,
  ) {
    this.#isShort = !isFull && process.stdout.isTTY;
  }

  /** A weight waits for the table. Any other tensor is printed at once, as there may be millions. */
  async add(entry: Entry, verdict: Verdict): Promise<void> {
    if (verdict.status === "unreadable") return;
    const weight = this.matching.weights.get(entry);
    if (weight) this.#weights.push([weight, verdict]);
    else await print([labelOf(entry), oneLine(verdict.reason ?? "")].filter(Boolean).join(": "));
  }

  async #printSome<Item>(items: Item[], printAll: (some: Item[]) => Promise<void>): Promise<void> {
    const shown = this.#isShort ? items.slice(0, MAX_LINES) : items;
    await printAll(shown);
    if (shown.length < items.length)
      await print(`and ${items.length - shown.length} more; --full prints all`);
  }

  #printLines(lines: string[]): Promise<void> {
    return this.#printSome(lines, async (some) => {
      for (const line of some) await print(oneLine(line));
    });
  }

  async #printParts({ differing }: Rest): Promise<void> {
    for (const { what, how = "not the same", changes = [] } of differing) {
      if (changes.length === 0) await print(oneLine(`${what}: ${how}`));
      else {
        await print(oneLine(`${what}:`));
        await this.#printLines(changes.map((change) => `  ${changeText(change)}`));
      }
    }
  }

  #rowOf(change: WeightChange): string[] {
    const isCut = this.#isShort && change.name.length > MAX_NAME_LENGTH;
    return weightRow(
      isCut ? { ...change, name: `…${change.name.slice(1 - MAX_NAME_LENGTH)}` } : change,
    );
  }

  async #printWeights(findings: Finding[]): Promise<void> {
    await this.#printSome(worstFirst(findings.flatMap(changeOf)), (changes) =>
      printTable(
        WEIGHT_HEADINGS,
        changes.map((change) => this.#rowOf(change)),
      ),
    );
    const doubts = this.matching.pairing?.doubts ?? [];
    const doubted = new Set(doubts.flatMap(({ a, b }) => [...a, ...b]));
    const others = findings.filter(
      (finding) => changeOf(finding).length === 0 && !doubted.has(finding[0]),
    );
    await this.#printLines(others.map(([{ name }, { reason }]) => `${name}: ${reason}`));
    const listed = new Set(findings.map(([weight]) => weight));
    const shown = doubts.filter(({ a }) => a.some((weight) => listed.has(weight)));
    for (const line of doubtLines(shown, "a")) await print(oneLine(line));
    if (shown.length > 0) await print(`  ${BY_POSITION_ADVICE}`);
  }

  async #printOptimizer(findings: Finding[]): Promise<void> {
    if (findings.length === 0) return;
    const { a, b, pairing } = this.matching;
    const countOf = (status: Verdict["status"]): number =>
      findings.filter(([, each]) => each.status === status).length;
    const paired = pairing?.pairs.filter(([{ isOptimizer }]) => isOptimizer).length ?? 0;
    const text = optimizerText(countOf("different"), paired, [
      [a.title, countOf("only-in-a")],
      [b.title, countOf("only-in-b")],
    ]);
    await print(oneLine(`${text} (--full lists them)`));
  }

  async finish(rest: Rest, verdict: string): Promise<void> {
    const isApart = ([{ isOptimizer = false }]: Finding): boolean => isOptimizer && !this.isFull;
    await this.#printParts(rest);
    await this.#printWeights(this.#weights.filter((finding) => !isApart(finding)));
    await this.#printOptimizer(this.#weights.filter(isApart));
    for (const line of positionLines(this.matching.pairing?.byPosition ?? []))
      await printWrapped(line);
    if (rest.notCompared.length > 0)
      await printWrapped(`not compared: ${rest.notCompared.join("; ")}`);
    for (const part of rest.unread) await print(oneLine(`cannot be read: ${part}`));
    await print(verdict);
  }
}
