#include "packer/jobs/search/table_file.h"

#include "packer/os/paths.h"
#include "packer/text/encoding.h"

#include <stdlib.h>

#define MAX_TABLE_SIZE (64u << 20)
#define WANTED_FILE "a table's data file, a JSON array of entries with \"md5\" or \"sha256\""

static bpk_result read_text(const char *path, char **text, bpk_error *error) {
    byte_buffer bytes = {0}, decoded = {0};
    bool is_clean;
    bpk_result result = bpki_read_whole_file(path, MAX_TABLE_SIZE, &bytes, error);
    if (result == BPK_OK) {
        result = bpki_decode_text(&decoded, buffer_cursor(&bytes), "UTF-8", &is_clean, error);
    }
    bpki_buffer_free(&bytes);
    *text = bpki_finish_text(&decoded);
    return result == BPK_OK && !*text ? FAIL_MEMORY(error) : result;
}

static bpk_result refuse_text(const char *path, const char *text, const json_error_t *fault, bpk_error *error) {
    if (json_error_code(fault) == json_error_out_of_memory) {
        return FAIL_MEMORY(error);
    }
    char first = text[strspn(text, " \t\r\n")];
    if (first == '<') {
        return FAIL_IN(error, path, BPK_ERROR_SOURCE,
                       "this is a web page, not the table's data file: the page's \"bmstable\" meta tag names a header "
                       "file, whose \"data_url\" names the one to download");
    }
    if (!first) {
        return FAIL_IN(error, path, BPK_ERROR_SOURCE, "the file is empty, and not " WANTED_FILE);
    }
    return FAIL_IN(error, path, BPK_ERROR_SOURCE, "it is not valid JSON at line %d: %s", fault->line, fault->text);
}

static bpk_result require_entries(const char *path, const json_t *root, bpk_error *error) {
    /* Some tables wrap their header in an array. */
    const json_t *header = json_is_array(root) ? json_array_get(root, 0) : root;
    const char *data_url = json_string_value(json_object_get(header, "data_url"));
    if (data_url) {
        return FAIL_IN(error, path, BPK_ERROR_SOURCE,
                       "this is the table's header: download the data file that its \"data_url\" names, %s", data_url);
    }
    bool has_a_hash = false;
    for (size_t i = 0; i < json_array_size(root); i++) {
        const json_t *entry = json_array_get(root, i);
        if (!json_is_object(entry)) {
            return FAIL_IN(error, path, BPK_ERROR_SOURCE, "item %zu is no object, so this is not " WANTED_FILE, i + 1);
        }
        has_a_hash |= json_object_get(entry, "md5") || json_object_get(entry, "sha256");
    }
    if (!json_is_array(root) || (json_array_size(root) > 0 && !has_a_hash)) {
        return FAIL_IN(error, path, BPK_ERROR_SOURCE, "this is not " WANTED_FILE);
    }
    return BPK_OK;
}

bpk_result bpki_read_table_file(const char *path, json_t **entries, bpk_error *error) {
    char *text;
    *entries = NULL;
    bpk_result result = read_text(path, &text, error);
    if (result == BPK_OK) {
        json_error_t fault;
        *entries = json_loads(text, JSON_ALLOW_NUL | JSON_DECODE_ANY, &fault);
        result = *entries ? require_entries(path, *entries, error) : refuse_text(path, text, &fault, error);
    }
    free(text);
    return result;
}
