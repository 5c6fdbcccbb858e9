// Writes an event file that TensorBoard reads.
import {
  create,
  type DescMessage,
  fromBinary,
  type MessageInitShape,
  toBinary,
} from "@bufbuild/protobuf";
import { encode } from "../core/codec.js";
import { NewFolders } from "../io/new-folders.js";
import { absolutePath, requireNode } from "../io/node.js";
import { writeError } from "../io/output.js";
import {
  HParamsPluginDataSchema,
  type SessionStartInfo_HparamSchema,
} from "../messages/generated/tensorboard/hparams_pb.js";
import { EventSchema } from "../messages/generated/tensorflow/event_pb.js";
import type { Summary_ValueSchema } from "../messages/generated/tensorflow/summary_pb.js";
import { TensorProtoSchema } from "../messages/generated/tensorflow/tensor_pb.js";
import { frameRecords } from "../records/frame.js";
import { checkObject, checkText } from "../base/check.js";
import { quote, TensorProtoError, unexpected } from "../base/errors.js";
import type { Bytes, Tensor } from "../base/types.js";
import { type Warn, warnerOf, type WarningOptions } from "../base/warnings.js";
import { tensor, type TensorValues } from "../core/tensor.js";
import { stats } from "../ops/values.js";
import type { Hparams } from "./hparams.js";
import { imagesOf } from "./image.js";

/** Writes one run's log. Each call writes its event before it returns, so a crash loses no event. */
export interface SummaryWriter {
  /** The path of the event file. */
  readonly path: string;
  /** Logs a number. It is rounded to float32, as all of TensorBoard's scalars are. */
  scalar(tag: string, value: number, step: number | bigint): void;
  /** Logs a histogram of the finite values, in 30 buckets of equal width. */
  histogram(tag: string, values: Tensor | TensorValues, step: number | bigint): void;
  /** Logs a text, which TensorBoard shows as Markdown. */
  text(tag: string, text: string, step: number | bigint): void;
  /**
   * Logs a picture: a PNG file, or a tensor of `[height, width]`, `[height, width, channels]` or a
   * batch of those. Integers go from 0 to 255, and floats from 0 to 1.
   */
  image(tag: string, image: Bytes | Tensor, step: number | bigint): void;
  /** Logs the run's hyperparameters. TensorBoard uses only the first set of a run. */
  hparams(values: Readonly<Hparams>): void;
  /** Waits until the events so far are on the disk, where they also outlive a power cut. */
  flush(): Promise<void>;
  /** Flushes, and closes the file. Logging after that is `INVALID_ARGUMENT`. */
  close(): Promise<void>;
}

const BUCKETS = 30;

type Init<Schema extends DescMessage> = MessageInitShape<Schema> & { $typeName?: never };

function forPlugin(
  pluginName: string,
  value: Tensor,
  content?: Uint8Array,
): Init<typeof Summary_ValueSchema> {
  return {
    value: { case: "tensor", value: fromBinary(TensorProtoSchema, encode(value)) },
    metadata: { pluginData: { pluginName, content } },
  };
}

function hparam([key, value]: [string, unknown]): Init<typeof SessionStartInfo_HparamSchema> {
  const name = checkText(key, "a name");
  if (typeof value === "number") return { name, value: { kind: { case: "numberValue", value } } };
  if (typeof value === "boolean") return { name, value: { kind: { case: "boolValue", value } } };
  if (typeof value !== "string")
    unexpected(`${quote(name)} as a number, a string or a boolean`, value);
  return { name, value: { kind: { case: "stringValue", value: checkText(value, "a value") } } };
}

/** The left edge, right edge and count of each bucket, as TensorBoard's own writer has them. */
function bucketsOf(values: Tensor | TensorValues, warn: Warn): Tensor {
  const isTensor = "dtype" in Object(values);
  const given = isTensor
    ? (values as Tensor)
    : tensor(values as TensorValues, { dtype: "float64" });
  const { min, max, count, nans, infinities, histogram } = stats(given, { bins: BUCKETS });
  const finite = count - nans - infinities;
  if (finite < count)
    warn({ code: "LEFT_OUT", message: "the histogram leaves out NaN and infinities" });
  const { edges, counts } = histogram;
  const buckets = Array.from({ length: BUCKETS }, (_, i) =>
    finite === 0
      ? [0, 0, 0]
      : min === max
        ? [min, max, i === BUCKETS - 1 ? finite : 0]
        : [edges[i], edges[i + 1], counts[i]],
  );
  return tensor(buckets as number[][], { dtype: "float64" });
}

function checkStep(step: unknown): bigint {
  const isWhole =
    typeof step === "bigint" ? BigInt.asIntN(64, step) === step : Number.isSafeInteger(step);
  return isWhole ? BigInt(step as number) : unexpected("a step as an integer", step);
}

let filesStarted = 0;

class EventFileWriter implements SummaryWriter {
  readonly path: string;
  readonly #fs = requireNode().getBuiltinModule("node:fs");
  readonly #descriptor: number;
  readonly #warn: Warn;
  #size = 0;
  #synced = Promise.resolve();
  #closed: Promise<void> | undefined;

