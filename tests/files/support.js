import { createHash } from "node:crypto";
import { mkdtempSync, readdirSync, readFileSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { basename, join, relative } from "node:path";
import { after } from "node:test";
import { fileURLToPath } from "node:url";
import { open } from "tensorproto/files";
import { bytesOf } from "../support/bytes.js";

export const SAMPLES = fileURLToPath(new URL("../fixtures/files/", import.meta.url));
export const sample = (path) => join(SAMPLES, path);
export const readSample = (path) => new Uint8Array(readFileSync(sample(path)));

export const LFS_POINTER = `version https://git-lfs.github.com/spec/v1\noid sha256:${"0".repeat(64)}\nsize 9\n`;

/** The bytes of the files under a folder of the samples whose names match. */
export function samplesIn(folder, pattern = /./) {
  return readdirSync(sample(folder), { recursive: true, withFileTypes: true })
    .filter((item) => item.isFile() && pattern.test(item.name))
    .map(({ parentPath, name }) => join(parentPath, name))
    .sort()
    .map((path) => new Uint8Array(readFileSync(path)));
}

/** A folder that is deleted after the file's tests. */
export function scratchFolder() {
  const folder = mkdtempSync(join(tmpdir(), "tensorproto-"));
  after(() => rmSync(folder, { recursive: true, force: true }));
  return folder;
}

/** The entries that come before any failure, and that failure. */
export async function listUntilFault(source, options) {
  const entries = [];
  try {
    for await (const entry of await open(source, options)) entries.push(entry);
    return { entries };
  } catch (fault) {
    return { entries, fault };
  }
}

export async function list(source, options) {
  const { entries, fault } = await listUntilFault(source, options);
  if (fault) throw fault;
  return entries;
}

export async function readAll(source, options) {
  const tensors = [];
  for await (const entry of await open(source, options)) tensors.push(await entry.read());
  return tensors;
}

/** As the manifests hash a tensor. */
export function hashOf({ dtype, data }) {
  const hash = createHash("sha256");
  if (dtype === "string") {
    for (const item of data) hash.update(BigUint64Array.of(BigInt(item.length))).update(item);
  } else {
    const mask = { int4: 15, int2: 3 }[dtype];
    hash.update(mask ? bytesOf(data).map((byte) => byte & mask) : data);
  }
  return hash.digest("hex");
}

/** The Files of a folder, as a browser gives them for a dropped one. */
export function filesOf(folder) {
  return readdirSync(folder, { recursive: true, withFileTypes: true })
    .filter((item) => item.isFile())
    .map(({ parentPath, name }) => {
      const path = join(parentPath, name);
      const webkitRelativePath = `${basename(folder)}/${relative(folder, path).replaceAll("\\", "/")}`;
      return Object.assign(new File([readFileSync(path)], name), { webkitRelativePath });
    });
}

/** A ByteSource that notes the ranges asked of it. */
export function watched(name, bytes) {
  const reads = [];
  return {
    name,
    size: bytes.length,
    reads,
    get total() {
      return reads.reduce((sum, [, length]) => sum + length, 0);
    },
    async read(offset, length) {
      reads.push([offset, length]);
      return bytes.subarray(offset, offset + length);
    },
  };
}

/** A small input that stands for a kind of fault. */
export const aCase = (path) => join(SAMPLES, "../cases", path);
