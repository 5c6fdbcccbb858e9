import { once } from "node:events";
import { readFile } from "node:fs/promises";
import { createServer } from "node:http";
import { extname, join } from "node:path";

const TYPES = { ".html": "text/html", ".js": "text/javascript", ".css": "text/css" };

/** Serves a folder on loopback. A POST is announced as a "report" event. */
export async function serveFolder(folder, headers = {}) {
  const server = createServer(async (request, response) => {
    if (request.method === "POST") {
      server.emit("report", Buffer.concat(await request.toArray()).toString());
      return response.end();
    }
    const path = join(folder, new URL(request.url, "http://localhost").pathname);
    const body = await readFile(path).catch(() => undefined);
    response.writeHead(body ? 200 : 404, {
      "content-type": TYPES[extname(path)] ?? "",
      ...headers,
    });
    response.end(body);
  });
  await once(server.listen(0, "127.0.0.1").unref(), "listening");
  return { server, url: `http://127.0.0.1:${server.address().port}` };
}
