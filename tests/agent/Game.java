package game;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.BufferedReader;
import java.io.IOException;
import java.io.InputStreamReader;
import java.io.PrintStream;
import java.nio.file.Paths;

/** Stands in for a game. It answers each line "CALL PATH" with one line, in UTF-8. */
public final class Game {
  private Game() {}

  public static void main(String[] words) throws IOException {
    BufferedReader in = new BufferedReader(new InputStreamReader(System.in, UTF_8));
    PrintStream out = new PrintStream(System.out, true, "UTF-8");
    out.println("started " + String.join(" ", Calls.READING.keySet()));
    for (String line = in.readLine(); line != null; line = in.readLine()) {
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
