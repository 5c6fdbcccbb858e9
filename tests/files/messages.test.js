// Files that are one protobuf message.
import assert from "node:assert/strict";
import { describe, test } from "node:test";
import { deflateSync, gzipSync } from "node:zlib";
import {
  decode,
  encode,
  encodeDelimited,
  encodeSlice,
  encodeTensorInfo,
  parseSlice,
  tensor,
} from "tensorproto";
import { open } from "tensorproto/files";
import { toJson, toText } from "tensorproto/messages";
import {
  concat,
  field,
  fromHex,
  packed,
  tag,
  tensorProto,
  utf8,
  varint,
  varintField,
} from "../support/bytes.js";
import { failsWith } from "../support/errors.js";
import { NUMERIC_DTYPES, Random } from "../support/random.js";
import { constNode, grpcFrame, mapEntry } from "./formats.js";
import { LFS_POINTER, list, listUntilFault, readAll, readSample, watched } from "./support.js";

const matrix = tensor([
  [1.5, -2],
  [0, 4],
]);

describe("a bare message is told by its content", () => {
  test("tensors of every dtype and storage, alone and in a stream", async () => {
    const random = new Random(4);
    for (let i = 0; i < 600; i++) {
      const one = random.tensor(random.pick([...NUMERIC_DTYPES, "string"]));
      const options = { storage: random.pick(["auto", "content", "fields", "compact"]) };
      const expected = decode(encode(one, options));
      assert.deepEqual(await readAll(encode(one, options)), [expected]);
      const count = 1 + random.below(3);
      const stream = encodeDelimited(Array(count).fill(one), options);
      assert.deepEqual(await readAll(stream), Array(count).fill(expected));
    }
  });

  test("a stream whose first length looks like a tag", async () => {
    for (let length = 0; length < 300; length++) {
      const one = tensor(new Uint8Array(length).fill(8));
      assert.deepEqual(await readAll(encodeDelimited([one, matrix])), [one, matrix], `${length}`);
    }
  });

  test("a tensor with unknown fields, or with its fields out of order", async () => {
    const content = field(4, fromHex("0000803f"));
    const forms = [
      concat(tensorProto(1, [1], content), varintField(99, 1)),
      concat(content, field(2, field(2, varintField(1, 1))), varintField(1, 1)),
    ];
    for (const bytes of forms) assert.deepEqual(await readAll(bytes), [tensor([1])]);
  });

  test("every TensorInfo of the samples, and one that is only a name", async () => {
    const infos = [
      {
        dtype: null,
        shape: [],
        shapeOmitted: true,
        encoding: { kind: "dense", name: "n".repeat(40) },
      },
    ];
    for (const model of ["tf1", "tf2"]) {
      const { metaGraphs } = await open(readSample(`saved_model/${model}/saved_model.pb`));
      for (const { inputs, outputs } of metaGraphs.flatMap((m) => Object.values(m.signatures))) {
        infos.push(...Object.values(inputs), ...Object.values(outputs));
      }
    }
    for (const info of infos) {
      const file = await open(encodeTensorInfo(info));
      assert.deepEqual([file.format, file.tensorInfo], ["tensor-info", info]);
    }
  });

  test("slices", async () => {
    for (const spec of ["-", "-:-", "0,10:-", "2,3:40000,1", "10,10"]) {
      assert.deepEqual((await open(encodeSlice(spec))).tensorSlice, parseSlice(spec));
    }
  });

  test("a graph of one node, and requests and responses with the least in them", async () => {
    const stored = encode(matrix);
    const cases = [
      ["graph", field(1, field(1, utf8("x")), field(2, utf8("Placeholder")))],
      ["graph", constNode("c", stored)],
      ["predict-request", mapEntry(2, "x", stored)],
      ["predict-response", mapEntry(1, "y", stored)],
      ["meta-graph", field(2, constNode("c", stored))],
      ["saved-model", concat(varintField(1, 1), field(2, field(2, constNode("c", stored))))],
    ];
    for (const [format, bytes] of cases) assert.equal((await open(bytes)).format, format);
  });

  test("one whose first field is larger than the bytes that are sniffed", async () => {
    const info = field(1, field(2, new Uint8Array(100_000)), field(4, utf8("serve")));
    const metaGraph = concat(info, field(2, constNode("c", encode(matrix))));
    const long = tensor("x".repeat(100_000));
    const cases = [
      ["meta-graph", metaGraph, [matrix]],
      ["saved-model", concat(varintField(1, 1), field(2, metaGraph)), [matrix]],
      ["graph", constNode("c", encode(long)), [long]],
      ["tensor", encode(long), [long]],
      ["tensor-stream", encodeDelimited([long, long]), [long, long]],
      ["predict-response", grpcFrame(0, mapEntry(1, "y", encode(long))), [long]],
    ];
    for (const [format, bytes, tensors] of cases) {
      assert.equal((await open(bytes)).format, format);
      assert.deepEqual(await readAll(bytes), tensors);
    }
  });

  test("unless the format is stated", async () => {
    const bytes = concat(varintField(2, 1), field(3));
    assert.equal((await open(bytes, { format: "tensor-info" })).tensorInfo.dtype, "float32");
    await assert.rejects(open(encode(matrix), { format: "npy" }), failsWith("WRONG_FORMAT"));
    await assert.rejects(open(encode(matrix), { format: "pb" }), failsWith("INVALID_ARGUMENT"));
  });
});

