package bmspack.agent;

import java.io.File;
import java.io.IOException;
import java.nio.file.CopyOption;
import java.nio.file.DirectoryIteratorException;
import java.nio.file.DirectoryStream;
import java.nio.file.FileAlreadyExistsException;
import java.nio.file.FileSystem;
import java.nio.file.FileSystems;
import java.nio.file.Files;
import java.nio.file.InvalidPathException;
import java.nio.file.LinkOption;
import java.nio.file.NotDirectoryException;
import java.nio.file.OpenOption;
import java.nio.file.Path;
import java.nio.file.PathMatcher;
import java.nio.file.StandardOpenOption;
import java.nio.file.attribute.BasicFileAttributes;
import java.nio.file.attribute.FileAttribute;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.Iterator;
import java.util.List;
import java.util.Map;
import java.util.Set;

/** The hooks of {@link Files}, each named after its method. {@link Patcher} has the rules. */
public final class FilesHooks {
  private static final FileSystem DISK = FileSystems.getDefault();
  private static final Filter ALL = new Filter(null);

  private FilesHooks() {}

  static Entry find(Path path) {
    return path.getFileSystem() == DISK ? Folder.find(path.toString()) : null;
  }

  private static void refuseWriting(Path path) throws IOException {
    if (path.getFileSystem() == DISK) {
      Folder.refuseWriting(path.toString());
    }
  }

  /** The path to open in place of one that may lie in a pack. */
  static Path forOpening(Path path, Set<? extends OpenOption> options) throws IOException {
    if (options.contains(StandardOpenOption.WRITE)
        || options.contains(StandardOpenOption.APPEND)
        || options.contains(StandardOpenOption.DELETE_ON_CLOSE)) {
      refuseWriting(path);
      return path;
    }
    return forReading(path);
  }

  private static Path forReading(Path path) throws IOException {
    Entry entry = find(path);
    return entry == null || entry.isDirectory()
        ? path
        : entry.asFile(Scratch.OPENED_AT_ONCE).toPath();
  }

  public static Boolean exists(Path path, LinkOption[] options) {
    return find(path) == null ? null : Boolean.TRUE;
  }

  public static Boolean notExists(Path path, LinkOption[] options) {
    return find(path) == null ? null : Boolean.FALSE;
  }

  public static Boolean isReadable(Path path) {
    return exists(path, null);
  }

  public static Boolean isHidden(Path path) {
    return Agent.ON_WINDOWS ? notExists(path, null) : null;
  }

  public static Boolean isDirectory(Path path, LinkOption[] options) {
    Entry entry = find(path);
    return entry == null ? null : Boolean.valueOf(entry.isDirectory());
  }

  public static Boolean isRegularFile(Path path, LinkOption[] options) {
    Entry entry = find(path);
    return entry == null ? null : Boolean.valueOf(entry.isRegularFile());
  }

  public static Object readAttributes(Path path, Class<?> type, LinkOption[] options) {
    return type == BasicFileAttributes.class ? find(path) : null;
  }

  public static Object readAllBytes(Path path) throws IOException {
    Entry entry = find(path);
    return entry == null ? null : entry.readAll();
  }

  public static Object newInputStream(Path path, OpenOption[] options) throws IOException {
    Entry entry = find(path);
    return entry == null ? null : entry.open();
  }

  public static Path newByteChannel(
      Path path, Set<? extends OpenOption> options, FileAttribute<?>[] attributes)
      throws IOException {
    return forOpening(path, options);
  }

  public static Path copy(Path from, Path to, CopyOption[] options) throws IOException {
    refuseWriting(to);
    return forReading(from);
  }

  public static void move(Path from, Path to, CopyOption[] options) throws IOException {
    refuseWriting(from);
    refuseWriting(to);
  }

  public static void newOutputStream(Path path, OpenOption[] options) throws IOException {
    refuseWriting(path);
  }

  public static void delete(Path path) throws IOException {
    refuseWriting(path);
  }

  public static void deleteIfExists(Path path) throws IOException {
    refuseWriting(path);
  }

