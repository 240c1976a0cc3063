#include "packer/song/source/chart_spelling.h"

#include "chunkspec/format.h"
#include "packer/song/base/path.h"
#include "packer/song/base/table.h"
#include "packer/song/source/song_rules.h"
#include "packer/song/text/encoding.h"
#include "packer/song/text/name_key.h"

#include <stdlib.h>

bpk_result bpki_read_chart_text(const song_source *source, const source_file *file, byte_buffer *text,
                                bpk_error *error) {
    if (!bpki_is_chart_name(file->disk_name) || file->size > MAX_CHART_TEXT) {
        return BPK_OK;
    }
    byte_buffer bytes = {0};
    bpk_error fault;
    bpk_result result = bpki_source_read(source, file, &bytes, &fault);
    if (result == BPK_OK) {
        const char *encoding = *file->encoding ? file->encoding : source->options->encoding;
        bool is_bmson = equals_in_any_case(bpki_extension(file->disk_name), ".bmson"), is_clean;
        result = bpki_decode_text(text, buffer_cursor(&bytes), is_bmson ? NULL : encoding, &is_clean, &fault);
    }
    bpki_buffer_free(&bytes);
    /* Any other failure is met again when the chart is compiled. */
    return result == BPK_ERROR_MEMORY ? FAIL_MEMORY(error) : BPK_OK;
}

/* Names are compared a word at a time, since a chart may give another extension or separator. */
typedef struct chart_words {
    lookup_table as_spelt;
    lookup_table by_key; /* to an offset in `texts`: the first word with that key */
    byte_buffer texts;
    bool failed;
} chart_words;

/* A word is a run of letters and of characters beyond ASCII. Anything else comes one byte at a time. */
static byte_cursor take_word(byte_cursor *text, bool *is_plain) {
    size_t length = 0;
    *is_plain = true;
    for (; length < text->left; length++) {
        uint8_t byte = text->at[length];
        if (byte < 0x80 && ascii_upper((char)byte) == ascii_lower((char)byte)) {
            break;
        }
        *is_plain &= byte < 0x80;
    }
    length += length == 0;
    return cursor_over(take_bytes(text, length), length);
}

/* Returns malloc's memory, or NULL. */
static char *key_of(chart_words *words, byte_cursor word) {
    char *text = bpki_copy_start((const char *)word.at, word.left);
    char *key = text ? bpki_name_cased_key(text) : NULL;
    words->failed |= !key;
    free(text);
    return key;
}

static bool is_spelt(const chart_words *words, byte_cursor word) {
    return bpki_table_find(&words->as_spelt, word.at, word.left) != NOT_IN_TABLE;
}

static void note_words(chart_words *words, byte_cursor text) {
    while (text.left > 0 && words->texts.size < MAX_CHART_TEXT) {
        bool is_plain;
        byte_cursor word = take_word(&text, &is_plain);
        char *key = is_plain || is_spelt(words, word) ? NULL : key_of(words, word);
        if (key) {
            bpki_table_add(&words->as_spelt, word.at, word.left, 0);
            bpki_table_add(&words->by_key, key, strlen(key), (uint32_t)words->texts.size);
            put_bytes(&words->texts, word.at, word.left);
            put_u8(&words->texts, 0);
        }
        free(key);
    }
    words->failed |= words->as_spelt.failed || words->by_key.failed || words->texts.failed;
}

static void respell(chart_words *words, source_file *entry) {
    byte_buffer name = {0};
    for (byte_cursor rest = text_cursor(entry->disk_name); rest.left > 0;) {
        bool is_plain;
        byte_cursor word = take_word(&rest, &is_plain);
        char *key = is_plain || is_spelt(words, word) ? NULL : key_of(words, word);
        uint32_t offset = key ? bpki_table_find(&words->by_key, key, strlen(key)) : NOT_IN_TABLE;
        if (offset != NOT_IN_TABLE && words->texts.data) {
            word = text_cursor((const char *)words->texts.data + offset);
        }
        put_bytes(&name, word.at, word.left);
        free(key);
    }
    char *respelt = bpki_finish_text(&name);
    words->failed |= !respelt;
    if (respelt) {
        free(entry->disk_name);
        entry->disk_name = respelt;
    }
}

/* Marks the files that could come to share a disk name. Returns false for lack of memory. */
static bool mark_lookalikes(const song_source *source, bool *is_lookalike) {
    lookup_table first_claims = {0};
    bool failed = false;
    for (uint32_t i = 0; i < source_count(source) && !failed; i++) {
        char *key = bpki_name_cased_key(source_at(source, i)->disk_name);
        uint32_t first = key ? bpki_table_add(&first_claims, key, strlen(key), i) : i;
        failed = !key || first_claims.failed;
        if (!failed && first != i) {
            is_lookalike[first] = is_lookalike[i] = true;
        }
        free(key);
    }
    bpki_table_free(&first_claims);
    return !failed;
}

bpk_result bpki_spell_entries_as_charts(song_source *source, bpk_error *error) {
    bool *is_lookalike = bpki_allocate_zeroed(NULL, source_count(source), sizeof *is_lookalike, error);
    chart_words words = {.failed = !is_lookalike || !mark_lookalikes(source, is_lookalike)};
    for (uint32_t i = 0; i < source_count(source) && !words.failed; i++) {
        byte_buffer text = {0};
        words.failed = bpki_read_chart_text(source, source_at(source, i), &text, error) != BPK_OK;
        note_words(&words, buffer_cursor(&text));
        bpki_buffer_free(&text);
    }
    for (uint32_t i = 0; i < source_count(source) && !words.failed; i++) {
        if (source_at(source, i)->spool && !is_lookalike[i]) {
            respell(&words, source_at(source, i));
        }
    }
    free(is_lookalike);
    bpki_table_free(&words.as_spelt);
    bpki_table_free(&words.by_key);
    bpki_buffer_free(&words.texts);
    return words.failed ? FAIL_MEMORY(error) : BPK_OK;
}
