package bmspack.agent;

import java.io.File;
import java.io.FileNotFoundException;
import java.io.IOException;
import java.io.InputStream;
import java.nio.file.OpenOption;
import java.nio.file.Path;
import java.nio.file.attribute.FileAttribute;
import java.util.Set;

/** The hooks of the other classes that open files. {@link Patcher} says where each goes. */
public final class OtherHooks {
  private OtherHooks() {}

  public static File openInput(File file) throws FileNotFoundException {
    Entry entry = FileHooks.find(file);
    try {
      return entry == null || entry.isDirectory() ? file : entry.asFile(Scratch.OPENED_AT_ONCE);
    } catch (IOException failure) {
      throw asDeclared(failure);
    }
  }

  public static void openOutput(File file, boolean appends) throws FileNotFoundException {
    try {
      if (file != null) {
        Folder.refuseWriting(file.getPath());
      }
    } catch (IOException failure) {
      throw asDeclared(failure);
    }
  }

  public static File openRandomAccess(File file, String mode) throws FileNotFoundException {
    if ("r".equals(mode)) {
      return openInput(file);
    }
    openOutput(file, false);
    return file;
  }

  private static FileNotFoundException asDeclared(IOException failure) {
    FileNotFoundException declared = new FileNotFoundException(failure.getMessage());
    declared.initCause(failure);
    return declared;
  }

  public static Path openChannel(
      Path path, Set<? extends OpenOption> options, FileAttribute<?>[] attributes)
      throws IOException {
    return FilesHooks.forOpening(path, options);
  }

  /** For a song's folder, the desktop shows the one that its pack lies in. */
  public static File openOnDesktop(File file) throws IOException {
    Entry entry = FileHooks.find(file);
    if (entry == null) {
      return file;
    }
    if (entry.isRegularFile()) {
      return entry.asFile(Scratch.DOCUMENTS);
    }
    boolean isOutermost = Folder.enter();
    try {
      File folder = new File(entry.toString());
      while (!folder.isDirectory() && folder.getParentFile() != null) {
        folder = folder.getParentFile();
      }
      return folder;
    } finally {
      Folder.leave(isOutermost);
    }
  }

  /** Without a copy the path stays, so the grabber fails where its callers expect that. */
  public static String openVideo(String path) {
    Entry entry = path == null ? null : FileHooks.find(new File(path));
    try {
      return entry == null ? path : entry.asFile(Scratch.VIDEOS).getPath();
    } catch (IOException failure) {
      Agent.warn("warning: " + failure.getMessage());
      return path;
    }
  }

  /** Callers of libGDX's FileHandle.read() expect an IOException only from the stream. */
  public static Object readHandle(Object handle) {
    Entry entry;
    try {
      entry = FileHooks.find((File) handle.getClass().getMethod("file").invoke(handle));
    } catch (ReflectiveOperationException otherKindOfHandle) {
      return null;
    }
    try {
      return entry == null || entry.isDirectory() ? null : entry.open();
    } catch (IOException failure) {
      return new InputStream() {
        @Override
        public int read() throws IOException {
          throw failure;
        }
      };
    }
  }
}
