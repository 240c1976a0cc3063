/* What a file's name says that it is. Case makes no difference. */
#ifndef BPKI_FILE_KINDS_H
#define BPKI_FILE_KINDS_H

#include "packer/song/os/files.h"

#define NO_CHART "no chart (.bms, .bme, .bml, .pms or .bmson)"
#define OUTSIDE_SONGS "it lies in no song's folder"

/* Lists of extensions, in the order in which a missing file is looked for under them. Each ends with NULL. */
extern const char *const bpki_sound_extensions[], *const bpki_image_extensions[], *const bpki_video_extensions[];

/* macOS writes "._name" beside each file on foreign disks and in archives. */
bool bpki_is_sidecar(const char *path);
bool bpki_is_chart_name(const char *path);
bool bpki_is_pack_name(const char *path);

/* For a file among others. Its name decides, since documents and programs are often zips inside. */
bool bpki_is_archive_name(const char *path);

/* Of a part of a split archive, such as "song.7z.001", "song.z01" or "song.r00". That counts as an archive too. */
bool bpki_is_part_name(const char *path);

static inline bool is_archive(const char *path, os_kind kind) {
    return kind == OS_FILE && bpki_is_archive_name(path);
}

/* Beside the packs: the folder with their earlier versions, and a library's record of its sources. */
#define HISTORY_FOLDER ".bmspack-history"
#define SOURCES_FILE ".bmspack-sources"

/* Whether the path is, or leads through, one of those or a temporary file. Packs are known by their contents. */
bool bpki_is_own_name(const char *path);

/* Whether a name on the path starts with a dot, other than those of the files that macOS leaves everywhere. */
bool bpki_is_hidden_name(const char *path);

#endif