describe("text", () => {
  test("a tensor in text format or JSON, as saved or pasted", async () => {
    const text = toText(matrix);
    const json = JSON.stringify(toJson(matrix), null, 2);
    const forms = [
      ["text", text],
      ["text", `\ufeff# A comment: here\r\n\r\n${text.replaceAll("\n", "\r\n")}`],
      ["text", `\n\`\`\`textproto\ntensor {\n${text}}\n\`\`\`\n`],
      ["json", json],
      ["json", `\ufeff\n${json.replace("tensorShape", "tensor_shape")}\n`],
    ];
    for (const [syntax, form] of forms) {
      const file = await open(utf8(form));
      assert.deepEqual([file.format, file.syntax], ["tensor", syntax]);
      assert.deepEqual(await (await file.get("")).read(), matrix);
    }
  });

  test("a TensorInfo, a slice and a request", async () => {
    const info = await open(utf8('dtype: DT_INT32 name: "x:0"'));
    assert.equal(info.tensorInfo.encoding.name, "x:0");
    const part = await open(utf8('{"extent": [{"start": "1", "length": "2"}, {}]}'));
    assert.deepEqual(part.tensorSlice, parseSlice("1,2:-"));
    const request = `model_spec { name: "m" } inputs { key: "x" value { ${toText(matrix)} } }`;
    assert.deepEqual(await readAll(utf8(request)), [matrix]);
  });

  test("a model's fields that hold no tensors are skipped", async () => {
    const text = `saved_model_schema_version: 1 meta_graphs {
      meta_info_def { tags: "serve" any_info { [example.org/a.B] { c: [1, -inf] } } }
      graph_def {
        versions { producer: 1 }
        node { name: "c" op: "Const" attr { key: "dtype" value { type: DT_OF_THE_FUTURE } }
               attr { key: "value" value { tensor { ${toText(matrix)} } } } }
      }
      object_graph_def { nodes { anything: "at all" } }
    }`;
    assert.deepEqual(await readAll(utf8(text)), [matrix]);
    const warnings = [];
    const file = await open(utf8(text), { onWarning: (message) => warnings.push(message) });
    assert.deepEqual(file.metaGraphs[0].tags, ["serve"]);
    assert.match(warnings.join(), /object graph, collections and notes are not read.*line 2/);
  });

  test("a fault has its line, and other text or encodings are named", async () => {
    await assert.rejects(open(utf8("node {\n name: 3\n}\n")), failsWith("MALFORMED", /line 2/));
    await assert.rejects(open(utf8("a,b\n1,2\n")), failsWith("WRONG_FORMAT", /found text/));
    const wide = Buffer.from(`\ufeff${toText(matrix)}`, "utf16le");
    await assert.rejects(open(wide), failsWith("WRONG_FORMAT", /UTF-8/));
  });
});

