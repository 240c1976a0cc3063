/* Holding a library against a difficulty table. */
#include "packer/song/base/table.h"
#include "packer/library/search/search.h"
#include "packer/song/base/text.h"
#include "packer/song/os/paths.h"
#include "packer/song/text/encoding.h"
#include "packer/song/text/json.h"

#include <stdlib.h>

/* ---- Its data file. */

#define MAX_TABLE_SIZE (64u << 20)
#define WANTED_FILE "a table's data file, a JSON array of entries with \"md5\" or \"sha256\""

/* Spreadsheets and scripts leave them anywhere, and JSON allows none in a string. Other line ends stay, for a message.
 */
static void blank_control_characters(byte_buffer *text) {
    bool is_in_string = false, is_escaped = false;
    for (size_t i = 0; i < text->size; i++) {
        uint8_t byte = text->data[i];
        if ((byte < ' ' && (is_in_string || byte != '\n')) || (byte == 0x7F && !is_in_string)) {
            text->data[i] = ' ';
        }
        is_in_string ^= byte == '"' && !is_escaped;
        is_escaped = byte == '\\' && !is_escaped;
    }
}

static bpk_result read_text(const char *path, char **text, bpk_error *error) {
    byte_buffer bytes = {0}, decoded = {0};
    bool is_clean;
    bpk_result result = bpki_read_whole_file(path, MAX_TABLE_SIZE, &bytes, error);
    if (result == BPK_OK) {
        result = bpki_decode_text(&decoded, buffer_cursor(&bytes), "UTF-8", &is_clean, error);
    }
    bpki_buffer_free(&bytes);
    blank_control_characters(&decoded);
    *text = bpki_finish_text(&decoded);
    return result == BPK_OK && !*text ? FAIL_MEMORY(error) : result;
}

static bpk_result refuse_text(const char *path, const char *text, const json_error_t *fault, bpk_error *error) {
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
        if (!json_is_object(entry) && !json_is_null(entry)) {
            return FAIL_IN(error, path, BPK_ERROR_SOURCE, "item %zu is no object, so this is not " WANTED_FILE, i + 1);
        }
        has_a_hash |= json_object_get(entry, "md5") || json_object_get(entry, "sha256");
    }
    if (!json_is_array(root) || (json_array_size(root) > 0 && !has_a_hash)) {
        return FAIL_IN(error, path, BPK_ERROR_SOURCE, "this is not " WANTED_FILE);
    }
    return BPK_OK;
}

/* Gives an array of objects. Of the table's other files, it says which one is wanted. */
static bpk_result read_table_file(const char *path, json_document *table, bpk_error *error) {
    char *text;
    bpk_result result = read_text(path, &text, error);
    if (result != BPK_OK) {
        goto done;
    }
    json_limits limits = {.containers = 250000, .values = 2500000};
    result = bpki_json_open(table, text, JSON_ALLOW_NUL | JSON_DECODE_ANY, limits, error);
    if (result == BPK_ERROR_LIMIT) {
        bpki_error_locate(error, path, 0);
    } else if (result == BPK_OK) {
        result =
            table->root ? require_entries(path, table->root, error) : refuse_text(path, text, &table->status, error);
    }
done:
    free(text);
    return result;
}

/* ---- Which of its entries a library has. */

/* Enough for any number that a person has typed, and too few to turn 0.1 into 0.10000000000000001. */
#define TYPED_DIGITS 15

/* The first chart that has a hash. */
typedef struct hash_holder {
    const char *pack; /* NULL while there is none */
    char *chart;
} hash_holder;

typedef struct table_match {
    library_search search;
    json_document table;
    lookup_table hashes; /* the table's, as digits; each has the number of its holder */
    hash_holder *holders;
} table_match;

static const char *text_of(const json_t *entry, const char *key) {
    const char *text = json_string_value(json_object_get(entry, key));
    return text ? text : "";
}

/* Tables are kept in spreadsheets, where a hash picks up capitals and blanks. Gives "" for what is no hash. */
static void copy_hash(const char *text, size_t digit_count, char *digits) {
    text += strspn(text, " \t\r\n");
    size_t length = strspn(text, "0123456789abcdefABCDEF") == digit_count ? digit_count : 0;
    for (size_t i = 0; i < length; i++) {
        digits[i] = ascii_lower(text[i]);
    }
    digits[length] = '\0';
}

static chart_labels labels_of_entry(const json_t *entry) {
    chart_labels labels = {.title = text_of(entry, "title"),
                           .subtitle = "",
                           .artist = text_of(entry, "artist"),
                           .subartist = "",
                           .genre = ""};
    copy_hash(text_of(entry, "md5"), MD5_DIGITS, labels.md5);
    copy_hash(text_of(entry, "sha256"), SHA256_DIGITS, labels.sha256);
    return labels;
}

static void want_hash(table_match *job, const char *digits) {
    if (*digits) {
        bpki_table_add(&job->hashes, digits, strlen(digits), (uint32_t)job->hashes.count);
    }
}

/* Returns false for lack of memory. */
static bool want_hashes(table_match *job) {
    for (size_t i = 0; i < json_array_size(job->table.root); i++) {
        chart_labels labels = labels_of_entry(json_array_get(job->table.root, i));
        want_hash(job, labels.md5);
        want_hash(job, labels.sha256);
    }
    job->holders = bpki_allocate_zeroed(NULL, job->hashes.count, sizeof *job->holders, NULL);
    return job->holders && !job->hashes.failed;
}

/* NULL if the table does not have the hash. */
static hash_holder *holder_of(const table_match *job, const char *digits) {
    uint32_t number = bpki_table_find(&job->hashes, digits, strlen(digits));
    return number == NOT_IN_TABLE ? NULL : &job->holders[number];
}

