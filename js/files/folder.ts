// Many files as one: a folder, a glob or a list. Each is opened when the listing comes to it.
import { someOf } from "../io/faults.js";
import type { Inventory, Stray } from "../io/inventory.js";
import { isLogFile } from "../io/names.js";
import { split } from "../io/tree.js";
import type { Place } from "../io/sources.js";
import { picturesAmong } from "../io/other-kinds.js";
import { quote, TensorProtoError, within } from "../base/errors.js";
import type { Warn } from "../base/warnings.js";
import type { Findings } from "./listing/findings.js";
import { type Contents, SURE } from "./listing/format.js";
import { notOurs } from "./listing/probe.js";
import type { Entry } from "./listing/types.js";
import { openFile, withFolderParts } from "./detect.js";
import { REGISTRY } from "./formats/index.js";
import { type Group, locate } from "./groups.js";

/** Whether a file that could not be opened is not of our kinds, like a README or an empty marker. */
async function isForeign({ tree, path }: Group, error: TensorProtoError): Promise<boolean> {
  if (error.code === "TRUNCATED") return (await tree.open(path)).size === 0;
  return error.code === "WRONG_FORMAT";
}

/** Whether some format would take a file for its own by this name alone. */
function isClaimed({ path }: Place): boolean {
  const nothing = new Uint8Array(0);
  const probe = { head: nothing, tail: nothing, size: Infinity, path };
  return !isLogFile(path) && REGISTRY.some((row) => (row.sniff?.(probe) ?? 0) >= SURE.byName);
}

function placeIn(file: string, entry: Entry): Entry {
  const error = entry.error && { error: within(quote(file), entry.error) };
  return Object.assign(entry, { file }, error);
}

async function sizesOf(members: Group[]): Promise<number[]> {
  const sizes: number[] = [];
  for (const { tree, path } of members) {
    sizes.push(
      await tree.open(path).then(
        ({ size }) => size,
        () => 0,
      ),
    );
  }
  return sizes;
}

/** The first fault, with the names of the other files that have one. Their causes are warnings. */
function faultOf(faults: Stray<Group>[], warn: Warn): unknown {
  const [first, ...others] = faults as [Stray<Group>, ...Stray<Group>[]];
  for (const { item, error } of others)
    warn({ code: "DAMAGED", message: `${quote(item.file)}: ${error.message}` });
  const names = others.map(({ item }) => item.file);
  const also = names.length > 0 ? ` (and ${someOf(names)} too)` : "";
  return within(quote(first.item.file) + also, first.error);
}

export function openFolder(inventory: Inventory, groups: Group[], format?: string): Contents {
  const { session } = inventory;

  async function openGroup(group: Group): Promise<Contents> {
    if (group.fault) throw group.fault;
    const warn: Warn = ({ code, message }) =>
      session.warn({ code, message: `${quote(group.file)}: ${message}` });
    const { path } = (await locate(group, warn)) ?? group;
    const { tree, name } = group;
    const home =
      name === split(path)[0].slice(0, -1) && name !== ""
        ? await locate({ tree, path: name }, warn)
        : undefined;
    const contents = await openFile({ tree, path, format, warn });
    return withFolderParts(contents, home?.path === path ? home : undefined);
  }

  async function* list(findings: Findings): AsyncGenerator<Entry[]> {
    const sizes = session.wantsProgress ? await sizesOf(groups) : [];
    const scope = { before: 0, total: sizes.reduce((sum, size) => sum + size, 0) };
    const faults: Stray<Group>[] = [];
    const strays: Stray<Group>[] = [];
    const ours: Group[] = [];
    for (const [position, item] of groups.entries()) {
      session.progressScope = scope;
      let contents: Contents | undefined;
      try {
        contents = await openGroup(item);
        findings.startFile();
        for await (const batch of contents.list(findings)) {
          yield batch.map((entry) => placeIn(item.file, entry));
        }
      } catch (error) {
        session.check();
        if (!(error instanceof TensorProtoError)) throw error;
        // One bad file must not hide the tensors of those after it.
        (!contents && (await isForeign(item, error)) ? strays : faults).push({ item, error });
      }
      if (strays.at(-1)?.item !== item) ours.push(item);
      scope.before += sizes[position] ?? 0;
      session.progress(0, 0);
    }
    const pictures = ours.length === 0 && picturesAmong(groups.map(({ file }) => file));
    if (pictures)
      throw notOurs(
        `a folder of ${pictures}: decodeImage of tensorproto/images reads a PNG or a JPEG`,
      );
    const { bad, skipped } = inventory.sortOut(strays, ours, isClaimed);
    findings.skipped.push(...skipped);
    if (faults.length + bad.length > 0) throw faultOf([...faults, ...bad], session.warn);
    if (ours.length > 0) return;
    const names = someOf(groups.map(({ file }) => file));
    const reason = skipped[0] ? `; ${quote(skipped[0].file)}: ${skipped[0].reason}` : "";
    throw notOurs(`only other kinds of file: ${names}${reason}`);
  }

  return { format: "folder", isStreamed: true, list };
}
