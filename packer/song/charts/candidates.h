/* The files that a chart may mean by a name, going by names alone. */
#ifndef BPKI_CANDIDATES_H
#define BPKI_CANDIDATES_H

#include "chunkspec/base/array.h"
#include "packer/song/base/table.h"
#include "packer/song/source/source.h"
#include "packer/song/text/encoding.h"

enum file_role {
    ROLE_SOUND = 1,
    ROLE_VISUAL = 2,
    ROLE_ANY = 4,
    ROLE_SPARE = 8, /* another player may pick it in place of the file that we do */
    ROLE_RIVAL = 16 /* it is one of several that fit a name, so it may have to be read */
};

typedef struct file_reference {
    const char *chart;
    uint32_t line;
    const char *name; /* as the chart wrote it */
    uint8_t role;
    const char *guessed_encoding; /* of the chart; NULL if its encoding is known */
} file_reference;

typedef struct file_candidate {
    bpk_file_id file;
    bool other_case, other_extension;
    bool is_not_beside_chart, is_garbled;
    bool is_only_spare; /* it is in a format that only other players look for */
} file_candidate;

typedef ARRAY(file_candidate) candidate_list;

/* Files by the keys of their names. Those that share a key form a chain, in byte order. */
typedef struct key_index {
    lookup_table first;
    bpk_file_id *next;
} key_index;

typedef struct name_index {
    const song_source *source;
    lookup_table by_name;
    key_index by_key;
    key_index by_ungarbled_key[GARBLING_COUNT]; /* made when first needed */
    bool has_only_ascii;
    bool failed; /* for lack of memory */
} name_index;

void bpki_name_index_open(name_index *index, const song_source *source);
void bpki_name_index_close(name_index *index);

/* Appends each candidate, best first. `name` is the reference's, in NFC and with '/'. */
void bpki_list_candidates(name_index *index, const file_reference *reference, const char *name, candidate_list *found);

#endif
