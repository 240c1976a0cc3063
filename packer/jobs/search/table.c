/* Which entries of a difficulty table a library has. */
#include "packer/base/table.h"
#include "packer/base/ascii.h"
#include "packer/base/text.h"
#include "packer/jobs/search/search.h"
#include "packer/jobs/search/table_file.h"

#include <stdlib.h>

/* Enough for any number that a person has typed, and too few to turn 0.1 into 0.10000000000000001. */
#define TYPED_DIGITS 15

/* The first chart that has a hash. */
typedef struct hash_holder {
    const char *pack; /* NULL while there is none */
    char *chart;
} hash_holder;

typedef struct table_match {
    library_search search;
    json_t *entries;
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

static bpk_result want_hashes(table_match *job, bpk_error *error) {
    for (size_t i = 0; i < json_array_size(job->entries); i++) {
        chart_labels labels = labels_of_entry(json_array_get(job->entries, i));
        want_hash(job, labels.md5);
        want_hash(job, labels.sha256);
    }
    job->holders = bpki_allocate_zeroed(NULL, job->hashes.count, sizeof *job->holders, error);
    return job->holders && !job->hashes.failed ? BPK_OK : FAIL_MEMORY(error);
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
    size_t size = json_dumpb(value, NULL, 0, flags);
    char *text = calloc(size + 1, 1);
    if (text) {
        json_dumpb(value, text, size, flags);
    }
    return text;
}

static char *level_of(const json_t *entry) {
    const json_t *level = json_object_get(entry, "level");
    return json_is_number(level) ? to_json(level, JSON_ENCODE_ANY) : bpki_copy_text(text_of(entry, "level"));
}

/* Returns false for lack of memory. */
static bool tell_entry(table_match *job, json_t *entry, bpk_table_entry_fn listed) {
    chart_labels labels = labels_of_entry(entry);
    if (!bpki_query_fits(&job->search.query, &labels)) {
        return !job->search.query.key.failed;
    }
    json_object_del(entry, "pack");
    json_object_del(entry, "chart");
    char *level = level_of(entry), *members = to_json(entry, JSON_EMBED);
    bool has_memory = level && members;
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

static void close_match(table_match *job) {
    for (size_t i = 0; job->holders && i < job->hashes.count; i++) {
        free(job->holders[i].chart);
    }
    free(job->holders);
    bpki_table_free(&job->hashes);
    json_decref(job->entries);
    bpki_search_close(&job->search);
}

bpk_result bpk_library_match_table(const char *library, const char *table, const bpk_query *query,
                                   const bpk_packer_options *options, bpk_table_entry_fn listed, bpk_error *error) {
    table_match job = {0};
    bpk_result result = bpki_read_table_file(table, &job.entries, error);
    if (result == BPK_OK) {
        result = want_hashes(&job, error);
    }
    if (result == BPK_OK) {
        result = bpki_search_open(&job.search, library, query, options, error);
    }
    if (result == BPK_OK) {
        result = bpki_search_summaries(&job.search, note_charts, &job, error);
    }
    for (size_t i = 0; result == BPK_OK && i < json_array_size(job.entries); i++) {
        result = tell_entry(&job, json_array_get(job.entries, i), listed) ? BPK_OK : FAIL_MEMORY(error);
    }
    close_match(&job);
    return result;
}
