// Files that people take for ours, which are told only to be refused by name.
import { otherKindOf } from "../../io/other-kinds.js";
import { type Context, type Format, SURE } from "../listing/format.js";
import { notOurs, unknownFormat } from "../listing/probe.js";

function refuse(_: unknown, { probe }: Context): Promise<never> {
  const found = otherKindOf(probe);
  return Promise.reject(found === undefined ? unknownFormat() : notOurs(found));
}

export const otherKinds: Format<readonly []> = {
  names: [],
  besides: [],
  sniff: (probe) => (otherKindOf(probe) === undefined ? SURE.not : SURE.probably),
  open: refuse,
  openCompressed: refuse,
};