  constructor(folder: string | URL, warn: Warn) {
    this.#warn = warn;
    const node = requireNode();
    const host = node.getBuiltinModule("node:os").hostname();
    const { threadId } = node.getBuiltinModule("node:worker_threads");
    // TensorBoard reads a run's files in the order of their names. The milliseconds keep that right
    // after a quick restart.
    const [seconds, milliseconds] = (Date.now() / 1000).toFixed(3).split(".");
    const writer = [milliseconds, node.pid, threadId, filesStarted++].join(".");
    const place = absolutePath(folder);
    this.path = `${place}/events.out.tfevents.${seconds}.${host}.${writer}`;
    new NewFolders().makeFor(this.path);
    this.#descriptor = this.#guarded(() => this.#fs.openSync(this.path, "wx"));
    this.#append({ what: { case: "fileVersion", value: "brain.Event:2" } });
  }

  #guarded<Result>(work: () => Result): Result {
    try {
      return work();
    } catch (cause) {
      throw writeError(quote(this.path), cause);
    }
  }

  #append(fields: Init<typeof EventSchema>): void {
    if (this.#closed) {
      throw new TensorProtoError("INVALID_ARGUMENT", "expected an open writer, found a closed one");
    }
    const event = create(EventSchema, { ...fields, wallTime: Date.now() / 1000 });
    const record = frameRecords([toBinary(EventSchema, event)]);
    this.#guarded(() => {
      // After a write that failed midway, the next one goes over what it left.
      for (let at = 0; at < record.length;) {
        at += this.#fs.writeSync(this.#descriptor, record, at, record.length - at, this.#size + at);
      }
    });
    this.#size += record.length;
  }

  /** The channel for one tag's values. No message has a step, so that each is given only once. */
  #warnerOf(tag: string): Warn {
    return ({ code, message }) =>
      this.#warn({ code, message: `${quote(checkText(tag, "a tag"))}: ${message}` });
  }

  #summary(tag: string, step: unknown, fields: Init<typeof Summary_ValueSchema>): void {
    const value = [{ ...fields, tag: checkText(tag, "a tag") }];
    this.#append({ step: checkStep(step), what: { case: "summary", value: { value } } });
  }

  scalar(tag: string, value: number, step: number | bigint): void {
    if (typeof value !== "number") unexpected("a scalar as a number", value);
    const stored = Math.fround(value);
    if (Number.isFinite(value) && !Number.isFinite(stored)) {
      const message = "a value is too large for float32, and is logged as infinity";
      this.#warnerOf(tag)({ code: "CHANGED_VALUE", message });
    }
    this.#summary(tag, step, { value: { case: "simpleValue", value: stored } });
  }

  histogram(tag: string, values: Tensor | TensorValues, step: number | bigint): void {
    this.#summary(tag, step, forPlugin("histograms", bucketsOf(values, this.#warnerOf(tag))));
  }

  text(tag: string, value: string, step: number | bigint): void {
    this.#summary(tag, step, forPlugin("text", tensor(checkText(value, "text"))));
  }

  image(tag: string, image: Bytes | Tensor, step: number | bigint): void {
    const { width, height, files } = imagesOf(image, this.#warnerOf(tag));
    const strings = tensor([String(width), String(height), ...files], { dtype: "string" });
    this.#summary(tag, step, forPlugin("images", strings));
  }

  hparams(values: Readonly<Hparams>): void {
    const hparams = Object.entries(checkObject(values, "hyperparameters by name")).map(hparam);
    const data = create(HParamsPluginDataSchema, {
      data: { case: "sessionStartInfo", value: { hparams, startTimeSecs: Date.now() / 1000 } },
    });
    const start = toBinary(HParamsPluginDataSchema, data);
    this.#summary("_hparams_/session_start_info", 0, forPlugin("hparams", tensor(0), start));
  }

  flush(): Promise<void> {
    const sync = (): Promise<void> =>
      new Promise((resolve, reject) => {
        this.#fs.fsync(this.#descriptor, (cause) => {
          if (cause) reject(writeError(quote(this.path), cause));
          else resolve();
        });
      });
    return this.#closed ?? (this.#synced = this.#synced.then(sync, sync));
  }

  close(): Promise<void> {
    return (this.#closed ??= this.flush().finally(() => {
      this.#fs.closeSync(this.#descriptor);
    }));
  }
}

/**
 * Starts a new event file in a folder, and makes the folder if it is missing. It needs a file system.
 *
 * @example
 * ```js
 * const writer = createSummaryWriter("logs/train");
 * writer.scalar("loss", 0.25, 1);
 * await writer.close();
 * ```
 */
export function createSummaryWriter(folder: string | URL, options?: WarningOptions): SummaryWriter {
  const warn = warnerOf(options, { onWarning: true });
  if (typeof folder !== "string" && !(folder instanceof URL)) unexpected("a folder's path", folder);
  return new EventFileWriter(folder, warn);
}
