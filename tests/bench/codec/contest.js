// One workload against the peers. It runs in Node and in a browser.
import { decode, encode, equals } from "tensorproto";
import { duel, duration, race, speedup, table } from "../measure.js";
import { decodeByHand, PEERS } from "./peers.js";
import { optionsOf, tensorOf, WORKLOADS } from "./workloads.js";

export function runWorkload(index, schemas) {
  const workload = WORKLOADS[index];
  const tensor = tensorOf(workload);
  const options = optionsOf(workload);
  const bytes = encode(tensor, options);
  const decoders = { ours: () => decode(bytes) };
  const encoders = { ours: () => encode(tensor, options) };
  for (const [name, setUp] of Object.entries(PEERS)) {
    const peer = setUp(workload, schemas);
    decoders[name] = () => peer.decode(bytes);
    encoders[name] = () => peer.encode(tensor);
  }
  const byHand = decodeByHand(workload);
  if (byHand) decoders.byHand = () => byHand(bytes);

  for (const [name, task] of Object.entries(decoders)) {
    if (!equals(task(), tensor)) throw new Error(`${name} decodes ${workload.name} wrongly`);
  }
  for (const [name, task] of Object.entries(encoders)) {
    if (!equals(decode(task()), tensor))
      throw new Error(`${name} encodes ${workload.name} wrongly`);
  }
  const timesOf = (tasks) => ({
    ...race(tasks, workload.timing),
    againstCopy: duel(tasks.ours, () => new Uint8Array(bytes)),
  });
  return { name: workload.name, decode: timesOf(decoders), encode: timesOf(encoders) };
}

export const fastestPeer = (times) => Math.min(...Object.keys(PEERS).map((name) => times[name]));

export function report(engine, results) {
  const peers = Object.keys(PEERS);
  const extras = { byHand: "a loop by hand", tensorflow: "`tf.io.parse_tensor`" };
  return ["decode", "encode"]
    .map((direction) => {
      const others = Object.keys(extras).filter((name) =>
        results.some((result) => name in result[direction]),
      );
      const header = [
        "Workload",
        "tensorproto",
        ...peers,
        "vs fastest peer",
        "vs a bare copy",
        ...others.map((name) => `vs ${extras[name]}`),
      ];
      const rows = results.map(({ name, [direction]: times }) => [
        name,
        ...["ours", ...peers].map((who) => duration(times[who])),
        speedup(fastestPeer(times), times.ours),
        speedup(times.againstCopy, 1),
        ...others.map((who) => speedup(times[who], times.ours)),
      ]);
      return table(`${direction === "decode" ? "Decode" : "Encode"}, ${engine}`, header, rows);
    })
    .join("\n");
}
