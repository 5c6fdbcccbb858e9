// One group of weights. Its shards are opened when the first of them is read.
import { cast } from "../../../core/cast.js";
import { dtypeInfo } from "../../../core/dtype-info.js";
import { countOf } from "../../../base/arrays.js";
import { checkTensorTypes } from "../../../base/check.js";
import { TensorProtoError } from "../../../base/errors.js";
import type { Tensor } from "../../../base/types.js";
import {
  checkSize,
  plainArray,
  shapeOfPart,
  widthOf,
  decodeAsAsked,
} from "../../listing/elements.js";
import type { Request } from "../../listing/entry.js";
import { entryOf, type Shards } from "../../listing/manifest.js";
import { convert, files, parse } from "../../../wasm/files-module.js";
import { withStorage } from "../../listing/storage.js";
import type { Entry, Route } from "../../listing/types.js";
import { Data, type Range } from "../../../io/data.js";
import { joinData } from "../../../io/joined.js";
import type { Session } from "../../../io/session.js";
import type { Group, Weight } from "./manifest.js";
import { weightStorage } from "./storage.js";

const PIECE_BYTES = 1 << 16;
const LENGTH_BYTES = 4;

/** Each string follows its length, so only reading them finds their end. */
async function endOfStrings(data: Data, start: number, count: number): Promise<number> {
  let end = start;
  let left = count;
  while (left > 0 && end + LENGTH_BYTES <= data.size) {
    const piece = await data.read(end, Math.min(PIECE_BYTES, data.size - end));
    const passed = parse(piece, (wasm, input) => wasm.passTfjsStrings(...input, left));
    end += passed.size;
    left = passed.left;
  }
  return end + left * LENGTH_BYTES;
}

/** The bytes of each weight. With no checksums, their total is the one sign of a wrong shard. */
async function split(data: Data, weights: Weight[]): Promise<Range[]> {
  const parts: Range[] = [];
  let end = 0;
  for (const { storedAs, shape } of weights) {
    const start = end;
    const count = countOf(shape);
    end =
      storedAs === "string"
        ? await endOfStrings(data, start, count)
        : start + count * widthOf(storedAs);
    parts.push({ offset: start, size: end - start });
  }
  if (end === data.size) return parts;
  throw new TensorProtoError(
    end > data.size ? "TRUNCATED" : "SIZE_MISMATCH",
    `expected ${end} bytes in the shards of its group, found ${data.size}; one is cut short or belongs to another model`,
  );
}

async function load(data: Data, weight: Weight, request: Request): Promise<Tensor> {
  const { dtype, shape, storedAs, affine } = weight;
  if (dtype === "string") {
    checkSize(
      data.size,
      request.slice
        ? Math.max(request.maxBytes, 2 ** 31)
        : request.maxBytes + LENGTH_BYTES * countOf(shape),
    );
    const bytes = await data.read(0, data.size);
    return decodeAsAsked(
      convert(bytes, (wasm, input) => wasm.tfjsStringsToProto(...input, shape)),
      request,
    );
  }
  checkSize(countOf(shapeOfPart(request.slice, shape)) * widthOf(dtype), request.maxBytes);
  const stored = await plainArray(data, 0)(storedAs, shape, request);
  if (!affine) return storedAs === dtype ? stored : cast(stored, "float32");
  const checked = checkTensorTypes(stored);
  const { number } = dtypeInfo(dtype);
  return files.call((wasm, host) =>
    wasm.dequantize(host.hold(checked), affine.scale, affine.min, number),
  );
}

interface OpenGroup {
  shards: Data[];
  whole: Data;
  /** The place of each weight in `whole`. */
  ranges: Range[];
}

export async function listGroup(
  session: Session,
  { paths, weights }: Group,
  { shards, routes }: { shards: Shards; routes: Map<string, Route> },
): Promise<Entry[]> {
  const openGroup = async (): Promise<OpenGroup> => {
    const opened = await Promise.all(paths.map((path) => shards.open(path)));
    const whole =
      opened.length > 0 ? joinData(opened) : Data.ofBytes(session, "", new Uint8Array());
    return { shards: opened, whole, ranges: await split(whole, weights) };
  };
  let group: OpenGroup | undefined;
  const fault = await shards.faultOf(paths);
  return weights.map((weight, position) => {
    const { name, dtype, shape } = weight;
    const find = async (): Promise<OpenGroup & Range> => {
      group ??= await openGroup();
      return { ...group, ...(group.ranges[position] as Range) };
    };
    const stated = { name, dtype, shape: [...shape], route: routes.get(name) };
    const entry = entryOf(session, { ...stated, source: "variable" }, () => {
      if (fault) throw fault;
      return async (_, __, request) => {
        const { whole, offset, size } = await find();
        return load(whole.part(whole.name, offset, size), weight, request);
      };
    });
    return withStorage(entry, weightStorage(weight, find));
  });
}
