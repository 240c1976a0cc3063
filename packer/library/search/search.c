#include "packer/library/search/search.h"

#include "packer/pack/options.h"
#include "packer/song/base/text.h"
#include "packer/song/text/name_key.h"

#include <math.h>

#define HEX_DIGITS "0123456789abcdef"
#define BLANKS " \t\r\n"
/* Fewer would be found by chance in a large library. */
#define MIN_HASH_DIGITS 8u

/* Blanks come along when a title or a hash is pasted. */
static void add_term(chart_query *query, char *key) {
    key += strspn(key, BLANKS);
    size_t length = strlen(key);
    while (length > 0 && strchr(BLANKS, key[length - 1])) {
        key[--length] = '\0';
    }
    bool is_hash = (length == MD5_DIGITS || length == SHA256_DIGITS) && strspn(key, HEX_DIGITS) == length;
    if (length > 0) {
        put_text(is_hash ? &query->hashes : &query->words, key);
    }
}

/* "12", "10-12", "10-" or "-3". */
static void read_levels(chart_query *query, const char *level) {
    query->level = level;
    double lowest = -INFINITY, highest = INFINITY;
    const char *rest = !level || *level == '-' ? level : bpki_parse_number(level, &lowest);
    if (rest && *rest == '-') {
        rest = rest[1] ? bpki_parse_number(rest + 1, &highest) : rest + 1;
    } else {
        highest = lowest;
    }
    query->lowest_level = rest && !*rest ? lowest : NAN;
    query->highest_level = highest;
}

static bpk_result open_query(chart_query *query, const bpk_query *given, bpk_error *error) {
    bpk_query copy;
    bpk_result result = COPY_OPTIONS(bpk_query, &copy, given, error);
    if (result != BPK_OK) {
        return result;
    }
    query->mode = copy.mode;
    read_levels(query, copy.level);
    for (size_t i = 0; result == BPK_OK && i < copy.term_count; i++) {
        query->key.size = 0;
        bpki_put_search_key(&query->key, copy.terms[i]);
        put_u8(&query->key, 0);
        if (!query->key.failed) {
            add_term(query, (char *)query->key.data);
        }
        result = query->key.failed || query->hashes.failed || query->words.failed ? FAIL_MEMORY(error) : BPK_OK;
    }
    return result;
}

static void spell_hash(const uint8_t *hash, size_t size, char *digits) {
    for (size_t i = 0; i < size; i++) {
        *digits++ = HEX_DIGITS[hash[i] >> 4];
        *digits++ = HEX_DIGITS[hash[i] & 15];
    }
    *digits = '\0';
}

chart_labels bpki_labels_of(const bpk_chart_summary *chart) {
    chart_labels labels = {.title = chart->title,
                           .subtitle = chart->subtitle,
                           .artist = chart->artist,
                           .subartist = chart->subartist,
                           .genre = chart->genre,
                           .level = chart->level,
                           .mode = chart->mode};
    spell_hash(chart->md5, sizeof chart->md5, labels.md5);
    spell_hash(chart->sha256, sizeof chart->sha256, labels.sha256);
    return labels;
}

static bool has_one_of(const chart_labels *labels, byte_cursor hashes) {
    while (hashes.left > 0) {
        const char *hash = take_text(&hashes);
        if (strcmp(hash, labels->md5) == 0 || strcmp(hash, labels->sha256) == 0) {
            return true;
        }
    }
    return false;
}

static bool starts_a_hash(const chart_labels *labels, const char *word) {
    size_t length = strlen(word);
    return length >= MIN_HASH_DIGITS &&
           (strncmp(labels->md5, word, length) == 0 || strncmp(labels->sha256, word, length) == 0);
}

/* A phrase may run from the title into the subtitle, as games show them, but into nothing else. */
static void make_search_key(byte_buffer *key, const chart_labels *labels) {
    const struct {
        const char *text;
        char ending;
    } parts[] = {{labels->title, ' '},
                 {labels->subtitle, '\n'},
                 {labels->artist, ' '},
                 {labels->subartist, '\n'},
                 {labels->genre, '\0'}};
    key->size = 0;
    for (size_t i = 0; i < COUNT_OF(parts); i++) {
        bpki_put_search_key(key, parts[i].text);
        put_u8(key, (uint8_t)parts[i].ending);
    }
}

