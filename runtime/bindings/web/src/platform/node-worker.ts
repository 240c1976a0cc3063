/** The decoder's thread in Node. */
import { parentPort } from "node:worker_threads";
import { answer, type Question } from "../decoder/messages.js";
import { DecoderService } from "../decoder/service.js";

const service = new DecoderService();

parentPort?.on("message", (question: Question) => {
  const { reply, transfer } = answer(service, question);
  parentPort?.postMessage(reply, transfer);
});
