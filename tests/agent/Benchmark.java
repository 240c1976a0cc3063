package game;

import java.io.IOException;
import java.nio.file.FileVisitResult;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.Paths;
import java.nio.file.SimpleFileVisitor;
import java.nio.file.attribute.BasicFileAttributes;
import java.util.ArrayList;
import java.util.List;

/** Prints the seconds that "read", "walk", "calls" or "nothing" takes on a folder, and a count. */
public final class Benchmark {
  private static final int CALL_COUNT = 200_000;

  private Benchmark() {}

  public static void main(String[] words) throws IOException {
    Path folder = Paths.get(words[1]);
    List<Path> files = words[0].equals("calls") ? filesBelow(folder) : null;
    long start = System.nanoTime();
    long count = 0;
    if (words[0].equals("read")) {
      for (Path file : filesBelow(folder)) {
        count += Files.readAllBytes(file).length;
      }
    } else if (words[0].equals("walk")) {
      count = walk(folder);
    }
    for (int i = 0; files != null && i < CALL_COUNT; i++) {
      Path file = files.get(i % files.size());
      count += Files.exists(file) ? Files.size(file) : 0;
      count += file.toFile().isFile() ? 1 : 0;
      count += Files.exists(file.resolveSibling("missing.ogg")) ? 1 : 0;
    }
    System.out.println((System.nanoTime() - start) / 1e9 + " " + count);
  }

  static int walk(Path folder) throws IOException {
    return filesBelow(folder).size();
  }

  private static List<Path> filesBelow(Path folder) throws IOException {
    List<Path> files = new ArrayList<>();
    Files.walkFileTree(
        folder,
        new SimpleFileVisitor<Path>() {
          @Override
          public FileVisitResult visitFile(Path file, BasicFileAttributes attributes) {
            files.add(file);
            return FileVisitResult.CONTINUE;
          }
        });
    return files;
  }
}