  public static void createDirectory(Path path, FileAttribute<?>[] attributes) throws IOException {
    if (find(path) != null) {
      throw new FileAlreadyExistsException(path.toString());
    }
    refuseWriting(path);
  }

  public static Object createDirectories(Path path, FileAttribute<?>[] attributes)
      throws IOException {
    if (Boolean.TRUE.equals(isDirectory(path, null))) {
      return path;
    }
    refuseWriting(path);
    return null;
  }

  public static Object newDirectoryStream(Path path) throws IOException {
    return newDirectoryStream(path, ALL);
  }

  public static Object newDirectoryStream(Path path, String glob) throws IOException {
    return newDirectoryStream(path, new Filter(DISK.getPathMatcher("glob:" + glob)));
  }

  public static Object newDirectoryStream(Path path, DirectoryStream.Filter<? super Path> filter)
      throws IOException {
    if (path.getFileSystem() != DISK || !Folder.enter()) {
      return null;
    }
    List<Path> all;
    try {
      all = list(path);
    } finally {
      Folder.leave(true);
    }
    if (all == null) {
      if (find(path) != null) {
        throw new NotDirectoryException(path.toString());
      }
      return null;
    }
    if (filter == ALL) {
      return new Listing(all);
    }
    List<Path> accepted = new ArrayList<>(all.size());
    for (Path each : all) {
      if (filter.accept(each)) {
        accepted.add(each);
      }
    }
    return new Listing(accepted);
  }

  /** Gives null if there is no such folder. */
  private static List<Path> list(Path path) throws IOException {
    Folder folder = Folder.at(path.toString());
    if (!folder.hasDiskPart() && !folder.isShown()) {
      return null;
    }
    long changeMs = 0;
    List<Path> onDisk = new ArrayList<>();
    if (folder.hasDiskPart()) {
      changeMs = folder.file.lastModified();
      Path real = folder.isPlain() ? path : folder.file.toPath();
      try (DirectoryStream<Path> stream = DISK.provider().newDirectoryStream(real, ALL)) {
        for (Path each : stream) {
          onDisk.add(real == path ? each : path.resolve(each.getFileName()));
        }
      } catch (DirectoryIteratorException failure) {
        throw failure.getCause();
      }
    }
    // Nearly every folder that is no song's has nothing to add or to hide.
    boolean isOrdinary = folder.isPlain();
    for (int i = 0; isOrdinary && i < onDisk.size(); i++) {
      isOrdinary = !PackNames.mayMatter(onDisk.get(i).toString());
    }
    String[] names = new String[isOrdinary ? 0 : onDisk.size()];
    for (int i = 0; i < names.length; i++) {
      String text = onDisk.get(i).toString();
      names[i] = text.substring(text.lastIndexOf(File.separatorChar) + 1);
    }
    List<String> shown = folder.show(names, changeMs);
    return shown == null ? onDisk : resolve(path, shown, names, onDisk);
  }

  /** A path from the disk stays itself, since its name may not survive being made text. */
  private static List<Path> resolve(
      Path folder, List<String> shown, String[] names, List<Path> onDisk) {
    Map<String, Path> known = new HashMap<>();
    for (int i = 0; i < names.length; i++) {
      known.put(names[i], onDisk.get(i));
    }
    List<Path> paths = new ArrayList<>(shown.size());
    for (String name : shown) {
      try {
        Path path = names.length == 0 ? null : known.get(name);
        paths.add(path != null ? path : folder.resolve(name));
      } catch (InvalidPathException failure) {
        Agent.warn("warning: " + folder + ": Java cannot name " + name + "; set a UTF-8 locale");
      }
    }
    return paths;
  }

  private static final class Filter implements DirectoryStream.Filter<Path> {
    private final PathMatcher matcher;

    Filter(PathMatcher matcher) {
      this.matcher = matcher;
    }

    @Override
    public boolean accept(Path path) {
      return matcher == null || matcher.matches(path.getFileName());
    }
  }

  private static final class Listing implements DirectoryStream<Path> {
    private final List<Path> paths;

    Listing(List<Path> paths) {
      this.paths = paths;
    }

    @Override
    public Iterator<Path> iterator() {
      return paths.iterator();
    }

    @Override
    public void close() {}
  }
}
