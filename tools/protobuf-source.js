// Fetches the source of protobuf, whose lite runtime is compiled into the modules.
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
const SHA256 = "930c2c3b5ecc6c9c12615cf5ad93f1cd6e12d0aba862b572e076259970ac3a53";
const ARCHIVE_URL = `https://github.com/protocolbuffers/protobuf/archive/refs/tags/v${PROTOBUF_VERSION}.tar.gz`;
const ARCHIVE_NAME = `protobuf_${PROTOBUF_VERSION}.orig.tar.gz`;

/**
 * Debian ships the same archive. A private source list leaves the system's untouched.
 * @param {string} folder
 */
function downloadFromApt(folder) {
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
  for (const action of [["update"], ["source", "--download-only", "protobuf"]]) {
    spawnSync("apt-get", [...settings, ...action], { cwd: folder });
  }
}

/** @param {string} folder */
function download(folder) {
  const archive = join(folder, ARCHIVE_NAME);
  spawnSync("curl", ["-fsSL", "--connect-timeout", "10", "-o", archive, ARCHIVE_URL]);
  if (!existsSync(archive) && which("apt-get")) downloadFromApt(folder);
  if (!existsSync(archive)) {
    fail(
      `Could not download ${ARCHIVE_URL}. Save it and set TENSORPROTO_PROTOBUF_ARCHIVE to its path.`,
    );
  }
  return archive;
}

export function protobufSource() {
  return cached(`protobuf-${PROTOBUF_VERSION}`, (folder) => {
    const scratch = mkdtempSync(join(tmpdir(), "protobuf-"));
    const archive = process.env.TENSORPROTO_PROTOBUF_ARCHIVE ?? download(scratch);
    const digest = createHash("sha256").update(readFileSync(archive)).digest("hex");
    if (digest !== SHA256) fail(`${archive} has SHA-256 ${digest}; expected ${SHA256}.`);
    mkdirSync(folder);
    setUp("tar", ["-xzf", archive, "-C", folder, "--strip-components=1"]);
    rmSync(scratch, { recursive: true });
  });
}
