#include "packer/library/import/add_on.h"

#include "packer/song/base/path.h"
#include "packer/song/charts/compile.h"
#include "packer/song/source/file_kinds.h"
#include "packer/song/text/name_key.h"

#include <stdlib.h>

/* With fewer than one in this many of its sounds to find, the few say too little of which song a chart is for. */
#define MIN_SHARE_TO_FIND 10u

char *bpki_sound_key(const char *name) {
    char *key = bpki_name_key(name);
    if (key && bpki_path_tidy(key) && bpki_has_extension(key, bpki_sound_extensions)) {
        key[stem_length_of(key)] = '\0';
    }
    return key;
}

/* One way to read a chart's names. */
typedef struct chart_reading {
    lookup_table named, lacking; /* the keys of its sounds, and of those that it does not bring along */
    byte_buffer companions;
} chart_reading;

/* Returns false for lack of memory. */
static bool sort_out_names(chart_reading *reading, name_index *bundle, const char *chart, byte_cursor names) {
    while (names.left > 0) {
        const char *name = take_text(&names);
        bpk_file_id companion = bpki_find_named_file(bundle, chart, name);
        if (companion != BPK_NO_FILE) {
            put_bytes(&reading->companions, &companion, sizeof companion);
        }
        if (!bpki_names_a_sound(name)) {
            continue;
        }
        char *key = bpki_sound_key(name);
        if (!key) {
            return false;
        }
        table_add_is_new(&reading->named, key);
        if (companion == BPK_NO_FILE) {
            table_add_is_new(&reading->lacking, key);
        }
        free(key);
    }
    return !bundle->failed && !reading->named.failed && !reading->lacking.failed;
}

static void take_readings(add_on *chart, const chart_reading readings[READING_COUNT]) {
    /* The files that came with it tell which reading is meant. */
    const chart_reading *meant = &readings[readings[1].companions.size > readings[0].companions.size];
    put_buffer(&chart->companions, &meant->companions);
    bool brings_nearly_all = meant->lacking.count * MIN_SHARE_TO_FIND < meant->named.count;
    chart->sound_count = (uint32_t)(brings_nearly_all ? meant->named.count : meant->lacking.count);
    for (size_t i = 0; i < READING_COUNT; i++) {
        bpki_table_list_keys(brings_nearly_all ? &readings[i].named : &readings[i].lacking, &chart->sound_keys);
    }
}

static bool read_names(add_on *chart, name_index *bundle, const char *name, const named_files *named) {
    chart_reading readings[READING_COUNT] = {0};
    bool has_memory = true;
    for (size_t i = 0; i < READING_COUNT && has_memory; i++) {
        has_memory = sort_out_names(&readings[i], bundle, name, buffer_cursor(&named->readings[i]));
    }
    take_readings(chart, readings);
    for (size_t i = 0; i < READING_COUNT; i++) {
        bpki_table_free(&readings[i].named);
        bpki_table_free(&readings[i].lacking);
        bpki_buffer_free(&readings[i].companions);
    }
    return has_memory && !chart->companions.failed && !chart->sound_keys.failed;
}

bpk_result bpki_read_add_on(add_on *chart, name_index *bundle, uint32_t file, bpk_error *error) {
    const source_file *text = source_at(bundle->source, file);
    chart->file = file;
    named_files named = {0};
    bpk_result result = bpki_digest_file(bundle->source, text, NULL, &chart->digest, error);
    if (result == BPK_OK) {
        result = bpki_list_named_files(bundle->source, text, &named, error);
    }
    if (result == BPK_OK && !read_names(chart, bundle, text->name, &named)) {
        result = FAIL_MEMORY(error);
    }
    bpki_named_files_free(&named);
    return result;
}

void bpki_add_on_free(add_on *chart) {
    bpki_buffer_free(&chart->companions);
    bpki_buffer_free(&chart->sound_keys);
}
