/** The decoder's thread in a browser. */
import { answer, type Question } from "../decoder/messages.js";
import { DecoderService } from "../decoder/service.js";

const service = new DecoderService();

self.onmessage = ({ data }: MessageEvent<Question>) => {
  const { reply, transfer } = answer(service, data);
  self.postMessage(reply, { transfer });
};