describe("wrappings", () => {
  const request = readSample("serving/predict_request.pb");

  test("any file may be compressed", async () => {
    for (const path of ["graph/frozen.pb", "graph/frozen.pbtxt", "npy/unicode.npy"]) {
      const plain = readSample(path);
      assert.deepEqual(await readAll(gzipSync(plain)), await readAll(plain));
      assert.equal((await open(deflateSync(plain))).compression, "zlib");
    }
    await assert.rejects(open(gzipSync(gzipSync(request))), failsWith("UNSUPPORTED", /twice/));
  });

  test("several gRPC frames are records, and trailers are passed over", async () => {
    const trailer = grpcFrame(0x80, utf8("grpc-status: 0\r\n"));
    const frames = concat(grpcFrame(0, request), grpcFrame(1, gzipSync(request)), trailer);
    const records = async (bytes) => (await list(bytes)).map(({ record }) => record);
    assert.deepEqual(await records(frames), [0, 0, 1, 1]);
    assert.deepEqual(await records(concat(grpcFrame(0, request), trailer)), [undefined, undefined]);
    const { entries, fault } = await listUntilFault(frames.subarray(0, request.length + 30));
    assert.equal(entries.length, 2);
    failsWith("TRUNCATED", /gRPC frame is cut short/)(fault);
  });

  test("an inflation bomb is refused", async () => {
    const zeros = gzipSync(new Uint8Array(16 << 20));
    const plain = watched("zeros.gz", concat(Array(200).fill(zeros)));
    await assert.rejects(open(plain), failsWith("WRONG_FORMAT", /compressed bytes of no known/));
    assert.ok(plain.total < plain.size / 4);
    const start = gzipSync(tensorProto(4, [2 ** 30], tag(4, 2), varint(2 ** 30), zeros));
    const disguised = concat(start, Array(64).fill(zeros));
    await assert.rejects(open(disguised), failsWith("LIMIT_EXCEEDED", /decompress it first/));
  });
});

describe("a bad file", () => {
  test("of another format is named", async () => {
    const cases = [
      [utf8(LFS_POINTER), /git lfs pull/],
      [fromHex("504b0304 1400"), /ZIP archive/],
      [fromHex("89504e47 0d0a1a0a 0000000d"), /a PNG image/],
      [new Uint8Array(5000), /no known format/],
    ];
    for (const [bytes, found] of cases) {
      await assert.rejects(open(bytes), failsWith("WRONG_FORMAT", found));
    }
  });

  test("that only starts as HDF5 does is named", () =>
    assert.rejects(open(fromHex("89484446 0d0a1a0a")), failsWith("MALFORMED", /HDF5/)));

  test("of random bytes is never read as tensors", async () => {
    const random = new Random(6);
    for (let i = 0; i < 2000; i++) {
      const { entries, fault } = await listUntilFault(random.bytes(40 + random.below(400)));
      assert.deepEqual([entries, fault?.name], [[], "TensorProtoError"]);
    }
  });

  test("that is cut short says so", async () => {
    const paths = ["saved_model/tf2/saved_model.pb", "graph/frozen.pb", "tensor/rgb_image.pb"];
    for (const path of [...paths, "serving/predict_request.grpc"]) {
      const bytes = readSample(path);
      for (const size of [bytes.length >> 1, bytes.length - 1]) {
        await assert.rejects(open(bytes.subarray(0, size)), failsWith("TRUNCATED", /cut short/));
      }
    }
  });

  test("lists the other tensors beside a broken one", async () => {
    const broken = tensorProto(1, [3], field(4, new Uint8Array(5)));
    const graph = concat(constNode("bad", broken), constNode("good", encode(matrix)));
    const request = concat(mapEntry(2, "bad", broken), mapEntry(2, "good", encode(matrix)));
    for (const [bad, good] of [await list(graph), await list(request)]) {
      await assert.rejects(bad.read(), failsWith("SIZE_MISMATCH", /^"bad": expected 3 elements/));
      assert.deepEqual(await bad.bytes(), broken);
      assert.deepEqual(await good.read(), matrix);
    }
  });

  test("with a huge fill is listed, and read only in part", async () => {
    const [entry] = await list(constNode("c", tensorProto(3, [2 ** 40], packed(7, [5]))));
    await assert.rejects(entry.read(), failsWith("LIMIT_EXCEEDED"));
    assert.deepEqual(await entry.read({ slice: "99,2" }), tensor(Int32Array.of(5, 5)));
  });
});
