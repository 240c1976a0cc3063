/* A song that has been listed, as a pack that reads each file when it is first needed. */
#ifndef BPKI_LAZY_PACK_H
#define BPKI_LAZY_PACK_H

#include "packer/song/source/source.h"
#include "runtime/pack/pack.h"

typedef struct lazy_song {
    /* Both must outlive the pack. The source's files are sorted, and only the pack uses the reporter meanwhile. */
    song_source *source;
    song_reporter *reporter;
    bpk_file_id only_chart; /* the default and the summary's only one; or BPK_NO_FILE */
    bool trusts_names;      /* no file is read to choose among several */
    memory_heap heap;
    void (*close)(void *user); /* follows the pack's closing; may be NULL */
    void *user;
} lazy_song;

/* Compiles the first chart, and fails as planning does if none can be read. */
bpk_result bpki_lazy_pack_open(const lazy_song *song, bpk_pack **pack, bpk_error *error);

/* Replaces the reporter, while no other call is under way. */
void bpki_lazy_pack_report_to(bpk_pack *pack, song_reporter *reporter);

/* As bpk_pack_summary(), but it can fail, and the summary is the caller's to close. With only one chart, it counts
 * only the files that this names. */
bpk_result bpki_lazy_pack_copy_summary(const bpk_pack *pack, bpk_summary **summary, bpk_error *error);

/* Once it has been summarised: whether the file belongs to the song, and does not only lie around its one chart. */
bool bpki_lazy_pack_owns(const bpk_pack *pack, bpk_file_id id);

/* Before any sound or image is read: has each stay in its own codec. */
void bpki_lazy_pack_keep_codecs(bpk_pack *pack);

#endif
