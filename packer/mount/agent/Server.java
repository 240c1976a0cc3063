package bmspack.agent;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.DataInputStream;
import java.io.IOException;
import java.io.OutputStream;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.util.Arrays;

/** One child {@code bmspack serve}, for one thread at a time. docs/agent.md has the protocol. */
final class Server {
  static final byte DESCRIBE = 'D';
  static final byte LIST = 'L';
  static final byte READ = 'R';

  private static final int PROTOCOL = 1;
  private static final byte[] GREETING = "bmspack\0".getBytes(UTF_8);
  private static final int HEAD_SIZE = 5;
  private static final int MAX_FRAME_SIZE = 1 << 18;

  private final Process process;
  private final DataInputStream replies;
  private final ByteBuffer frame = littleEndian(MAX_FRAME_SIZE);

  /** Takes the data frames of one answer. Its own failures are those of the request. */
  interface Receiver {
    /** Drops what a server that has died gave. */
    void restart() throws IOException;

    void take(ByteBuffer data) throws IOException;
  }

  /** The server has died, or no longer keeps to the protocol. */
  static final class Lost extends Exception {
    private static final long serialVersionUID = 1;
  }

  Server(String command) throws IOException {
    process = new ProcessBuilder(command, "serve").start();
    replies = new DataInputStream(process.getInputStream());
    String fault = "it is no bmspack that can serve";
    try {
      if (Arrays.equals(
          Arrays.copyOf(receive(GREETING.length).array(), GREETING.length), GREETING)) {
        int protocol = receive(Integer.BYTES).getInt();
        if (protocol == PROTOCOL) {
          return;
        }
        fault = "it speaks protocol " + protocol + ", and the agent " + PROTOCOL;
      }
    } catch (Lost lost) {
      byte[] said = new byte[process.getErrorStream().available()];
      int size = Math.max(process.getErrorStream().read(said), 0);
      fault = ("it ended at once. " + new String(said, 0, size, UTF_8)).trim();
    }
    end();
    throw new IOException(command + ": " + fault);
  }

  private static ByteBuffer littleEndian(int size) {
    return ByteBuffer.allocate(size).order(ByteOrder.LITTLE_ENDIAN);
  }

  void end() {
    process.destroy();
  }

  /** Returns false if there is no such path. After an IOException the server is still of use. */
  boolean ask(byte kind, String folder, String path, Receiver receiver) throws IOException, Lost {
    receiver.restart();
    send(kind, (folder + '\0' + path + '\0').getBytes(UTF_8));
    IOException refusal = null;
    String note = null;
    while (true) {
      byte frameKind = receive(HEAD_SIZE).get();
      ByteBuffer body = receive(frame.getInt());
      switch (frameKind) {
        case 'd':
          refusal = refusal == null ? pass(body, receiver) : refusal;
          break;
        case 'n':
          note = textOf(body);
          Agent.warn("warning: " + note);
          break;
        case 'f':
          throw new IOException(note != null ? note : folder + "/" + path + ": " + textOf(body));
        case 'a':
          return false;
        case 'k':
          if (refusal != null) {
            throw refusal;
          }
          return true;
        default:
          throw new Lost();
      }
    }
  }

  /** The rest of the answer has to be read even if the receiver fails. */
  private static IOException pass(ByteBuffer body, Receiver receiver) {
    try {
      receiver.take(body);
      return null;
    } catch (IOException failure) {
      return failure;
    }
  }

  static String textOf(ByteBuffer body) {
    return new String(body.array(), body.position(), body.remaining(), UTF_8);
  }

  private void send(byte kind, byte[] body) throws Lost {
    try {
      OutputStream requests = process.getOutputStream();
      requests.write(littleEndian(HEAD_SIZE).put(kind).putInt(body.length).array());
      requests.write(body);
      requests.flush();
    } catch (IOException failure) {
      throw new Lost();
    }
  }

  private ByteBuffer receive(int size) throws Lost {
    if (size < 0 || size > MAX_FRAME_SIZE) {
      throw new Lost();
    }
    try {
      replies.readFully(frame.array(), 0, size);
    } catch (IOException failure) {
      throw new Lost();
    }
    frame.clear().limit(size);
    return frame;
  }
}
