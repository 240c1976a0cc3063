package game;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.ByteArrayOutputStream;
import java.io.FileDescriptor;
import java.io.FileInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.io.PrintStream;
import java.nio.file.Paths;

/** Stands in for a game. It answers each line "CALL PATH" with one line, in UTF-8. */
public final class Game {
  private Game() {}

  /** A reader would ask how much is waiting, which Wine cannot tell of a pipe from Linux. */
  private static String readLine(InputStream in) throws IOException {
    ByteArrayOutputStream line = new ByteArrayOutputStream();
    for (int next = in.read(); next != '\n'; next = in.read()) {
      if (next < 0) {
        return null;
      }
      line.write(next);
    }
    return new String(line.toByteArray(), UTF_8);
  }

  public static void main(String[] words) throws IOException {
    InputStream in = new FileInputStream(FileDescriptor.in);
    PrintStream out = new PrintStream(System.out, true, "UTF-8");
    out.println("started " + String.join(" ", Calls.READING.keySet()));
    for (String line = readLine(in); line != null; line = readLine(in)) {
      String[] parts = line.split(" ", 2);
      Calls.Call call = Calls.READING.getOrDefault(parts[0], Calls.OTHERS.get(parts[0]));
      try {
        out.println(call.on(Paths.get(parts[1])));
      } catch (IOException failure) {
        out.println("IOException");
      } catch (Exception failure) {
        out.println(failure.getClass().getSimpleName());
      }
    }
  }
}
