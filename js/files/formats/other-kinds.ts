// Files that people take for ours, which are recognised only to be refused by name.
import { isZip, kindOfZip, otherKindOf } from "../../io/other-kinds.js";
import { listZip } from "../../io/zip.js";
import type { Data } from "../../io/data.js";
import { type Context, type Format, SURE } from "../listing/format.js";
import { notOurs, unknownFormat } from "../listing/probe.js";
import { TensorProtoError } from "../../base/errors.js";

function refuse(_: unknown, { probe }: Context): Promise<never> {
  const found = otherKindOf(probe);
  return Promise.reject(found === undefined ? unknownFormat() : notOurs(found));
}

/** An archive whose directory cannot be read has no names to go by. */
async function memberNames(archive: Data): Promise<string[]> {
  const members = await listZip(archive).catch((error: unknown) => {
    if (!(error instanceof TensorProtoError)) throw error;
    return [];
  });
  return members.map(({ name }) => name).filter((name) => !/\/$|^__MACOSX\//.test(name));
}

async function open(data: Data, context: Context): Promise<never> {
  if (!isZip(context.probe)) return refuse(data, context);
  throw notOurs(kindOfZip(context.path, await memberNames(data)));
}

export const otherKinds: Format<readonly []> = {
  names: [],
  besides: [],
  sniff: (probe) => (otherKindOf(probe) === undefined ? SURE.not : SURE.probably),
  open,
  openCompressed: refuse,
};
