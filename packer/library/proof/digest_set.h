/* What a library's packs can give back: the digest of each file's restored bytes, with its pack and its name there. */
#ifndef BPKI_DIGEST_SET_H
#define BPKI_DIGEST_SET_H

#include "packer/build/fingerprint.h"
#include "packer/library/pack_list.h"

/* Zeroed, it is empty. */
typedef struct digest_set {
    ARRAY(struct held_file) files; /* sorted */
    byte_buffer folders;           /* as texts, the keys of those that the files lie in */
} digest_set;

/* Fills an empty set. A damaged pack is reported, and counted as a fault of the list. Progress counts the packs, and
 * `count_after` more. */
bpk_result bpki_restore_digests(digest_set *set, pack_list *packs, size_t count_after,
                                const bpk_packer_options *options, bpk_error *error);
void bpki_digest_set_free(digest_set *set);

/* A pack's file. What an instant pack gives for a sound or an image is like nothing but the same in another. */
bpk_result bpki_digest_packed_file(const bpk_pack *pack, bpk_file_id file, file_digest *digest, bpk_error *error);

bool bpki_has_digest(const digest_set *set, const file_digest *digest);

typedef struct sought_file {
    file_digest digest;
    const char *name;
    bool needs_name; /* a chart finds it by that */
    bool is_held;
} sought_file;

/* Says of each of a song's files whether the one pack that has the most of them holds it. The song may lie in a folder
 * of that pack. Returns false for lack of memory. */
bool bpki_seek_song(const digest_set *set, sought_file *files, size_t count);

#endif
