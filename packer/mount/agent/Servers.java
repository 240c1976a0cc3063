package bmspack.agent;

import java.io.IOException;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.concurrent.Semaphore;

/** The few servers that the game's threads share. They end by themselves when the game does. */
final class Servers {
  private static final int MAX_COUNT = 4;
  private static final int MAX_ATTEMPTS = 3;
  private static final long START_MS = 30_000;

  private static final Semaphore PLACES =
      new Semaphore(Math.max(2, Math.min(MAX_COUNT, Runtime.getRuntime().availableProcessors())));
  private static final Deque<Server> IDLE = new ArrayDeque<>();
  private static volatile String command;
  private static volatile boolean hasStarted;

  private Servers() {}

  /** Starts a server while the classes are patched, to know before any scan that it can be done. */
  static Thread startFirst() {
    Thread starter =
        new Thread("bmspack") {
          @Override
          public void run() {
            Folder.enter();
            giveBack(launch());
            hasStarted = true;
          }
        };
    starter.start();
    // Java would end 0.3 s later, for the sake of the threads that wait for its children.
    Thread ender =
        new Thread("bmspack") {
          @Override
          public void run() {
            for (Server server = takeIdle(); server != null; server = takeIdle()) {
              server.end();
            }
          }
        };
    Runtime.getRuntime().addShutdownHook(ender);
    return starter;
  }

  static void awaitFirst(Thread starter) {
    try {
      starter.join(START_MS);
    } catch (InterruptedException interruption) {
      Thread.currentThread().interrupt();
    }
    if (!hasStarted) {
      throw Agent.stop("Cannot start bmspack: " + command + " does not answer");
    }
  }

  private static Server launch() {
    for (int attempt = 1; ; attempt++) {
      try {
        command = command == null ? Agent.findCommand() : command;
        return new Server(command);
      } catch (IOException failure) {
        if (attempt == MAX_ATTEMPTS) {
          throw Agent.stop("Cannot start bmspack: " + failure.getMessage());
        }
      }
    }
  }

  private static synchronized Server takeIdle() {
    return IDLE.pollFirst();
  }

  private static synchronized void giveBack(Server server) {
    IDLE.addFirst(server);
  }

  /** Returns false if there is no such path. */
  static boolean ask(byte kind, String folder, String path, Server.Receiver receiver)
      throws IOException {
    PLACES.acquireUninterruptibly();
    try {
      for (int attempt = 0; attempt < MAX_ATTEMPTS; attempt++) {
        // Whatever ended one server may have ended the idle ones too.
        Server idle = attempt == 0 ? takeIdle() : null;
        Server server = idle != null ? idle : launch();
        try {
          boolean exists = server.ask(kind, folder, path, receiver);
          giveBack(server);
          return exists;
        } catch (IOException failure) {
          giveBack(server);
          throw failure;
        } catch (Server.Lost lost) {
          server.end();
        } catch (RuntimeException | Error failure) {
          server.end();
          throw failure;
        }
      }
      throw new IOException(folder + "/" + path + ": bmspack ends whenever it is asked for this");
    } finally {
      PLACES.release();
    }
  }
}
