package bmspack.agent;

import java.io.ByteArrayInputStream;
import java.io.File;
import java.io.FileOutputStream;
import java.io.IOException;
import java.io.InputStream;
import java.nio.ByteBuffer;
import java.nio.file.FileSystemException;
import java.nio.file.Files;
import java.nio.file.NoSuchFileException;
import java.nio.file.attribute.BasicFileAttributes;
import java.nio.file.attribute.FileTime;

/** A file or folder that the agent answers for. */
final class Entry implements BasicFileAttributes {
  /** A stream of anything larger comes from a scratch copy. */
  private static final long MAX_SIZE_IN_MEMORY = 32 << 20;

  private static final long MAX_ARRAY_SIZE = Integer.MAX_VALUE - 8;

  final Folder folder;
  final String name;
  private final boolean isFolder;
  private final long size;
  private final long changeMs;

  /** The real one, if its path only leads through a pack, as "song/../x" does; else null. */
  private final File onDisk;

  /** Reads a record of the protocol, and leaves its name in the buffer. */
  Entry(Folder folder, String name, ByteBuffer record) {
    this.folder = folder;
    isFolder = record.get() != 0;
    size = record.getLong();
    changeMs = record.getLong();
    this.name = name != null ? name : Server.textOf(record);
    onDisk = null;
  }

  Entry(Folder folder, File onDisk) {
    this.folder = folder;
    this.onDisk = onDisk;
    name = onDisk.getName();
    isFolder = onDisk.isDirectory();
    size = onDisk.length();
    changeMs = onDisk.lastModified();
  }

  byte[] readAll() throws IOException {
    if (onDisk != null) {
      return Files.readAllBytes(onDisk.toPath());
    }
    Bytes bytes = new Bytes();
    read(bytes);
    return bytes.all.array();
  }

  InputStream open() throws IOException {
    if (size > MAX_SIZE_IN_MEMORY) {
      return Files.newInputStream(asFile(Scratch.OPENED_AT_ONCE).toPath());
    }
    return new ByteArrayInputStream(readAll());
  }

  /** A real file with the same bytes. */
  File asFile(Scratch scratch) throws IOException {
    return onDisk != null ? onDisk : scratch.copyOf(this);
  }

  void copyTo(File file) throws IOException {
    try (FileOutputStream out = new FileOutputStream(file)) {
      read(new Copy(out));
    }
  }

  boolean isInPack() {
    return onDisk == null;
  }

  private void read(Server.Receiver receiver) throws IOException {
    if (isFolder) {
      throw new FileSystemException(toString(), null, "Is a directory");
    }
    boolean isOutermost = Folder.enter();
    try {
      if (!folder.ask(Server.READ, name, receiver)) {
        throw new NoSuchFileException(toString());
      }
    } finally {
      Folder.leave(isOutermost);
    }
  }

  @Override
  public FileTime lastModifiedTime() {
    return FileTime.fromMillis(changeMs);
  }

  @Override
  public FileTime lastAccessTime() {
    return lastModifiedTime();
  }

  @Override
  public FileTime creationTime() {
    return lastModifiedTime();
  }

  @Override
  public boolean isRegularFile() {
    return !isFolder;
  }

  @Override
  public boolean isDirectory() {
    return isFolder;
  }

  @Override
  public boolean isSymbolicLink() {
    return false;
  }

  @Override
  public boolean isOther() {
    return false;
  }

  @Override
  public long size() {
    return size;
  }

  @Override
  public Object fileKey() {
    return toString();
  }

  @Override
  public String toString() {
    return new File(folder.file, name).getPath();
  }

  /** Goes by the size in the answer, since the pack may have changed since it was listed. */
  private final class Bytes implements Server.Receiver {
    private ByteBuffer all;

    @Override
    public void restart() {
      all = null;
    }

    @Override
    public void take(ByteBuffer data) throws IOException {
      if (all != null) {
        all.put(data);
        return;
      }
      long total = new Entry(folder, name, data).size;
      if (total > MAX_ARRAY_SIZE) {
        throw new FileSystemException(Entry.this.toString(), null, "too large for an array");
      }
      all = ByteBuffer.allocate((int) total);
    }
  }

  private static final class Copy implements Server.Receiver {
    private final FileOutputStream out;
    private boolean hasRecord;

    Copy(FileOutputStream out) {
      this.out = out;
    }

    @Override
    public void restart() throws IOException {
      if (hasRecord) {
        out.getChannel().truncate(0);
      }
      hasRecord = false;
    }

    @Override
    public void take(ByteBuffer data) throws IOException {
      if (hasRecord) {
        out.write(data.array(), 0, data.limit());
      }
      hasRecord = true;
    }
  }
}
