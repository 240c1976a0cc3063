/* Finding the file that a chart means by a name. */
#ifndef BPKI_RESOLVE_H
#define BPKI_RESOLVE_H

#include "packer/base/table.h"
#include "packer/source/source.h"

enum file_role { ROLE_SOUND = 1, ROLE_VISUAL = 2, ROLE_ANY = 4 };

typedef struct file_resolver {
    const song_source *source;
    song_reporter *reporter;
    lookup_table by_name, by_key;
    lookup_table reported; /* so that the charts of a song do not all report the same name */
    uint8_t *roles;        /* by file: all that charts use it as */
    bool failed;           /* for lack of memory */
} file_resolver;

/* Warns of names that differ only in case. */
bpk_result bpki_resolver_open(file_resolver *resolver, const song_source *source, song_reporter *reporter,
                              bpk_error *error);
void bpki_resolver_close(file_resolver *resolver);

typedef struct file_reference {
    const char *chart;
    uint32_t line;
    const char *name; /* as the chart wrote it */
    uint8_t role;
} file_reference;

/* Returns the file's index in the source, or BPK_NO_FILE after adding the name to `missing`. */
bpk_file_id bpki_resolve(file_resolver *resolver, const file_reference *reference, lookup_table *missing);

#endif
