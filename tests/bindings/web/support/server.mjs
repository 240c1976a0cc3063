import { createHash } from "node:crypto";
import { once } from "node:events";
import { existsSync, readFileSync } from "node:fs";
import { createServer } from "node:http";
import { basename, extname } from "node:path";
import { json } from "node:stream/consumers";
import { gzipSync } from "node:zlib";

const TYPES = { ".css": "text/css", ".html": "text/html", ".js": "text/javascript", ".mjs": "text/javascript" };
export const EMPTY_PAGE = `<!doctype html><link rel="icon" href="data:," />
<script type="importmap">{"imports": {"bmspack": "/node_modules/bmspack/dist/index.js"}}</script>`;

/** A static host for the scratch project, with no special headers. It notes what it sends of packs, and can misbehave. */
export class Host {
  /** The number of bytes in each answer about a pack. */
  sent = [];
  honoursRanges = true;
  tellsContentRange = true;
  /** If so, browsers may keep a pack for an hour, and ask by its ETag whether it is still the same. */
  allowsCaching = false;
  /** "file" gives ranges of the gzipped pack, as an object store does, and "range" gzips each range. */
  compresses = null;
  /** For each answer about a pack. */
  headers = {};
  /**
   * Given a request for a pack, it may return a promise to wait for, a `status` with `headers` and a `text`, or a number
   * of bytes to `cutAfter` or to `holdAfter`.
   */
  interfere = () => undefined;
  /** How many more requests for each of these files get a 503. */
  outages = {};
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
    if (!request.url.startsWith("/")) {
      // It is Firefox's proxy too, and passes nothing on.
      response.writeHead(403).end();
    } else if (path === "") {
      response.writeHead(200, { "Content-Type": "text/html" }).end(EMPTY_PAGE);
    } else if (request.method === "POST") {
      response.end(JSON.stringify(this.calls[path](await json(request)) ?? null));
    } else if (this.outages[basename(path)]-- > 0) {
      response.writeHead(503).end();
    } else if (!existsSync(path)) {
      response.writeHead(404).end();
    } else if (path.endsWith(".ck")) {
      await this.#answerWithPack(readFileSync(path), request, response);
    } else {
      response.writeHead(200, { "Content-Type": TYPES[extname(path)] ?? "text/plain" }).end(readFileSync(path));
    }
  }

  async #answerWithPack(file, request, response) {
    const pack = this.compresses === "file" ? gzipSync(file, { level: 1 }) : file;
    const tag = this.allowsCaching && `"${createHash("md5").update(pack).digest("hex")}"`;
    const [, first, last] = /^bytes=(\d+)-(\d*)$/.exec(request.headers.range) ?? [];
    const isRange = this.honoursRanges && first !== undefined && (request.headers["if-range"] ?? tag) === tag;
    const start = isRange ? Number(first) : 0;
    const part = isRange ? pack.subarray(start, Number(last || Infinity) + 1) : pack;
    const body = this.compresses === "range" ? gzipSync(part, { level: 1 }) : part;
    const trouble = (await this.interfere({ start, size: body.length })) ?? {};
    const status = trouble.status ?? (request.headers["if-none-match"] === tag ? 304 : body.length === 0 && 416);
    const headers = { ...this.headers, "Cache-Control": "no-store" };
    if (tag) {
      Object.assign(headers, { "Cache-Control": "max-age=3600", "Accept-Ranges": "bytes", ETag: tag });
    }
    const sentSize = Math.min(status ? 0 : body.length, trouble.cutAfter ?? trouble.holdAfter ?? Infinity);
    this.sent.push(sentSize);
    if (status) {
      response
        .writeHead(status, { ...(status === 304 ? headers : this.headers), ...trouble.headers })
        .end(trouble.text);
      return;
    }
    if (isRange && this.tellsContentRange) {
      headers["Content-Range"] = `bytes ${start}-${start + part.length - 1}/${pack.length}`;
    }
    if (this.compresses) {
      headers["Content-Encoding"] = "gzip";
    }
    response.writeHead(isRange ? 206 : 200, { ...headers, "Content-Length": body.length });
    if (sentSize === body.length) {
      response.end(body);
    } else {
      response.write(body.subarray(0, sentSize), () => "cutAfter" in trouble && response.destroy());
    }
  }
}
