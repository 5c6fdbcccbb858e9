// Fetches the sources of the C and C++ libraries that are compiled into the modules.
import { spawnSync } from "node:child_process";
import { createHash } from "node:crypto";
import { existsSync, mkdirSync, mkdtempSync, readdirSync, readFileSync } from "node:fs";
import { rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { cached } from "./cache.js";
import { fail, setUp, which } from "./run.js";

// The last line of protobuf without Abseil, which keeps the modules small.
export const PROTOBUF_VERSION = "3.21.12";
// The generated classes refuse headers of another version than their flatc.
export const FLATBUFFERS_VERSION = "2.0.8";

/**
 * @typedef {object} Library
 * @property {string} title Its heading in the notices.
 * @property {string} version
 * @property {string} sha256 Of the archive.
 * @property {string} url
 * @property {{ source: string, archive: string }} debian The source package with the same archive.
 * @property {string} include The folder of its headers.
 * @property {string[]} licences The files that state its terms.
 */

/**
 * CMake finds each one's folder in the variable NAME_SOURCE_DIR.
 * @type {Record<string, Library>}
 */
const LIBRARIES = {
  protobuf: {
    title: "Protocol Buffers",
    version: PROTOBUF_VERSION,
    sha256: "930c2c3b5ecc6c9c12615cf5ad93f1cd6e12d0aba862b572e076259970ac3a53",
    url: `https://github.com/protocolbuffers/protobuf/archive/refs/tags/v${PROTOBUF_VERSION}.tar.gz`,
    debian: { source: "protobuf", archive: `protobuf_${PROTOBUF_VERSION}.orig.tar.gz` },
    include: "src",
    licences: ["LICENSE"],
  },
  libjpeg: {
    title: "libjpeg-turbo (based in part on the work of the Independent JPEG Group)",
    version: "2.1.5",
    sha256: "254f3642b04e309fee775123133c6464181addc150499561020312ec61c1bf7c",
    url: "https://github.com/libjpeg-turbo/libjpeg-turbo/archive/refs/tags/2.1.5.tar.gz",
    debian: { source: "libjpeg-turbo/bookworm", archive: "libjpeg-turbo_2.1.5.orig.tar.gz" },
    include: ".",
    licences: ["LICENSE.md", "README.ijg"],
  },
  libpng: {
    title: "libpng",
    version: "1.6.39",
    sha256: "a00e9d2f2f664186e4202db9299397f851aea71b36a35e74910b8820e380d441",
    url: "https://github.com/glennrp/libpng/archive/refs/tags/v1.6.39.tar.gz",
    debian: { source: "libpng1.6/bookworm", archive: "libpng1.6_1.6.39.orig.tar.gz" },
    include: ".",
    licences: ["LICENSE"],
  },
  fast_float: {
    title: "fast_float",
    version: "3.9.0",
    sha256: "a10443e13748291709b422b2da49fc6753a1a43bf24205d4600595dfe3d811bb",
    url: "https://deb.debian.org/debian/pool/main/f/fast-float/fast-float_3.9.0.orig.tar.gz",
    debian: { source: "fast-float/bookworm", archive: "fast-float_3.9.0.orig.tar.gz" },
    include: "include",
    licences: ["LICENSE-MIT"],
  },
  dragonbox: {
    title: "Dragonbox",
    version: "1.1.3",
    sha256: "09d63b05e9c594ec423778ab59b7a5aa1d76fdd71d25c7048b0258c4ec9c3384",
    url: "https://deb.debian.org/debian/pool/main/d/dragonbox/dragonbox_1.1.3.orig.tar.gz",
    debian: { source: "dragonbox/bookworm", archive: "dragonbox_1.1.3.orig.tar.gz" },
    include: "include",
    licences: ["LICENSE-Boost"],
  },
  // Debian repacks this archive, so it is to be had nowhere else.
  zlib: {
    title: "zlib",
    version: "1.2.13",
    sha256: "71feb7947e3c00ef125f83b79a4e529bde31171e5babe48b391f06758d1ab0a1",
    url: "https://deb.debian.org/debian/pool/main/z/zlib/zlib_1.2.13.dfsg.orig.tar.bz2",
    debian: { source: "zlib/bookworm", archive: "zlib_1.2.13.dfsg.orig.tar.bz2" },
    include: ".",
    licences: ["LICENSE"],
  },
  // Debian repacks this one too.
  flatbuffers: {
    title: "FlatBuffers",
    version: FLATBUFFERS_VERSION,
    sha256: "424b8c76568e718a1a05c3fbc6b2070c83b5e55d9b48568fa4f744e9bcd1163a",
    url: "https://deb.debian.org/debian/pool/main/f/flatbuffers/flatbuffers_2.0.8+dfsg1.orig.tar.xz",
    debian: { source: "flatbuffers/bookworm", archive: "flatbuffers_2.0.8+dfsg1.orig.tar.xz" },
    include: "include",
    licences: ["LICENSE.txt"],
  },
};

/**
 * A private source list leaves the system's untouched.
 * @param {string} source
 * @param {string} folder
 */
function downloadFromApt(source, folder) {
  const parts = join(folder, "sources");
  for (const path of [parts, join(folder, "lists/partial"), join(folder, "cache")]) {
    mkdirSync(path, { recursive: true });
  }
  const systemParts = "/etc/apt/sources.list.d";
  const lists = readdirSync(systemParts).map((name) => join(systemParts, name));
  for (const [index, path] of ["/etc/apt/sources.list", ...lists].filter(existsSync).entries()) {
    const text = readFileSync(path, "utf8").replace(/^(Types: )?deb(?= |$)/gm, "$1deb-src");
    writeFileSync(join(parts, `${index}${path.slice(path.lastIndexOf("."))}`), text);
  }
  const settings = [
    "Dir::Etc::SourceList=/dev/null",
    `Dir::Etc::SourceParts=${parts}`,
    `Dir::State::Lists=${folder}/lists`,
    `Dir::Cache=${folder}/cache`,
  ].flatMap((setting) => ["-o", setting]);
  // The update fails for third-party sources without source packages; only the download counts.
  for (const action of [["update"], ["source", "--download-only", source]]) {
    spawnSync("apt-get", [...settings, ...action], { cwd: folder });
  }
}

/**
 * @param {Library} library
 * @param {string} folder
 * @param {string} setting The variable through which a user can give the archive instead.
 */
function download({ url, debian }, folder, setting) {
  const archive = join(folder, debian.archive);
  if (which("apt-get")) downloadFromApt(debian.source, folder);
  if (!existsSync(archive)) {
    spawnSync("curl", ["-fsSL", "--connect-timeout", "10", "-o", archive, url]);
  }
  if (!existsSync(archive)) {
    fail(`Could not download ${url}. Save it and set ${setting} to its path.`);
  }
  return archive;
}

/** @param {string} name @param {Library} library */
function unpacked(name, library) {
  return cached(`${name}-${library.version}`, (folder) => {
    const scratch = mkdtempSync(join(tmpdir(), `${name}-`));
    const setting = `TENSORPROTO_${name.toUpperCase()}_ARCHIVE`;
    const archive = process.env[setting] ?? download(library, scratch, setting);
    const digest = createHash("sha256").update(readFileSync(archive)).digest("hex");
    if (digest !== library.sha256) {
      fail(`${archive} has SHA-256 ${digest}; expected ${library.sha256}.`);
    }
    mkdirSync(folder);
    setUp("tar", ["-xf", archive, "-C", folder, "--strip-components=1"]);
    rmSync(scratch, { recursive: true });
  });
}

/** Every library, with the folder that holds its source. Those that are missing are fetched. */
export function fetchLibraries() {
  return Object.entries(LIBRARIES).map(([name, library]) => ({
    ...library,
    name,
    folder: unpacked(name, library),
  }));
}

/** The variables that tell CMake where the sources are. */
export function libraryEnvironment() {
  return Object.fromEntries(
    fetchLibraries().map(({ name, folder }) => [`${name.toUpperCase()}_SOURCE_DIR`, folder]),
  );
}
