package bmspack.agent;

import java.io.File;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.file.AccessDeniedException;
import java.util.ArrayList;
import java.util.Collection;
import java.util.Collections;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;

/**
 * One spelling of a folder, as it was a moment ago. The disk wins, and what it lacks at or below
 * NAME is asked of the server if NAME.ck is there.
 */
final class Folder {
  private static final long TRUST_NS = 250_000_000;
  private static final int MAX_PATH_LENGTH = 1 << 16;
  private static final boolean IGNORES_CASE =
      Agent.ON_WINDOWS || System.getProperty("os.name").startsWith("Mac");

  /** Set while a thread is in the agent, whose own calls see only the disk. */
  private static final ThreadLocal<Boolean> IS_INSIDE = new ThreadLocal<>();

  private static volatile Moment moment = new Moment();

  /** Absolute, and without "." or "..". */
  final File file;

  private final String spelling;
  private final Folder outer;

  /** The folder that holds the outermost pack, and the path from there; else this one and "". */
  private final String root;

  private final String inner;
  private final boolean isOnDisk;

  /** Its spelling has ".." after a folder that the disk lacks, so the system cannot follow it. */
  private final boolean isDetour;

  private volatile PackNames packs;
  private volatile Map<String, Entry> entries;

  /** All that is known is forgotten at once. */
  private static final class Moment {
    private final long endNs = System.nanoTime() + TRUST_NS;
    private final Map<String, Folder> folders = new ConcurrentHashMap<>();

    /** The last one asked about that has nothing to do with packs. */
    private volatile Folder plain;
  }

  private Folder(String spelling, Folder outer, File file, boolean isDetour) {
    this.spelling = spelling;
    this.outer = outer;
    this.file = file;
    this.isDetour = isDetour;
    boolean isInPack = outer != null && outer.mayShow(file.getName());
    root = isInPack ? outer.root : file.getPath();
    inner = isInPack ? outer.below(file.getName()) : "";
    isOnDisk = !isInPack || (outer.isOnDisk && file.isDirectory());
  }

  // ---- Finding what a path stands for.

  /** Returns whether the thread was outside until now. */
  static boolean enter() {
    boolean wasOutside = IS_INSIDE.get() == null;
    IS_INSIDE.set(true);
    return wasOutside;
  }

  static void leave(boolean isOutermost) {
    if (isOutermost) {
      IS_INSIDE.set(null);
    }
  }

  static void prepare() {
    leave(enter());
    PackNames.NONE.isEmpty();
  }

  static void forgetAll() {
    moment = new Moment();
  }

  private static Moment now() {
    Moment known = moment;
    if (System.nanoTime() - known.endNs > 0) {
      known = new Moment();
      moment = known;
    }
    return known;
  }

  /** What the agent shows at the path, or null if the disk is to answer. */
  static Entry find(String path) {
    int nameStart = path.lastIndexOf(File.separatorChar) + 1;
    Moment now = now();
    Folder plain = now.plain;
    if (plain != null && plain.spelling.length() == nameStart && path.startsWith(plain.spelling)) {
      return null;
    }
    if (!enter()) {
      return null;
    }
    try {
      Folder folder = at(now, path.substring(0, nameStart));
      if (folder.isPlain() && folder.packs().isEmpty()) {
        now.plain = folder;
        return null;
      }
      String name = path.substring(nameStart);
      if (!name.isEmpty() && !name.equals(".") && !name.equals("..")) {
        return folder.entry(name, folder.isDetour);
      }
      Folder named = at(now, path);
      return named.outer == null ? null : named.outer.entry(named.file.getName(), named.isDetour);
    } finally {
      leave(true);
    }
  }

  /** The thread is inside. */
  static Folder at(String spelling) {
    return at(now(), spelling);
  }

  private static Folder at(Moment now, String spelling) {
    Folder folder = now.folders.get(spelling);
    if (folder == null) {
      folder = resolve(now, spelling);
      now.folders.put(spelling, folder);
    }
    return folder;
  }

  private static Folder resolve(Moment now, String spelling) {
    File given = new File(spelling).getAbsoluteFile();
    String above = given.getParent();
    boolean isShare = above != null && above.startsWith("\\\\") && above.indexOf('\\', 2) < 0;
    if (above == null || isShare) {
      return new Folder(spelling, null, given, false);
    }
    Folder outer = at(now, above);
    String name = given.getName();
    if (!name.equals(".") && !name.equals("..")) {
      return new Folder(spelling, outer, new File(outer.file, name), outer.isDetour);
    }
    Folder same = name.equals(".") || outer.outer == null ? outer : outer.up(now);
    boolean isDetour = outer.isDetour || (!outer.isOnDisk && outer.isShown());
    return new Folder(spelling, same.outer, same.file, isDetour);
  }

  /** Except on Windows, ".." after a link leads to the folder above its target. */
  private Folder up(Moment now) {
    try {
      return Agent.ON_WINDOWS || !isOnDisk
          ? outer
          : at(now, new File(file, "..").getCanonicalPath());
    } catch (IOException failure) {
      return outer;
    }
  }

  private PackNames packs() {
    if (packs == null) {
      packs = isOnDisk ? PackNames.of(file) : PackNames.NONE;
    }
    return packs;
  }

  /** Whether the system can list it, and there is no more to it than that. */
  boolean isPlain() {
    return inner.isEmpty() && !isDetour;
  }

