/** The thread of a song that is not packed, in Node. Its paths are bytes, since a song's names need not be UTF-8. */
import fs from "node:fs";
import { sep } from "node:path";
import { parentPort } from "node:worker_threads";
import { answer, type Question } from "../decoder/messages.js";
import type { Files, Status } from "../song/files.js";
import { SongService } from "../song/service.js";

function statusOf(status: fs.BigIntStats): Status {
  const plainKind = status.isFile() ? "file" : status.isDirectory() ? "folder" : "device";
  const kind = status.isSymbolicLink() ? "link" : plainKind;
  return { kind, size: status.size, changeStamp: status.mtimeNs, volume: status.dev, number: status.ino };
}

const DISK: Files = {
  status(path, followsLinks) {
    const bytes = Buffer.from(path);
    return statusOf(followsLinks ? fs.statSync(bytes, { bigint: true }) : fs.lstatSync(bytes, { bigint: true }));
  },
  list: (path) => fs.readdirSync(Buffer.from(path), "buffer"),
  realPath(path) {
    const real = fs.realpathSync.native(Buffer.from(path), "latin1");
    return Buffer.from(real.replaceAll(sep, "/"), "latin1");
  },
  // It never waits for a pipe.
  open: (path) => fs.openSync(Buffer.from(path), fs.constants.O_RDONLY | fs.constants.O_NONBLOCK),
  openStatus: (handle) => statusOf(fs.fstatSync(handle, { bigint: true })),
  read(handle, offset, out) {
    for (let done = 0, size; done < out.length; done += size) {
      size = fs.readSync(handle, out, done, out.length - done, offset + done);
      if (size === 0) {
        throw new Error("the file ends too soon");
      }
    }
  },
  close: fs.closeSync,
};

const service = new SongService(DISK);

parentPort?.on("message", (question: Question<SongService>) => {
  const { reply, transfer } = answer(service, question);
  parentPort?.postMessage(reply, transfer);
});
