import { once } from "node:events";
import { existsSync, readFileSync } from "node:fs";
import { createServer } from "node:http";
import { extname } from "node:path";
import { json } from "node:stream/consumers";

const TYPES = { ".css": "text/css", ".html": "text/html", ".js": "text/javascript", ".mjs": "text/javascript" };
const EMPTY_PAGE = `<!doctype html><link rel="icon" href="data:," />
<script type="importmap">{"imports": {"bmspack": "/node_modules/bmspack/dist/index.js"}}</script>`;

/** A static host for the scratch project, with no special headers. It notes what it sends of packs, and can misbehave. */
export class Host {
  /** The number of bytes in each answer about a pack. */
  sent = [];
  honoursRanges = true;
  tellsContentRange = true;
  /** Given a request for a pack, it may return a promise to wait for, a `status`, or a number of bytes to `cutAfter`. */
  interfere = () => undefined;
  /** Functions that a page calls by posting JSON to their names. */
  calls = {};
  #server = createServer((request, response) => this.#answer(request, response));

  static async start() {
    const host = new Host();
    await once(host.#server.listen(0, "127.0.0.1"), "listening");
    return host;
  }

  static async startFor(test) {
    const host = await Host.start();
    test.after(() => host.close());
    return host;
  }

  url(path = "") {
    return `http://127.0.0.1:${this.#server.address().port}/${path}`;
  }

  get sentBytes() {
    return this.sent.reduce((sum, size) => sum + size, 0);
  }

  close() {
    this.#server.close();
    this.#server.closeAllConnections();
  }

  async #answer(request, response) {
    const path = decodeURIComponent(new URL(request.url, this.url()).pathname).slice(1);
    if (path === "") {
      response.writeHead(200, { "Content-Type": "text/html" }).end(EMPTY_PAGE);
    } else if (request.method === "POST") {
      response.end(JSON.stringify(this.calls[path](await json(request)) ?? null));
    } else if (!existsSync(path)) {
      response.writeHead(404).end();
    } else if (path.endsWith(".ck")) {
      await this.#answerWithPack(readFileSync(path), request, response);
    } else {
      response.writeHead(200, { "Content-Type": TYPES[extname(path)] ?? "text/plain" }).end(readFileSync(path));
    }
  }

  async #answerWithPack(pack, request, response) {
    const [, first = 0, last = Infinity] = /^bytes=(\d+)-(\d+)$/.exec(request.headers.range) ?? [];
    const start = this.honoursRanges ? Number(first) : 0;
    const body = this.honoursRanges ? pack.subarray(start, Number(last) + 1) : pack;
    const { status, cutAfter = Infinity } = (await this.interfere({ start, size: body.length })) ?? {};
    this.sent.push(status ? 0 : Math.min(body.length, cutAfter));
    if (status || body.length === 0) {
      response.writeHead(status ?? 416).end();
      return;
    }
    if (this.honoursRanges && this.tellsContentRange) {
      response.setHeader("Content-Range", `bytes ${start}-${start + body.length - 1}/${pack.length}`);
    }
    response.writeHead(this.honoursRanges ? 206 : 200, { "Content-Length": body.length, "Cache-Control": "no-store" });
    if (cutAfter < body.length) {
      response.write(body.subarray(0, cutAfter), () => response.destroy());
    } else {
      response.end(body);
    }
  }
}
