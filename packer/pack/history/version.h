/* An earlier version of a pack: a pack of the files that were dropped then, with the list of all that it held. It lies
 * at .bmspack-history/NAME.ck/NUMBER-TIME.ck. docs/format.md has the list's bytes. */
#ifndef BPKI_VERSION_H
#define BPKI_VERSION_H

#include "chunkspec/base/array.h"
#include "packer/pack/history/contents.h"

/* ---- Where versions lie. */

typedef struct version_file {
    char *path;
    uint32_t number;
    int64_t replaced_at;
    uint64_t size;
} version_file;

typedef struct pack_history {
    char *pack;                   /* what a link leads to, since that is what is replaced */
    char *folder;                 /* of this pack's versions, which need not exist */
    ARRAY(version_file) versions; /* by number */
} pack_history;

/* Close the history after a failure too. */
bpk_result bpki_history_open(pack_history *history, const char *pack, bpk_error *error);
void bpki_history_close(pack_history *history);

/* Makes the history's folder, and lists one more version, whose file the caller writes. */
bpk_result bpki_history_add(pack_history *history, const version_file **added, bpk_error *error);

/* Deletes the history's folders, as far as they are empty. */
void bpki_history_tidy(const pack_history *history);

/* ---- What a version held. */

typedef struct listed_file {
    const char *name, *disk_name, *encoding;
    uint64_t size;
    file_digest key;
    bool is_added;
    bool is_decoded; /* the pack had only its samples or pixels */
} listed_file;

typedef struct version_list {
    bpk_profile profile;
    bpk_layout layout;
    bool has_loudness, has_additions, has_unmarked_additions;
    uint8_t origin[FINGERPRINT_SIZE];
    file_digest chunks_key; /* of a game's chunks, all together; not known if there were none */
    ARRAY(listed_file) files;
} version_list;

/* Appends the list of a pack whose contents have been read. */
void bpki_version_list_encode(const pack_contents *contents, byte_buffer *out);

typedef struct open_version {
    bpk_pack *pack;
    pack_contents contents;
    byte_buffer list_bytes;
    version_list list;
} open_version;

/* A pack that was kept whole has no list, and so stands for itself. Close the version after a failure too. */
bpk_result bpki_version_open(open_version *version, const char *path, const song_reporter *reporter, uint32_t threads,
                             bpk_error *error);
void bpki_version_close(open_version *version);

#endif
