// Many files as one: a folder, a glob or a list. Each is opened when the listing comes to it.
import { quote, TensorProtoError, within } from "../runtime/errors.js";
import type { Findings } from "./common/findings.js";
import type { Contents } from "./common/format.js";
import { notOurs } from "./common/probe.js";
import type { Entry } from "./common/types.js";
import { openFile } from "./detect.js";
import { type Group, locate } from "./groups.js";
import { someOf } from "../io/faults.js";
import type { Session } from "../io/session.js";

export interface Member extends Group {
  /** What its entries give as their `file`. */
  file: string;
}

/** What a folder may hold beside its tensors, such as a README or an empty marker. */
async function isForeign({ tree, path }: Member, error: unknown): Promise<boolean> {
  if (!(error instanceof TensorProtoError)) return false;
  if (error.code === "WRONG_FORMAT" || error.code === "UNSUPPORTED") return true;
  return error.code === "TRUNCATED" && (await tree.open(path)).size === 0;
}

function placeIn(file: string, entry: Entry): Entry {
  const error = entry.error && { error: within(quote(file), entry.error) };
  return Object.assign(entry, { file }, error);
}

async function sizesOf(members: Member[]): Promise<number[]> {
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

export function openFolder(session: Session, members: Member[], format?: string): Contents {
  async function* listMember(member: Member, findings: Findings): AsyncGenerator<Entry[]> {
    const { tree, file } = member;
    let contents: Contents;
    try {
      contents = await openFile(tree, (await locate(member))?.path ?? member.path, format);
    } catch (error) {
      if (!(await isForeign(member, error))) throw error;
      findings.skipped.push({ file, reason: (error as Error).message });
      return;
    }
    for (const text of [...(member.warnings ?? []), ...(contents.warnings ?? [])]) {
      findings.warn(`${quote(file)}: ${text}`);
    }
    for await (const batch of contents.list(findings))
      yield batch.map((entry) => placeIn(file, entry));
  }

  async function* list(findings: Findings): AsyncGenerator<Entry[]> {
    const sizes = session.wantsProgress ? await sizesOf(members) : [];
    const scope = { before: 0, total: sizes.reduce((sum, size) => sum + size, 0) };
    const faults: { file: string; error: TensorProtoError }[] = [];
    for (const [position, member] of members.entries()) {
      session.progressScope = scope;
      try {
        yield* listMember(member, findings);
      } catch (error) {
        session.check();
        if (!(error instanceof TensorProtoError)) throw error;
        // One bad file must not hide the tensors of those after it.
        faults.push({ file: member.file, error });
      }
      scope.before += sizes[position] ?? 0;
      session.progress(0, 0);
    }
    const [first, ...others] = faults;
    if (first) {
      const also = others.length > 0 ? ` (and ${someOf(others.map(({ file }) => file))} too)` : "";
      throw within(quote(first.file) + also, first.error);
    }
    if (findings.skipped.length < members.length) return;
    throw notOurs(`only other kinds of file: ${someOf(members.map(({ file }) => file))}`);
  }

  return { format: "folder", isStreamed: true, list };
}
