/* Choosing the file that a chart means by a name, and reporting how it was found. */
#ifndef BPKI_RESOLVE_H
#define BPKI_RESOLVE_H

#include "packer/song/charts/candidates.h"

typedef struct file_resolver {
    const song_source *source;
    song_reporter *reporter;
    name_index names;
    candidate_list candidates; /* for the name at hand */
    lookup_table reported;     /* so that the charts of a song do not all report the same name */
    uint8_t *roles;            /* by file: all that charts use it as */
    struct file_trial *trials; /* by file: what it proved to be, if it was decoded */
    bool only_counts;          /* nothing is chosen or noted, while a chart's encoding is being decided */
    bool trusts_names;         /* no file is read to choose among several */
    uint64_t found_count;      /* of the names that had a candidate */
    uint64_t garbled_count;    /* of those whose candidates are garbled */
    bool misses_a_name;        /* one that is not ASCII had none */
    bool misses_a_path;        /* a name that had none leads into another folder */
    bool failed;               /* for lack of memory */
} file_resolver;

/* Warns of names that differ only in case. Close the resolver after a failure too. */
bpk_result bpki_resolver_open(file_resolver *resolver, const song_source *source, song_reporter *reporter,
                              bpk_error *error);
void bpki_resolver_close(file_resolver *resolver);

/* Returns the file's index in the source, or BPK_NO_FILE after adding the name to `missing`. */
bpk_file_id bpki_resolve(file_resolver *resolver, const file_reference *reference, lookup_table *missing);

/* Whether it is an image that decodes. Unless names are trusted, it reads the file to tell. */
bool bpki_may_be_cover(file_resolver *resolver, bpk_file_id file);

#endif
