package game;

import com.badlogic.gdx.files.FileHandle;
import java.awt.Desktop;
import java.awt.image.BufferedImage;
import java.io.File;
import java.io.FileInputStream;
import java.io.FileOutputStream;
import java.io.IOException;
import java.io.InputStream;
import java.io.RandomAccessFile;
import java.lang.reflect.Field;
import java.lang.reflect.Proxy;
import java.nio.ByteBuffer;
import java.nio.channels.FileChannel;
import java.nio.channels.SeekableByteChannel;
import java.nio.file.DirectoryStream;
import java.nio.file.FileVisitOption;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.TreeSet;
import java.util.concurrent.FutureTask;
import java.util.stream.Stream;
import java.util.zip.CRC32;
import javax.imageio.ImageIO;
import org.bytedeco.javacv.FFmpegFrameGrabber;

/** Each way in which a game looks at a song, by name. Bytes are given as their CRC-32. */
final class Calls {
  static final Map<String, Call> READING = new TreeMap<>();
  static final Map<String, Call> OTHERS = new TreeMap<>();

  interface Call {
    Object on(Path path) throws Exception;
  }

  static {
    READING.put("exists", path -> Files.exists(path));
    READING.put("notExists", path -> Files.notExists(path));
    READING.put("isDirectory", path -> Files.isDirectory(path));
    READING.put("isRegularFile", path -> Files.isRegularFile(path));
    READING.put("isReadable", Files::isReadable);
    READING.put("size", path -> Files.isDirectory(path) ? 0 : Files.size(path));
    READING.put("hasDate", path -> Files.getLastModifiedTime(path).toMillis() > 0);
    READING.put("newDirectoryStream", path -> names(Files.newDirectoryStream(path)));
    READING.put("glob", path -> names(Files.newDirectoryStream(path, "*.{bms,txt}")));
    READING.put("list", path -> below(path, Files.list(path)));
    READING.put("walk", path -> below(path, Files.walk(path, FileVisitOption.FOLLOW_LINKS)));
    READING.put("walkFileTree", Benchmark::walk);
    READING.put("readAllBytes", path -> checksum(Files.readAllBytes(path)));
    READING.put("newInputStream", path -> checksum(Files.newInputStream(path)));
    READING.put("newByteChannel", path -> middle(Files.newByteChannel(path)));
    READING.put("FileChannel", path -> middle(FileChannel.open(path)));
    READING.put("File.exists", path -> path.toFile().exists());
    READING.put("File.isFile", path -> path.toFile().isFile());
    READING.put("File.isDirectory", path -> path.toFile().isDirectory());
    READING.put("File.canRead", path -> path.toFile().canRead());
    READING.put("File.length", path -> path.toFile().isFile() ? path.toFile().length() : 0);
    READING.put("File.listFiles", Calls::listFiles);
    READING.put("FileInputStream", path -> checksum(new FileInputStream(path.toString())));
    READING.put(
        "RandomAccessFile", path -> middle(new RandomAccessFile(path.toFile(), "r").getChannel()));
    READING.put("FileHandle", path -> checksum(new FileHandle(path.toFile()).read()));
    READING.put("ImageIO", path -> pixels(ImageIO.read(path.toFile())));
    READING.put("grabber", path -> checksum(new FFmpegFrameGrabber(path.toString()).start()));
    READING.put("Desktop", Calls::openOnDesktop);

    OTHERS.put("date", path -> Files.getLastModifiedTime(path).toMillis());
    OTHERS.put("onThreads", Calls::readOnThreads);
    OTHERS.put("write", path -> Files.write(path, new byte[1]));
    OTHERS.put("FileOutputStream", path -> closed(new FileOutputStream(path.toFile())));
    OTHERS.put("rw", path -> closed(new RandomAccessFile(path.toFile(), "rw")));
    OTHERS.put("createDirectories", path -> Files.createDirectories(path));
    OTHERS.put("delete", Files::deleteIfExists);
  }

  private Calls() {}

  private static Object closed(AutoCloseable opened) throws Exception {
    opened.close();
    return true;
  }

  private static Object names(DirectoryStream<Path> opened) throws IOException {
    List<String> names = new ArrayList<>();
    try (DirectoryStream<Path> stream = opened) {
      stream.forEach(path -> names.add(path.getFileName().toString()));
    }
    names.sort(null);
    return names;
  }

  private static Object below(Path top, Stream<Path> opened) {
    try (Stream<Path> stream = opened) {
      return Arrays.toString(stream.map(path -> top.relativize(path) + "").sorted().toArray());
    }
  }

  private static Object listFiles(Path path) {
    File[] files = path.toFile().listFiles();
    return files == null ? null : below(path, Stream.of(files).map(File::toPath));
  }

  private static long checksum(byte[] bytes) {
    CRC32 checksum = new CRC32();
    checksum.update(bytes);
    return checksum.getValue();
  }

  private static long checksum(InputStream opened) throws IOException {
    CRC32 checksum = new CRC32();
    byte[] piece = new byte[1 << 16];
    try (InputStream in = opened) {
      for (int size = in.read(piece); size >= 0; size = in.read(piece)) {
        checksum.update(piece, 0, size);
      }
    }
    return checksum.getValue();
  }

  private static long middle(SeekableByteChannel opened) throws IOException {
    try (SeekableByteChannel channel = opened) {
      ByteBuffer bytes = ByteBuffer.allocate(64);
      channel.position(channel.size() / 2).read(bytes);
      return checksum(bytes.array());
    }
  }

  private static Object pixels(BufferedImage image) {
    if (image == null) {
      return "no image";
    }
    int width = image.getWidth();
    return Arrays.toString(image.getRGB(0, 0, width, image.getHeight(), null, 0, width));
  }

  private static Object readOnThreads(Path folder) throws Exception {
    TreeSet<Long> checksums = new TreeSet<>();
    List<FutureTask<Long>> reads = new ArrayList<>();
    try (DirectoryStream<Path> files = Files.newDirectoryStream(folder, Files::isRegularFile)) {
      for (Path file : files) {
        reads.add(new FutureTask<>(() -> checksum(Files.newInputStream(file))));
      }
    }
    reads.forEach(read -> new Thread(read).start());
    for (FutureTask<Long> read : reads) {
      checksums.add(read.get());
    }
    return checksums;
  }

  /** Java's own Desktop, with a peer that reads the file as another program would. */
  private static Object openOnDesktop(Path path) throws Exception {
    Class<?> type = Class.forName("sun.misc.Unsafe");
    Field instance = type.getDeclaredField("theUnsafe");
    instance.setAccessible(true);
    Object unsafe = instance.get(null);
    Object desktop = type.getMethod("allocateInstance", Class.class).invoke(unsafe, Desktop.class);
    Field field = Desktop.class.getDeclaredField("peer");
    File[] opened = new File[1];
    Object peer =
        Proxy.newProxyInstance(
            Calls.class.getClassLoader(),
            new Class<?>[] {field.getType()},
            (proxy, method, arguments) -> {
              opened[0] = arguments[0] instanceof File ? (File) arguments[0] : null;
              return true;
            });
    Object offset = type.getMethod("objectFieldOffset", Field.class).invoke(unsafe, field);
    type.getMethod("putObject", Object.class, long.class, Object.class)
        .invoke(unsafe, desktop, offset, peer);
    ((Desktop) desktop).open(path.toFile());
    Path real = opened[0].toPath();
    if (Files.isDirectory(real)) {
      real.getFileSystem().provider().checkAccess(real);
      return "a folder";
    }
    return checksum(real.getFileSystem().provider().newInputStream(real));
  }
}
