package bmspack.agent;

import java.io.File;
import java.util.HashSet;
import java.util.Locale;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;

/** The packs in one folder of a disk, so that a call on any other path there costs nothing. */
final class PackNames {
  static final PackNames NONE = new PackNames(0, new String[0]);

  private static final String EXTENSION = ".ck";
  private static final int MAX_KNOWN = 50_000;

  /** A disk may date two changes alike that are up to two seconds apart. */
  private static final long UNSURE_MS = 3_000;

  /** Some disks do not date a folder's changes at all. */
  private static final long MAX_AGE_MS = 10_000;

  private static final Map<String, PackNames> KNOWN = new ConcurrentHashMap<>();

  private final long changeMs;
  private final long listedMs = System.currentTimeMillis();

  /** In lower case, as the server has the last word. Null if the folder cannot be listed. */
  private final Set<String> stems;

  private PackNames(long changeMs, String[] names) {
    this.changeMs = changeMs;
    stems = names == null ? null : new HashSet<String>();
    for (int i = 0; names != null && i < names.length; i++) {
      if (isPack(names[i])) {
        stems.add(stemOf(names[i]).toLowerCase(Locale.ROOT));
      }
    }
  }

  static boolean isPack(String name) {
    int start = name.length() - EXTENSION.length();
    return start > 0 && name.regionMatches(true, start, EXTENSION, 0, EXTENSION.length());
  }

  static String stemOf(String pack) {
    return pack.substring(0, pack.length() - EXTENSION.length());
  }

  /** What bmspack keeps for itself beside packs. */
  static boolean isHidden(String name) {
    return name.startsWith(".bmspack-") || name.endsWith(".bmspack-tmp");
  }

  /** True of each path of a pack or a hidden file, and of few others. */
  static boolean mayMatter(String path) {
    char last = path.charAt(path.length() - 1);
    return last == 'k' || last == 'K' || path.contains(".bmspack-");
  }

  static PackNames of(File folder) {
    long changeMs = folder.lastModified();
    PackNames known = KNOWN.get(folder.getPath());
    if (known != null
        && known.changeMs == changeMs
        && Math.abs(known.listedMs - changeMs) > UNSURE_MS
        && Math.abs(System.currentTimeMillis() - known.listedMs) < MAX_AGE_MS) {
      return known;
    }
    String[] names = folder.list();
    return names == null && !folder.isDirectory() ? NONE : note(folder, changeMs, names);
  }

  /** The date is from before the names were listed. */
  static PackNames note(File folder, long changeMs, String[] names) {
    if (KNOWN.size() > MAX_KNOWN) {
      KNOWN.clear();
    }
    PackNames packs = new PackNames(changeMs, names);
    PackNames former = KNOWN.put(folder.getPath(), packs);
    if (former != null && !former.isSameAs(packs)) {
      Folder.forgetAll();
    }
    return packs;
  }

  boolean isEmpty() {
    return stems != null && stems.isEmpty();
  }

  boolean isSameAs(PackNames other) {
    return Objects.equals(stems, other.stems);
  }

  boolean mayHave(File folder, String stem) {
    if (stems == null) {
      return new File(folder, stem + EXTENSION).isFile();
    }
    return !stems.isEmpty() && stems.contains(stem.toLowerCase(Locale.ROOT));
  }
}
