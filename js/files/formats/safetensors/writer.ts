import { countOf } from "../../../base/arrays.js";
import { quote, TensorProtoError } from "../../../base/errors.js";
import { isPacked, packedBytes, packedSize } from "../../listing/packed.js";
import { checkBytes } from "../../../base/check.js";
import { plainArray, widthOf } from "../../listing/elements.js";
import { checkJsonSize } from "../../listing/manifest.js";
import { eachTensor, type Item, refuseName, sizeOf, type Writer } from "../../listing/writer.js";
import type { Data } from "../../../io/data.js";
import { Session } from "../../../io/session.js";
import { spool } from "../../../io/spool.js";
import { ChunkStream } from "../../../io/stream.js";
import { DTYPES, LENGTH_BYTES, METADATA_KEY } from "./header.js";

const TYPE_NAMES = /* @__PURE__ */ new Map([...DTYPES].map(([name, dtype]) => [dtype, name]));

/** The format's own reader refuses a tensor that ends inside a byte. */
function checkWholeBytes({ name, dtype, shape }: Item): void {
  if (!isPacked(dtype) || countOf(shape) % 2 === 0) return;
  const message = `${quote(name)}: safetensors holds only an even number of ${dtype} values`;
  throw new TensorProtoError("UNSUPPORTED", message);
}

/** The header comes first and lists every tensor, so values that would not last are put aside. */
async function gather(session: Session, items: AsyncIterable<Item>): Promise<Item[]> {
  const gathered: Item[] = [];
  let failure: { error: unknown } | undefined;
  async function* transientBytes(): AsyncGenerator<Uint8Array> {
    try {
      let offset = 0;
      for await (const item of items) {
        if (item.name === METADATA_KEY) refuseName("safetensors", `"${METADATA_KEY}"`);
        checkWholeBytes(item);
        gathered.push(item.isTransient ? putAside(item, offset) : item);
        if (!item.isTransient) continue;
        offset += sizeOf(item);
        yield checkBytes((await item.load()).data);
      }
    } catch (error) {
      // The spool would report it as a failure to read.
      failure = { error };
    }
  }
  function putAside({ name, dtype, shape }: Item, offset: number): Item {
    const whole = { slice: undefined, maxBytes: Infinity, strict: false };
    const load: Item["load"] = (borrow) =>
      plainArray(spooled, offset)(dtype, shape, { ...whole, reuse: borrow?.() });
    return { name, dtype, shape, isTransient: false, load };
  }
  const name = "a temporary file";
  const spooled: Data = await spool(
    session,
    name,
    new ChunkStream(session, name, transientBytes()),
  );
  if (failure) throw failure.error;
  return gathered;
}

/** `stored` has the same items, in the order of their bytes. */
function headerOf(items: Item[], stored: Item[], metadata: Record<string, string>): Uint8Array {
  const offsets = new Map<Item, number[]>();
  let end = 0;
  for (const item of stored) {
    const size = packedSize(item.dtype, item.shape);
    offsets.set(item, [end, end + size]);
    end += size;
  }
  const members = items.map((item) => {
    const fields = {
      dtype: TYPE_NAMES.get(item.dtype),
      shape: item.shape,
      data_offsets: offsets.get(item),
    };
    return `${JSON.stringify(item.name)}:${JSON.stringify(fields)}`;
  });
  if (Object.keys(metadata).length > 0) {
    members.unshift(`"${METADATA_KEY}":${JSON.stringify(metadata)}`);
  }
  const json = new TextEncoder().encode(`{${members.join()}}`);
  const length = Math.ceil(json.length / LENGTH_BYTES) * LENGTH_BYTES;
  checkJsonSize(length, "the safetensors header");
  const header = new Uint8Array(LENGTH_BYTES + length).fill(" ".charCodeAt(0));
  new DataView(header.buffer).setBigUint64(0, BigInt(length), true);
  header.set(json, LENGTH_BYTES);
  return header;
}

export const writer: Writer = {
  name: "safetensors",
  extensions: [".safetensors"],
  hasMetadata: true,
  has: (dtype) => TYPE_NAMES.has(dtype),
  async write(output, items) {
    const sink = await output.create();
    const session = new Session();
    try {
      const all = await gather(session, items);
      // The widest come first, so that every tensor is aligned for a reader that maps the file.
      const stored = all.toSorted((a, b) => widthOf(b.dtype) - widthOf(a.dtype));
      await sink.write(headerOf(all, stored, output.metadata));
      await eachTensor(stored, (tensor) => sink.write(packedBytes(tensor)));
    } finally {
      await session.close();
    }
  },
};
