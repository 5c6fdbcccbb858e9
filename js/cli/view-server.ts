// Serves the built page and a list of files. No request is ever turned into a path.
import type { Stats } from "node:fs";
import { open, readdir, readFile, stat } from "node:fs/promises";
import { createServer, type IncomingMessage, type Server, type ServerResponse } from "node:http";
import { extname, join, sep } from "node:path";
import { pipeline } from "node:stream/promises";
import { fileURLToPath } from "node:url";
import { TensorProtoError } from "../entry/index.js";
import type { ServedFile } from "./view-files.js";

const PAGE_FOLDER = fileURLToPath(new URL("../web/", import.meta.url));

const TYPES: Record<string, string | undefined> = {
  ".html": "text/html; charset=utf-8",
  ".js": "text/javascript",
  ".css": "text/css",
  ".svg": "image/svg+xml",
};

/** Any other name means that a foreign site has pointed its own at this machine. */
const OWN_HOST = /^(?:127\.0\.0\.1|localhost|\[::1\])(?::\d+)?$/i;
const CHUNK_BYTES = 1 << 20;

interface Route {
  path: string;
  type?: string;
}

async function pageRoutes(): Promise<Map<string, Route>> {
  const routes = new Map<string, Route>();
  for (const name of ["index.html", ...(await readdir(PAGE_FOLDER, { recursive: true }))]) {
    const path = join(PAGE_FOLDER, name);
    if (!(await stat(path)).isFile()) continue;
    routes.set(`/${name.replaceAll(sep, "/")}`, { path, type: TYPES[extname(name)] });
  }
  return routes.set("/", routes.get("/index.html")!);
}

/** The page states its own policy. As a header it binds the worker too. */
async function pagePolicy(): Promise<string> {
  const page = await readFile(join(PAGE_FOLDER, "index.html"), "utf8");
  return `${/content="(default-src[^"]*)"/.exec(page)![1]}; frame-ancestors 'none'`;
}

/** One range, with its last byte. A header of any other form is ignored, as HTTP allows. */
function parseRange(
  header: string | undefined,
  size: number,
): { start: number; end: number } | null {
  const [, first, last] = /^bytes=(\d*)-(\d*)$/i.exec(header ?? "") ?? [];
  if (!first) return last ? { start: Math.max(0, size - Number(last)), end: size - 1 } : null;
  if (last && Number(last) < Number(first)) return null;
  return { start: Number(first), end: Math.min(last ? Number(last) : Infinity, size - 1) };
}

/** It differs after any write, and after another file is moved into the place. */
const tagOf = ({ ino, size, mtimeMs, ctimeMs }: Stats): string =>
  `"${[ino, size, mtimeMs, ctimeMs].join("-")}"`;

function refuse(response: ServerResponse, status: number, message: string): void {
  response.writeHead(status, { "content-type": "text/plain; charset=utf-8" }).end(`${message}\n`);
}

async function sendFile(
  request: IncomingMessage,
  response: ServerResponse,
  route: Route,
): Promise<void> {
  const file = await open(route.path);
  try {
    const status = await file.stat();
    const { size } = status;
    const range = parseRange(request.headers.range, size);
    const { start, end } = range ?? { start: 0, end: size - 1 };
    if (range && start >= size) {
      response.setHeader("content-range", `bytes */${size}`);
      return refuse(response, 416, "The range lies outside the file.");
    }
    response.writeHead(range ? 206 : 200, {
      "accept-ranges": "bytes",
      etag: tagOf(status),
      "content-type": route.type ?? "application/octet-stream",
      "content-length": end + 1 - start,
      ...(range && { "content-range": `bytes ${start}-${end}/${size}` }),
    });
    if (request.method === "HEAD" || size === 0) response.end();
    else
      await pipeline(file.createReadStream({ start, end, highWaterMark: CHUNK_BYTES }), response);
  } finally {
    await file.close();
  }
}

/** `findFiles` is asked again for each listing, since a log folder gains files while it is served. */
export async function createInspectorServer(
  findFiles: () => Promise<ServedFile[]>,
): Promise<Server> {
  const routes = await pageRoutes();
  // A file keeps its address, which an open page may still be reading from.
  const urls = new Map<string, string>();
  async function serveFiles(): Promise<ServedFile[]> {
    const files = await findFiles();
    for (const { path } of files) {
      if (!urls.has(path)) urls.set(path, `files/${urls.size}`);
      routes.set(`/${urls.get(path)}`, { path });
    }
    return files;
  }
  await serveFiles();
  const headers = new Map([
    ["content-security-policy", await pagePolicy()],
    ["cross-origin-resource-policy", "same-origin"],
    ["x-content-type-options", "nosniff"],
    ["cache-control", "no-store"],
  ]);

  /** A folder that has been deleted has no files, until it is made again. */
  async function list(): Promise<object[]> {
    const files = await serveFiles().catch((error: unknown) => {
      if (error instanceof TensorProtoError && error.code === "NOT_FOUND") return [];
      throw error;
    });
    const describe = async ({ name, path }: ServedFile): Promise<object[]> => {
      const status = await stat(path).catch(() => undefined);
      return status ? [{ name, size: status.size, url: urls.get(path), etag: tagOf(status) }] : [];
    };
    return (await Promise.all(files.map(describe))).flat();
  }

  async function answer(request: IncomingMessage, response: ServerResponse): Promise<void> {
    response.setHeaders(headers);
    if (!OWN_HOST.test(request.headers.host ?? "")) {
      return refuse(response, 403, "This server answers only to localhost.");
    }
    if (request.method !== "GET" && request.method !== "HEAD") {
      return refuse(response.setHeader("allow", "GET, HEAD"), 405, "This server only reads.");
    }
    const [address = ""] = request.url!.split("?");
    const route = routes.get(address);
    if (route) return sendFile(request, response, route);
    if (address !== "/files.json") return refuse(response, 404, "Not found.");
    const listing = JSON.stringify(await list());
    response.writeHead(200, { "content-type": "application/json" }).end(listing);
  }

  return createServer((request, response) => {
    answer(request, response).catch(() => {
      if (response.headersSent) response.destroy();
      else refuse(response, 404, "The file can no longer be read.");
    });
  });
}