/* A level is often written with a mark before its number, such as a star. */
static bool has_level(const chart_query *query, const char *level) {
    double number;
    const char *digits = level + strcspn(level, "0123456789");
    return equals_in_any_case(level, query->level) || (*digits && bpki_parse_number(digits, &number) &&
                                                       number >= query->lowest_level && number <= query->highest_level);
}

bool bpki_query_fits(chart_query *query, const chart_labels *labels) {
    if ((query->mode && labels->mode != query->mode) || (query->level && !has_level(query, labels->level))) {
        return false;
    }
    if (has_one_of(labels, buffer_cursor(&query->hashes))) {
        return true;
    }
    if (query->words.size == 0) {
        return query->hashes.size == 0;
    }
    make_search_key(&query->key, labels);
    bool fits = !query->key.failed;
    for (byte_cursor words = buffer_cursor(&query->words); words.left > 0 && fits;) {
        const char *word = take_text(&words);
        fits = strstr((const char *)query->key.data, word) || starts_a_hash(labels, word);
    }
    return fits;
}

typedef struct summary_scan {
    const library_search *search;
    summary_visitor visit;
    void *user;
} summary_scan;

bpk_result bpki_search_open(library_search *search, const char *library, const bpk_query *query,
                            const bpk_packer_options *options, bpk_error *error) {
    bpk_result result = bpki_take_options(&search->options, options, 0, error);
    if (result != BPK_OK) {
        return result;
    }
    result = open_query(&search->query, query, error);
    return result == BPK_OK ? bpki_list_packs(&search->packs, library, &search->options, error) : result;
}

void bpki_search_close(library_search *search) {
    bpki_buffer_free(&search->query.hashes);
    bpki_buffer_free(&search->query.words);
    bpki_buffer_free(&search->query.key);
    bpki_pack_list_free(&search->packs);
}

static bpk_result visit_pack(void *user, uint32_t number, bpk_error *fault) {
    const summary_scan *scan = user;
    bpk_summary *song;
    bpk_result result = bpk_summary_open_file(pack_at(&scan->search->packs, number), NULL, &song, fault);
    if (result != BPK_OK) {
        return result;
    }
    bool has_memory = scan->visit(scan->user, number, song) && !scan->search->query.key.failed;
    bpk_summary_close(song);
    return has_memory ? BPK_OK : FAIL_MEMORY(fault);
}

bpk_result bpki_search_summaries(library_search *search, summary_visitor visit, void *user, bpk_error *error) {
    summary_scan scan = {search, visit, user};
    return bpki_visit_packs(&search->packs, &search->options, visit_pack, &scan, error);
}

/* ---- Finding charts by their words and hashes. */

typedef struct word_search {
    library_search search;
    bpk_chart_found_fn found;
} word_search;

static bool tell_charts(void *user, uint32_t pack_number, const bpk_summary *song) {
    word_search *job = user;
    for (uint32_t i = 0; i < song->chart_count; i++) {
        const bpk_chart_summary *chart = bpk_summary_chart(song, i);
        chart_labels labels = bpki_labels_of(chart);
        if (bpki_query_fits(&job->search.query, &labels)) {
            job->found(job->search.options.user, pack_at(&job->search.packs, pack_number), chart);
        }
    }
    return true;
}

bpk_result bpk_library_find(const char *library, const bpk_query *query, const bpk_packer_options *options,
                            bpk_chart_found_fn found, bpk_error *error) {
    word_search job = {.found = found};
    bpk_result result = bpki_search_open(&job.search, library, query, options, error);
    if (result == BPK_OK) {
        result = bpki_search_summaries(&job.search, tell_charts, &job, error);
    }
    bpki_search_close(&job.search);
    return result;
}
