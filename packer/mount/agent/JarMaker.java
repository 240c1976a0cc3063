package bmspack.build;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.DataInputStream;
import java.io.File;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Paths;
import java.util.Collections;
import java.util.GregorianCalendar;
import java.util.Map;
import java.util.TreeMap;
import java.util.zip.CRC32;
import java.util.zip.ZipEntry;
import java.util.zip.ZipFile;
import java.util.zip.ZipOutputStream;

/** Makes the agent's jar, with ASM under a package name that no game's own copy has. */
public final class JarMaker {
  // They are equally long, so that no length in a class file changes.
  private static final String ASM_PACKAGE = "org/objectweb/asm";
  private static final String OWN_PACKAGE = "bmspack/agent/asm";

  private static final String MANIFEST =
      "Manifest-Version: 1.0\r\n"
          + "Premain-Class: bmspack.agent.Agent\r\n"
          + "Boot-Class-Path: bmspack-agent.jar\r\n"
          + "Can-Retransform-Classes: true\r\n";

  private JarMaker() {}

  /** Takes the jar, the classes, ASM's jar, its licence, and the way to an installed command. */
  public static void main(String[] words) throws IOException {
    Map<String, byte[]> files = new TreeMap<>();
    String manifest = MANIFEST + "Command-Folder: " + words[4] + "\r\n";
    files.put("META-INF/MANIFEST.MF", manifest.getBytes(UTF_8));
    files.put("META-INF/asm-licence.txt", Files.readAllBytes(Paths.get(words[3])));
    for (File file : new File(words[1], "bmspack/agent").listFiles()) {
      files.put("bmspack/agent/" + file.getName(), relocate(Files.readAllBytes(file.toPath())));
    }
    try (ZipFile asm = new ZipFile(words[2])) {
      for (ZipEntry entry : Collections.list(asm.entries())) {
        if (entry.getName().matches(ASM_PACKAGE + "/[^/]+\\.class")) {
          byte[] bytes = new byte[(int) entry.getSize()];
          new DataInputStream(asm.getInputStream(entry)).readFully(bytes);
          files.put(entry.getName().replace(ASM_PACKAGE, OWN_PACKAGE), relocate(bytes));
        }
      }
    }
    try (ZipOutputStream jar = new ZipOutputStream(Files.newOutputStream(Paths.get(words[0])))) {
      for (Map.Entry<String, byte[]> file : files.entrySet()) {
        store(jar, file.getKey(), file.getValue());
      }
    }
  }

  private static byte[] relocate(byte[] bytes) {
    return new String(bytes, ISO_8859_1).replace(ASM_PACKAGE, OWN_PACKAGE).getBytes(ISO_8859_1);
  }

  /** Without compression it loads sooner, and with a fixed date each build is the same. */
  private static void store(ZipOutputStream jar, String name, byte[] bytes) throws IOException {
    CRC32 checksum = new CRC32();
    checksum.update(bytes);
    ZipEntry entry = new ZipEntry(name);
    entry.setMethod(ZipEntry.STORED);
    entry.setSize(bytes.length);
    entry.setCrc(checksum.getValue());
    entry.setTime(new GregorianCalendar(2000, 0, 1).getTimeInMillis());
    jar.putNextEntry(entry);
    jar.write(bytes);
  }
}