  private boolean mayShow(String name) {
    return !inner.isEmpty() || (packs().mayHave(file, name) && !PackNames.isHidden(file.getName()));
  }

  private String below(String name) {
    return inner.isEmpty() ? name : inner + '/' + name;
  }

  /** Whether a pack makes this folder, or adds to it. */
  boolean isShown() {
    Entry entry = inner.isEmpty() ? null : outer.entry(file.getName(), false);
    return entry != null && entry.isDirectory();
  }

  private Entry entry(String name, boolean needsDiskToo) {
    Entry entry = null;
    File onDisk = isOnDisk ? new File(file, name) : null;
    if (mayShow(name) && (onDisk == null || !onDisk.isFile())) {
      // One song is found without trying all the packs beside it.
      Map<String, Entry> known = inner.isEmpty() ? entries : entries();
      entry = known == null ? null : known.get(name);
      // The server also takes other spellings, as a chart would.
      entry = entry != null ? entry : askFor(Server.DESCRIBE, name).get(name);
    }
    if (entry != null && entry.isRegularFile() && onDisk != null && onDisk.exists()) {
      entry = null;
    }
    return entry == null && needsDiskToo && onDisk != null && onDisk.exists()
        ? new Entry(this, onDisk)
        : entry;
  }

  /** Nothing is written over a pack's file, or into a folder that only a pack has. */
  static void refuseWriting(String path) throws AccessDeniedException {
    Entry entry = find(path);
    boolean isRefused = entry != null && entry.isInPack() && entry.isRegularFile();
    if (!isRefused && enter()) {
      try {
        Folder folder = at(path.substring(0, path.lastIndexOf(File.separatorChar) + 1));
        for (; !isRefused && !folder.isOnDisk && !folder.file.exists(); folder = folder.outer) {
          isRefused = folder.isShown();
        }
      } finally {
        leave(true);
      }
    }
    if (isRefused) {
      throw new AccessDeniedException(path, null, "it lies in a pack, which is read-only");
    }
  }

  // ---- Listing. The thread is inside.

  /** Whether a listing is to start with that of `file` on the disk. */
  boolean hasDiskPart() {
    return inner.isEmpty() || file.isDirectory();
  }

  /**
   * Takes the names on the disk, and the folder's date from before they were listed. Gives the
   * names to show, or null if those are the same.
   */
  List<String> show(String[] onDisk, long changeMs) {
    PackNames listed =
        !isOnDisk && onDisk.length == 0 ? PackNames.NONE : PackNames.note(file, changeMs, onDisk);
    if (packs != null && !packs.isSameAs(listed)) {
      entries = null;
    }
    packs = listed;
    boolean hasPacks =
        !inner.isEmpty() || !(listed.isEmpty() || PackNames.isHidden(file.getName()));
    Map<String, Entry> served = hasPacks ? entries() : Collections.<String, Entry>emptyMap();
    List<String> shown = new ArrayList<>(onDisk.length + served.size());
    for (String name : onDisk) {
      boolean isShownPack =
          hasPacks
              && PackNames.isPack(name)
              && served.containsKey(PackNames.stemOf(name))
              && new File(file, name).isFile();
      if (!isShownPack && !PackNames.isHidden(name)) {
        shown.add(name);
      }
    }
    if (served.isEmpty() && shown.size() == onDisk.length && !isDetour) {
      return null;
    }
    addOthers(shown, served.keySet());
    return shown;
  }

  private static void addOthers(List<String> shown, Collection<String> others) {
    if (shown.isEmpty()) {
      shown.addAll(others);
      return;
    }
    Set<String> taken = new HashSet<>();
    for (String name : shown) {
      taken.add(keyOf(name));
    }
    for (String name : others) {
      if (taken.add(keyOf(name))) {
        shown.add(name);
      }
    }
  }

  private static String keyOf(String name) {
    return IGNORES_CASE ? name.toUpperCase(Locale.ROOT) : name;
  }

  // ---- Asking the server.

  boolean ask(byte kind, String name, Server.Receiver receiver) throws IOException {
    String path = name == null ? inner : below(name);
    boolean isPossible = root.length() + path.length() <= MAX_PATH_LENGTH && path.indexOf(0) < 0;
    return isPossible && Servers.ask(kind, root, path, receiver);
  }

  private Map<String, Entry> entries() {
    Map<String, Entry> known = entries;
    if (known == null) {
      known = inner.isEmpty() || isShown() ? askFor(Server.LIST, null) : Collections.emptyMap();
      entries = known;
    }
    return known;
  }

  private Map<String, Entry> askFor(byte kind, String name) {
    Map<String, Entry> found = new LinkedHashMap<>();
    Server.Receiver receiver =
        new Server.Receiver() {
          @Override
          public void restart() {
            found.clear();
          }

          @Override
          public void take(ByteBuffer record) {
            Entry entry = new Entry(Folder.this, name, record);
            found.put(entry.name, entry);
          }
        };
    try {
      ask(kind, name, receiver);
    } catch (IOException failure) {
      // The game would take that for a song that has been deleted.
      throw Agent.stop(
          "Cannot look into the packs: " + failure.getMessage(),
          "Make it readable, connect a newer bmspack, or move it out of the library.");
    }
    return found;
  }
}
