/** Usage: node serve.js FOLDER PORT. Serves a folder to this machine alone, with ranges, as a static host does. */
import { createReadStream } from "node:fs";
import { stat } from "node:fs/promises";
import { createServer, type IncomingMessage, type ServerResponse } from "node:http";
import type { AddressInfo } from "node:net";
import { extname, join, resolve, sep } from "node:path";
import { pipeline } from "node:stream/promises";

const TYPES: Partial<Record<string, string>> = {
  ".css": "text/css",
  ".html": "text/html; charset=utf-8",
  ".js": "text/javascript",
  ".txt": "text/plain; charset=utf-8",
  ".wasm": "application/wasm",
};

const [folder = ".", port = "8000"] = process.argv.slice(2);
const root = resolve(folder);

async function serve(request: IncomingMessage, response: ServerResponse): Promise<void> {
  const name = decodeURIComponent(new URL(request.url ?? "/", "http://localhost").pathname);
  const path = join(root, name.endsWith("/") ? `${name}index.html` : name);
  const file = path.startsWith(root + sep) ? await stat(path) : undefined;
  if (!file?.isFile()) {
    throw new Error("no such file");
  }
  response.setHeader("Content-Type", TYPES[extname(path)] ?? "application/octet-stream");
  response.setHeader("Cache-Control", "no-cache");
  const [, first, last] = /^bytes=(\d+)-(\d+)?$/.exec(request.headers.range ?? "") ?? [];
  if (first === undefined) {
    await pipeline(createReadStream(path), response.writeHead(200, { "Content-Length": file.size }));
    return;
  }
  const start = Number(first);
  const end = Math.min(Number(last ?? Infinity), file.size - 1);
  if (start > end) {
    response.writeHead(416, { "Content-Range": `bytes */${file.size}` }).end();
    return;
  }
  response.writeHead(206, { "Content-Length": end - start + 1, "Content-Range": `bytes ${start}-${end}/${file.size}` });
  await pipeline(createReadStream(path, { start, end }), response);
}

const server = createServer((request, response) => {
  serve(request, response).catch(() => {
    if (!response.headersSent) {
      response.writeHead(404).end();
    }
  });
});
server.on("error", (error) => {
  console.error(`Cannot serve on port ${port}: ${error.message}`);
  process.exitCode = 1;
});
server.listen(Number(port), "127.0.0.1", () => {
  console.log(`Serving ${root} at http://127.0.0.1:${(server.address() as AddressInfo).port}/ until Ctrl+C`);
});
