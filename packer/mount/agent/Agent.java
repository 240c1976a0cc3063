package bmspack.agent;

import java.io.File;
import java.io.IOException;
import java.lang.instrument.Instrumentation;
import java.lang.instrument.UnmodifiableClassException;
import java.net.URI;
import java.net.URISyntaxException;
import java.util.jar.JarFile;
import javax.swing.JOptionPane;

/**
 * Shows each NAME.ck to a Java program as the folder NAME. The code that runs at each start has no
 * lambdas, since the first one takes Java longer than all of the patching.
 */
public final class Agent {
  static final boolean ON_WINDOWS = File.separatorChar == '\\';

  private static final long DIALOG_MS = 30_000;

  private Agent() {}

  /** Java calls this before the game's own main method. */
  public static void premain(String unused, Instrumentation instrumentation) {
    if (Agent.class.getClassLoader() != null) {
      throw stop("The agent has to be called bmspack-agent.jar, in a path of plain letters.");
    }
    try {
      // In this order, no class that the other thread loads can slip between the two steps.
      Patcher patcher = Patcher.install(instrumentation);
      Thread starter = Servers.startFirst();
      patcher.patchLoaded(instrumentation);
      Servers.awaitFirst(starter);
    } catch (UnmodifiableClassException | RuntimeException | LinkageError failure) {
      throw stop("The agent cannot work in this version of Java: " + failure);
    }
  }

  /** The bmspack that the property names, or the one beside the agent or installed with it. */
  static String findCommand() throws IOException {
    String given = System.getProperty("bmspack.command");
    if (given != null) {
      return given;
    }
    File jar = findJar();
    String name = ON_WINDOWS ? "bmspack.exe" : "bmspack";
    File beside = new File(jar.getParentFile(), name);
    if (beside.isFile()) {
      return beside.getPath();
    }
    try (JarFile opened = new JarFile(jar)) {
      String folder = opened.getManifest().getMainAttributes().getValue("Command-Folder");
      File installed = new File(new File(jar.getParentFile(), folder), name);
      boolean isInstalled = jar.getParentFile().getName().equals("bmspack") && installed.isFile();
      return (isInstalled ? installed : beside).getPath();
    }
  }

  private static File findJar() throws IOException {
    String address = ClassLoader.getSystemResource("META-INF/asm-licence.txt").getPath();
    try {
      URI jar = new URI(address.substring(0, address.lastIndexOf("!/")));
      String host = jar.getAuthority() == null ? "" : "//" + jar.getAuthority();
      return new File(host + jar.getPath());
    } catch (URISyntaxException failure) {
      throw new IOException("the agent cannot tell where it lies", failure);
    }
  }

  /** Text from a song reaches no terminal with its control characters. */
  static void warn(String message) {
    StringBuilder line = new StringBuilder("bmspack: ");
    for (char character : message.toCharArray()) {
      line.append(Character.isISOControl(character) ? '?' : character);
    }
    System.err.println(line);
  }

  /**
   * Ends the game, since a scan that misses the packs would drop their favourites. Other threads
   * that come here wait. It never returns, and its result only lets callers write {@code throw}.
   */
  static Error stop(String cause) {
    return stop(cause, "Run `bmspack connect` on the game's folder again.");
  }

  static synchronized Error stop(String cause, String advice) {
    String remedy =
        "The game is stopped, because a scan without its packed songs would drop them and their"
            + " favourites. "
            + advice;
    warn("error: " + cause);
    warn(remedy);
    Thread dialog = new Dialog("bmspack: " + cause + "\n\n" + remedy.replace(". ", ".\n"));
    dialog.start();
    try {
      dialog.join(DIALOG_MS);
    } catch (InterruptedException interruption) {
      Thread.currentThread().interrupt();
    }
    Scratch.deleteAll();
    // The game's shutdown hooks could wait for this thread, or save a half-done scan.
    Runtime.getRuntime().halt(1);
    return new AssertionError(cause);
  }

  /** A launcher's window closes with the game, and javaw has none. */
  private static final class Dialog extends Thread {
    private final String text;

    Dialog(String text) {
      this.text = text;
    }

    @Override
    public void run() {
      Folder.enter();
      try {
        JOptionPane.showMessageDialog(null, text, "bmspack", JOptionPane.ERROR_MESSAGE);
      } catch (RuntimeException | Error noScreen) {
        // The message is on standard error too.
      }
    }
  }
}
