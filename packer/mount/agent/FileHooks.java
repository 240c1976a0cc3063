package bmspack.agent;

import java.io.File;
import java.io.FileFilter;
import java.io.FilenameFilter;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;

/** The hooks of {@link File}, each named after its method. {@link Patcher} has the rules. */
public final class FileHooks {
  private FileHooks() {}

  static Entry find(File file) {
    String path = file == null ? "" : file.getPath();
    return path.isEmpty() || path.indexOf('\0') >= 0 ? null : Folder.find(path);
  }

  public static Boolean exists(File file) {
    return find(file) == null ? null : Boolean.TRUE;
  }

  public static Boolean canRead(File file) {
    return exists(file);
  }

  public static Boolean isFile(File file) {
    Entry entry = find(file);
    return entry == null ? null : Boolean.valueOf(entry.isRegularFile());
  }

  public static Boolean isDirectory(File file) {
    Entry entry = find(file);
    return entry == null ? null : Boolean.valueOf(entry.isDirectory());
  }

  public static Long length(File file) {
    Entry entry = find(file);
    return entry == null ? null : Long.valueOf(entry.size());
  }

  public static Long lastModified(File file) {
    Entry entry = find(file);
    return entry == null ? null : Long.valueOf(entry.lastModifiedTime().toMillis());
  }

  public static Boolean mkdir(File file) {
    return find(file) == null ? null : Boolean.FALSE;
  }

  public static void createNewFile(File file) throws IOException {
    Folder.refuseWriting(file.getPath());
  }

  public static Object list(File file) {
    return list(file, null);
  }

  public static Object list(File file, FilenameFilter filter) {
    String[] names = namesIn(file);
    if (names == null || filter == null) {
      return names;
    }
    List<String> accepted = new ArrayList<>();
    for (String name : names) {
      if (filter.accept(file, name)) {
        accepted.add(name);
      }
    }
    return accepted.toArray(new String[0]);
  }

  public static Object listFiles(File file) {
    return filesOf(file, (String[]) list(file), null);
  }

  public static Object listFiles(File file, FilenameFilter filter) {
    return filesOf(file, (String[]) list(file, filter), null);
  }

  public static Object listFiles(File file, FileFilter filter) {
    return filesOf(file, (String[]) list(file), filter);
  }

  private static File[] filesOf(File folder, String[] names, FileFilter filter) {
    if (names == null) {
      return null;
    }
    List<File> accepted = new ArrayList<>();
    for (String name : names) {
      File file = new File(folder, name);
      if (filter == null || filter.accept(file)) {
        accepted.add(file);
      }
    }
    return accepted.toArray(new File[0]);
  }

  private static String[] namesIn(File file) {
    if (file.getPath().isEmpty() || file.getPath().indexOf('\0') >= 0 || !Folder.enter()) {
      return null;
    }
    try {
      Folder folder = Folder.at(file.getPath());
      long changeMs = folder.file.lastModified();
      String[] onDisk = (folder.isPlain() ? file : folder.file).list();
      if (onDisk == null && !folder.isShown()) {
        return null;
      }
      onDisk = onDisk == null ? new String[0] : onDisk;
      List<String> shown = folder.show(onDisk, changeMs);
      return shown == null ? onDisk : shown.toArray(new String[0]);
    } finally {
      Folder.leave(true);
    }
  }
}
