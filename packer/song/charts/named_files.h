/* The names that a chart gives for its files, whatever lies beside it. */
#ifndef BPKI_NAMED_FILES_H
#define BPKI_NAMED_FILES_H

#include "packer/song/charts/candidates.h"

/* Much text is valid as both Japanese and Korean, and only the files can tell which it is. */
#define READING_COUNT 2u

typedef struct named_files {
    /* Each name once, as a text in NFC and with '/'. The second is empty unless the chart can be read in two ways. */
    byte_buffer readings[READING_COUNT];
} named_files;

/* Fills zeroed lists, which stay empty for a chart that cannot be parsed. Free them after a failure too. */
bpk_result bpki_list_named_files(const song_source *source, const source_file *chart, named_files *named,
                                 bpk_error *error);
void bpki_named_files_free(named_files *named);

/* Whether it is a sound that a chart means by this name, going by the name alone. */
bool bpki_names_a_sound(const char *name);

/* The file that `chart` would first look to for a name that it gives, or BPK_NO_FILE. Lack of memory sticks in the
 * index. */
bpk_file_id bpki_find_named_file(name_index *index, const char *chart, const char *name);

#endif
