/* From a chart's bytes to its records and its line of the song summary. */
#ifndef BPKI_COMPILE_H
#define BPKI_COMPILE_H

#include "packer/song/charts/candidates.h"
#include "packer/song/charts/parsed_chart.h"
#include "packer/song/charts/resolve.h"

typedef struct compiled_chart {
    byte_buffer parts[PART_COUNT];
    bpk_chart_summary summary;
    byte_buffer texts, density; /* what the summary points to */
    bool wants_outline;         /* set before compiling */
    chart_outline outline;
} compiled_chart;

/* Also gives the chart as it is built with every draw 1. Fails with BPK_ERROR_SOURCE or _LIMIT for a bad chart. Free
 * `compiled` after a failure too. */
bpk_result bpki_compile_chart(file_resolver *resolver, const source_file *file, byte_cursor bytes,
                              compiled_chart *compiled, bpk_chart **chart, bpk_error *error);
void bpki_compiled_chart_free(compiled_chart *compiled);

/* The same for a file that has yet to be read. */
bpk_result bpki_read_and_compile(file_resolver *resolver, const source_file *file, compiled_chart *compiled,
                                 bpk_chart **chart, bpk_error *error);

/* Passes such a failure on, naming the chart, which the compiler's own faults do not. */
bpk_result bpki_blame_chart(const song_source *source, const source_file *file, const bpk_error *fault,
                            bpk_error *error);

/* Compiles the chart in silence and reads no other file, only to see what its names find. It opens the resolver, which
 * is to be closed after a failure too. */
bpk_result bpki_rehearse_chart(file_resolver *resolver, const song_source *source, const source_file *file,
                               uint32_t *missing_count, bpk_error *error);

/* What the builder needs to build the chart again. `file_count` is its source's. */
chart_input bpki_compiled_input(const compiled_chart *compiled, uint32_t file_count, bpk_chart_options draws);

/* ---- The names that a chart gives for its files, whatever lies beside it. */

typedef struct named_files {
    /* Each name once, as a text in NFC and with '/'. Those past the ways to read the chart are empty. */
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