static bool note_holder(hash_holder *holder, const char *pack, const char *chart) {
    if (!holder || holder->pack) {
        return true;
    }
    *holder = (hash_holder){pack, bpki_copy_text(chart)};
    return holder->chart != NULL;
}

static bool note_charts(void *user, uint32_t pack_number, const bpk_summary *song) {
    const table_match *job = user;
    const char *pack = pack_at(&job->search.packs, pack_number);
    bool has_memory = true;
    for (uint32_t i = 0; i < song->chart_count && has_memory; i++) {
        const bpk_chart_summary *chart = bpk_summary_chart(song, i);
        chart_labels labels = bpki_labels_of(chart);
        has_memory = note_holder(holder_of(job, labels.md5), pack, chart->name) &&
                     note_holder(holder_of(job, labels.sha256), pack, chart->name);
    }
    return has_memory;
}

static hash_holder find_holder(const table_match *job, const chart_labels *labels) {
    const hash_holder *holder = holder_of(job, labels->sha256);
    if (!holder || !holder->pack) {
        holder = holder_of(job, labels->md5);
    }
    return holder ? *holder : (hash_holder){0};
}

/* Returns malloc's memory, or NULL. */
static char *to_json(const json_t *value, size_t flags) {
    flags |= JSON_ENSURE_ASCII | JSON_REAL_PRECISION(TYPED_DIGITS);
    /* No JSON is empty, so a size of 0 is a failure. */
    size_t size = json_dumpb(value, NULL, 0, flags);
    char *text = size > 0 ? calloc(size + 1, 1) : NULL;
    if (text && json_dumpb(value, text, size, flags) != size) {
        free(text);
        return NULL;
    }
    return text;
}

/* All but the two that the listener adds, without the braces. Returns malloc's memory, or NULL. */
static char *members_of(json_t *entry) {
    json_t *copy = json_copy(entry);
    bool is_whole = copy && json_object_size(copy) == json_object_size(entry);
    json_object_del(copy, "pack");
    json_object_del(copy, "chart");
    char *text = !is_whole ? NULL : json_object_size(copy) > 0 ? to_json(copy, JSON_EMBED) : bpki_copy_text("");
    json_decref(copy);
    return text;
}

static char *level_of(const json_t *entry) {
    const json_t *level = json_object_get(entry, "level");
    return json_is_number(level) ? to_json(level, JSON_ENCODE_ANY) : bpki_copy_text(text_of(entry, "level"));
}

/* A spreadsheet's spare row may have a level or a comment, but nothing to tell a chart by. */
static bool is_blank_row(const json_t *entry) {
    static const char *const keys[] = {"md5", "sha256", "title", "artist", "url", "url_diff"};
    for (size_t i = 0; i < COUNT_OF(keys); i++) {
        const char *text = text_of(entry, keys[i]);
        if (text[strspn(text, " \t\r\n")] || json_is_number(json_object_get(entry, keys[i]))) {
            return false;
        }
    }
    return true;
}

/* Returns false for lack of memory. */
static bool tell_entry(table_match *job, json_t *entry, bpk_table_entry_fn listed) {
    chart_labels labels = labels_of_entry(entry);
    char *level = level_of(entry);
    labels.level = level;
    if (!level || !bpki_query_fits(&job->search.query, &labels)) {
        bool has_memory = level && !job->search.query.key.failed;
        free(level);
        return has_memory;
    }
    char *members = members_of(entry);
    bool has_memory = members != NULL;
    if (has_memory) {
        hash_holder holder = find_holder(job, &labels);
        listed(job->search.options.user, &(bpk_table_entry){.level = level,
                                                            .title = labels.title,
                                                            .artist = labels.artist,
                                                            .md5 = labels.md5,
                                                            .sha256 = labels.sha256,
                                                            .url = text_of(entry, "url"),
                                                            .url_diff = text_of(entry, "url_diff"),
                                                            .json = members,
                                                            .pack = holder.pack,
                                                            .chart = holder.chart});
    }
    free(members);
    free(level);
    return has_memory;
}

static bpk_result match_entries(table_match *job, bpk_table_entry_fn listed, bpk_error *error) {
    if (job->search.query.mode) {
        return FAIL(error, BPK_ERROR_ARGUMENT, "a table's entries have no mode to search by");
    }
    if (!want_hashes(job)) {
        return FAIL_MEMORY(error);
    }
    bpk_result result = bpki_search_summaries(&job->search, note_charts, job, error);
    for (size_t i = 0; result == BPK_OK && i < json_array_size(job->table.root); i++) {
        json_t *entry = json_array_get(job->table.root, i);
        result = is_blank_row(entry) || tell_entry(job, entry, listed) ? BPK_OK : FAIL_MEMORY(error);
    }
    return result;
}

bpk_result bpk_library_match_table(const char *library, const char *table, const bpk_query *query,
                                   const bpk_packer_options *options, bpk_table_entry_fn listed, bpk_error *error) {
    table_match job = {0};
    bpk_result result = read_table_file(table, &job.table, error);
    if (result != BPK_OK) {
        goto done;
    }
    result = bpki_search_open(&job.search, library, query, options, error);
    if (result != BPK_OK) {
        goto done;
    }
    result = match_entries(&job, listed, error);
done:
    for (size_t i = 0; job.holders && i < job.hashes.count; i++) {
        free(job.holders[i].chart);
    }
    free(job.holders);
    bpki_table_free(&job.hashes);
    bpki_json_close(&job.table);
    bpki_search_close(&job.search);
    return result;
}
