/** The thread of a song that is not packed, in a browser. */
import { answer, type Question } from "../decoder/messages.js";
import { SongService } from "../song/service.js";

const service = new SongService();

self.onmessage = ({ data }: MessageEvent<Question<SongService>>) => {
  const { reply, transfer } = answer(service, data);
  self.postMessage(reply, { transfer });
};
