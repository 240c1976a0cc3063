package bmspack.agent;

import java.io.File;
import java.io.IOException;
import java.io.RandomAccessFile;
import java.nio.file.Files;
import java.nio.file.LinkOption;
import java.nio.file.Path;
import java.nio.file.attribute.PosixFilePermissions;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.Iterator;
import java.util.concurrent.ThreadLocalRandom;

/**
 * Real copies of packed files, for what only opens those. They lie in one private folder of the
 * temporary one, which goes when the game ends, or after a crash when the next game makes its own.
 */
final class Scratch {
  /** Each is open before the next few are made, and may be deleted from then on. */
  static final Scratch OPENED_AT_ONCE = new Scratch(128, 64L << 20, false);

  /** A grabber opens its file later, and again for each replay. */
  static final Scratch VIDEOS = new Scratch(256, 512L << 20, false);

  static final Scratch DOCUMENTS = new Scratch(16, 64L << 20, true);

  private static final String PREFIX = "bmspack-agent-";
  private static final String LOCK_NAME = "lock";
  private static final int MAX_KEPT_NAME_LENGTH = 64;

  /** However large they are, since another thread may be about to open one. */
  private static final int ALWAYS_KEPT = 2;

  private static File home;
  private static RandomAccessFile lock;
  private static long copyCount;

  private final int maxCount;
  private final long maxSize;
  private final boolean keepsNames;

  /** The one that was used last is at the end. */
  private final Deque<Copy> copies = new ArrayDeque<>();

  private long size;

  private static final class Copy {
    private final String original;
    private final File file;
    private final long size;

    Copy(String original, File file, long size) {
      this.original = original;
      this.file = file;
      this.size = size;
    }
  }

  private Scratch(int maxCount, long maxSize, boolean keepsNames) {
    this.maxCount = maxCount;
    this.maxSize = maxSize;
    this.keepsNames = keepsNames;
  }

  File copyOf(Entry entry) throws IOException {
    boolean isOutermost = Folder.enter();
    try {
      String original = entry + "\0" + entry.size() + "\0" + entry.lastModifiedTime().toMillis();
      File file = reuse(original);
      if (file == null) {
        file = newFile(entry.name);
        fill(file, entry);
        keep(new Copy(original, file, entry.size()));
      }
      return file;
    } finally {
      Folder.leave(isOutermost);
    }
  }

  private static void fill(File file, Entry entry) throws IOException {
    try {
      entry.copyTo(file);
    } catch (IOException failure) {
      file.delete();
      throw failure;
    }
  }

  private synchronized File reuse(String original) {
    for (Copy copy : copies) {
      if (copy.original.equals(original) && copy.file.isFile()) {
        copies.remove(copy);
        copies.addLast(copy);
        return copy.file;
      }
    }
    return null;
  }

  private synchronized void keep(Copy added) {
    copies.addLast(added);
    size += added.size;
    Iterator<Copy> oldest = copies.iterator();
    for (int spare = copies.size() - ALWAYS_KEPT; spare > 0; spare--) {
      if (size <= maxSize && copies.size() <= maxCount) {
        return;
      }
      Copy copy = oldest.next();
      // Windows does not delete an open file, so that is tried again the next time.
      if (copy.file.delete() || !copy.file.exists()) {
        oldest.remove();
        size -= copy.size;
      }
    }
  }

  /** Native code may not open a name outside ASCII, but does go by the extension. */
  private File newFile(String name) throws IOException {
    String extension = name.substring(Math.max(name.lastIndexOf('.'), 0));
    String ending = extension.matches("\\.\\w{1,8}") ? extension : "";
    if (keepsNames && name.length() <= MAX_KEPT_NAME_LENGTH) {
      ending = " " + name;
    }
    synchronized (Scratch.class) {
      if (home == null || !home.isDirectory()) {
        makeHome();
      }
      copyCount++;
      return new File(home, copyCount + ending);
    }
  }

  private static void makeHome() throws IOException {
    // Files.createTempDirectory() crashes Java 21 under Wine.
    String name = PREFIX + Long.toHexString(ThreadLocalRandom.current().nextLong());
    File made = new File(System.getProperty("java.io.tmpdir"), name).getAbsoluteFile();
    if (Agent.ON_WINDOWS) {
      Files.createDirectory(made.toPath());
    } else {
      Files.createDirectory(
          made.toPath(),
          PosixFilePermissions.asFileAttribute(PosixFilePermissions.fromString("rwx------")));
    }
    if (home == null) {
      Runtime.getRuntime().addShutdownHook(new Thread(Scratch::deleteAll));
    }
    home = made;
    lock = new RandomAccessFile(new File(home, LOCK_NAME), "rw");
    lock.getChannel().tryLock();
    lock.write(0);
    for (File other : listOf(home.getParentFile())) {
      if (other.getName().matches(PREFIX + "\\p{XDigit}+") && isAbandoned(other)) {
        delete(other);
      }
    }
  }

  /** A game locks the file in its folder before it writes a byte to it, and until it ends. */
  private static boolean isAbandoned(File folder) {
    Path path = folder.toPath();
    File mark = new File(folder, LOCK_NAME);
    try {
      if (folder.equals(home)
          || !Files.isDirectory(path, LinkOption.NOFOLLOW_LINKS)
          || !(Agent.ON_WINDOWS || Files.getOwner(path).equals(Files.getOwner(home.toPath())))
          || mark.length() == 0) {
        return false;
      }
      try (RandomAccessFile opened = new RandomAccessFile(mark, "rw")) {
        return opened.getChannel().tryLock() != null;
      }
    } catch (IOException failure) {
      return false;
    }
  }

  static synchronized void deleteAll() {
    if (lock == null) {
      return;
    }
    Folder.enter();
    try {
      lock.close();
    } catch (IOException failure) {
      Agent.warn("warning: " + home + ": " + failure.getMessage());
    }
    delete(home);
  }

  /** The lock file stays as long as a copy does, so that the next game finishes the job. */
  private static void delete(File folder) {
    boolean isEmptied = true;
    for (File file : listOf(folder)) {
      isEmptied &= file.getName().equals(LOCK_NAME) || file.delete();
    }
    if (isEmptied && new File(folder, LOCK_NAME).delete()) {
      folder.delete();
    }
  }

  private static File[] listOf(File folder) {
    File[] files = folder.listFiles();
    return files == null ? new File[0] : files;
  }
}
