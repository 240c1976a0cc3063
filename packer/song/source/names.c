#include "packer/song/source/names.h"

#include "chunkspec/format.h"
#include "packer/song/base/path.h"
#include "packer/song/base/table.h"
#include "packer/song/source/file_kinds.h"
#include "packer/song/text/encoding.h"
#include "packer/song/text/name_key.h"

#include <stdlib.h>

/* ---- How the charts spell the names, before any is parsed. */

bpk_result bpki_read_chart_text(const song_source *source, const source_file *file, byte_buffer *text,
                                bpk_error *error) {
    if (!bpki_is_chart_name(file->disk_name) || file->size > MAX_CHART_TEXT) {
        return BPK_OK;
    }
    byte_buffer bytes = {0};
    bpk_error fault;
    bpk_result result = bpki_source_read(source, file, &bytes, &fault);
    if (result == BPK_OK) {
        const char *encoding = *file->encoding ? file->encoding : source->settings.encoding;
        bool is_bmson = equals_in_any_case(bpki_extension(file->disk_name), ".bmson"), is_clean;
        result = bpki_decode_text(text, buffer_cursor(&bytes), is_bmson ? NULL : encoding, &is_clean, &fault);
    }
    bpki_buffer_free(&bytes);
    /* Any other failure is met again when the chart is compiled. */
    return result == BPK_ERROR_MEMORY || result == BPK_ERROR_UNSUPPORTED ? FAIL(error, result, "%s", fault.message)
                                                                         : BPK_OK;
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
    return take_part(text, length);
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

/* Most players compare names as they are, so an entry's disk name takes the charts' spelling wherever the two differ
 * only in Unicode form, or in a character that Shift-JIS converters disagree on. All files have their names. */
static bpk_result spell_entries_as_charts(song_source *source, bpk_error *error) {
    bool *is_lookalike = bpki_allocate_zeroed(NULL, source_count(source), sizeof *is_lookalike, error);
    chart_words words = {.failed = !is_lookalike || !mark_lookalikes(source, is_lookalike)};
    for (uint32_t i = 0; i < source_count(source) && !words.failed; i++) {
        byte_buffer text = {0};
        words.failed = bpki_read_chart_text(source, source_at(source, i), &text, error) != BPK_OK;
        note_words(&words, buffer_cursor(&text));
        bpki_buffer_free(&text);
    }
    for (uint32_t i = 0; i < source_count(source) && !words.failed; i++) {
        if (source_at(source, i)->container && !is_lookalike[i]) {
            respell(&words, source_at(source, i));
        }
    }
    free(is_lookalike);
    bpki_table_free(&words.as_spelt);
    bpki_table_free(&words.by_key);
    bpki_buffer_free(&words.texts);
    return words.failed ? FAIL_MEMORY(error) : BPK_OK;
}

/* ---- Decoding them. */

#define NAMES_LOOKED_FOR 64u

/* Up to and with the next separator. A backslash may be the second half of a character, but always ends one. */
static byte_cursor first_component(const char *path) {
    size_t length = strcspn(path, "/\\");
    return cursor_over(path, length + (path[length] != '\0'));
}

/* Lists the path components that are not UTF-8, each as a text. */
static void list_legacy_names(const song_source *source, byte_buffer *names) {
    for (uint32_t i = 0; i < source_count(source); i++) {
        const source_file *file = source_at(source, i);
        for (const char *at = file->name ? "" : file->disk_name; *at;) {
            byte_cursor component = first_component(at);
            if (!bpki_is_utf8(component)) {
                put_bytes(names, at, component.left);
                put_u8(names, 0);
            }
            at += component.left;
        }
    }
}

/* Counts the names that a chart's text holds if they are read in `encoding`. */
static bpk_result count_mentions(byte_cursor text, byte_cursor names, const char *encoding, uint32_t *count,
                                 bpk_error *error) {
    bpk_result result = BPK_OK;
    for (uint32_t i = 0; i < NAMES_LOOKED_FOR && names.left > 0 && result == BPK_OK; i++) {
        const char *name = take_text(&names);
        byte_cursor stem = cursor_over(name, strcspn(name, "./"));
        byte_buffer decoded = {0};
        bool is_clean = false;
        if (!bpki_is_utf8(stem)) {
            result = bpki_decode_text(&decoded, stem, encoding, &is_clean, error);
        }
        if (result == BPK_OK && is_clean && decoded.size > 0 && bpki_find_bytes(text, buffer_cursor(&decoded))) {
            ++*count;
        }
        bpki_buffer_free(&decoded);
    }
    return result;
}

/* Short names often fit Japanese, Korean and Chinese. A chart finds its files only if they are read as it spells them,
 * so the first chart that prefers one reading decides. */
static bpk_result detect_encoding(const song_source *source, byte_cursor names, const char **encoding,
                                  bpk_error *error) {
    bpk_result result = bpki_encoding_detect(names, encoding, error);
    bpk_result chinese = bpki_require_converter("GBK", NULL);
    result = chinese == BPK_ERROR_MEMORY ? FAIL_MEMORY(error) : result;
    uint32_t as_japanese = 0, as_korean = 0, as_chinese = 0;
    for (uint32_t i = 0;
         i < source_count(source) && as_japanese == as_korean && as_chinese <= as_korean && result == BPK_OK; i++) {
        byte_buffer text = {0};
        result = bpki_read_chart_text(source, source_at(source, i), &text, error);
        if (result == BPK_OK && text.size > 0) {
            result = count_mentions(buffer_cursor(&text), names, "CP932", &as_japanese, error);
        }
        if (result == BPK_OK && text.size > 0) {
            result = count_mentions(buffer_cursor(&text), names, "CP949", &as_korean, error);
        }
        if (result == BPK_OK && text.size > 0 && chinese == BPK_OK) {
            result = count_mentions(buffer_cursor(&text), names, "GBK", &as_chinese, error);
        }
        bpki_buffer_free(&text);
    }
    if (as_chinese > as_japanese && as_chinese > as_korean) {
        *encoding = "GBK";
    } else if (as_japanese != as_korean) {
        *encoding = as_japanese > as_korean ? "CP932" : "CP949";
    }
    return result;
}

/* An archive's names unpack decoded, as an archiver would extract them. Takes over `decoded`. */
static void set_entry_disk_name(source_file *entry, char *decoded) {
    bpki_turn_backslashes(decoded);
    /* An entry that leads outside is left out later, for its name. */
    if (bpki_path_tidy(decoded)) {
        free(entry->disk_name);
        entry->disk_name = decoded;
    } else {
        free(decoded);
    }
}

/* Each component is decoded on its own, since a folder may have been renamed and its files not. */
static bpk_result decode_name(source_file *file, bool is_entry, const char *encoding, bpk_error *error) {
    byte_buffer text = {0};
    bpk_result result = BPK_OK;
    for (const char *at = file->disk_name; *at && result == BPK_OK;) {
        byte_cursor component = first_component(at);
        if (bpki_is_utf8(component)) {
            put_bytes(&text, at, component.left);
        } else {
            bool is_clean;
            const char *fitting = bpki_encoding_fits(component, encoding, &text.failed) ? encoding : NULL;
            result = bpki_decode_text(&text, component, fitting, &is_clean, error);
        }
        at += component.left;
    }
    char *decoded = bpki_finish_text(&text);
    if (result == BPK_OK) {
        file->name = decoded ? bpki_name_nfc(decoded) : NULL;
        result = file->name ? BPK_OK : FAIL_MEMORY(error);
    }
    if (result == BPK_OK && is_entry) {
        set_entry_disk_name(file, decoded);
    } else {
        free(decoded);
    }
    return result;
}

static bpk_result name_files(song_source *source, const char *encoding, bpk_error *error) {
    bool has_entries_to_spell = false;
    for (uint32_t i = 0; i < source_count(source); i++) {
        source_file *file = source_at(source, i);
        if (file->name) {
            continue;
        }
        has_entries_to_spell |= file->container && !is_ascii(file->disk_name);
        bool is_entry = file->container || (source->lasting_archive && !file->path);
        bpk_result result = decode_name(file, is_entry, encoding, error);
        if (result != BPK_OK) {
            return result;
        }
    }
    return has_entries_to_spell ? spell_entries_as_charts(source, error) : BPK_OK;
}

bpk_result bpki_decode_names(song_source *source, bpk_error *error) {
    bpki_source_sort(source); /* so that the order of an archive's entries decides nothing */
    byte_buffer names = {0};
    list_legacy_names(source, &names);
    const char *encoding = source->settings.encoding;
    bpk_result result = buffer_result(&names, error);
    if (result == BPK_OK && !encoding && names.size > 0) {
        result = detect_encoding(source, buffer_cursor(&names), &encoding, error);
    }
    bpki_buffer_free(&names);
    result = result == BPK_OK ? name_files(source, encoding, error) : result;
    if (result != BPK_OK) {
        bpki_error_locate(error, source->label, 0);
    }
    return result;
}

/* Gives the file a name like "kick~2.wav". If `keeps_disk_name`, it still unpacks under its own. */
static bool rename_twin(source_file *file, bool keeps_disk_name, uint32_t number, song_reporter *reporter) {
    char *name = bpki_numbered_name(file->name, number);
    if (!name) {
        return false;
    }
    bpki_report(reporter, BPK_FINDING_ODD_FILE, file->name, 0,
                "another file or a folder has this name, so it is packed as %s", name);
    free(file->name);
    file->name = name;
    if (!keeps_disk_name) {
        free(file->disk_name);
        file->disk_name = bpki_copy_text(name);
    }
    return file->disk_name != NULL;
}

static void list_folders(const song_source *source, lookup_table *folders) {
    for (uint32_t i = 0; i < source_count(source); i++) {
        bpki_table_add_folders(folders, source_at(source, i)->name, i);
    }
}

/* On a disk, twins had names of their own. In an archive they have if they differ in Unicode form, and come once. */
static bool can_keep_disk_name(const source_file *file, const source_file *first, lookup_table *kept_by_entries) {
    if (strcmp(file->disk_name, first->disk_name) == 0) {
        return false;
    }
    return file->path || (file->container && table_add_is_new(kept_by_entries, file->disk_name));
}

bpk_result bpki_make_names_unique(song_source *source, song_reporter *reporter, bpk_error *error) {
    lookup_table folders = {0}, kept_by_entries = {0};
    list_folders(source, &folders);
    bool failed = folders.failed;
    for (bool renamed = true; renamed && !failed;) {
        bpki_source_sort(source);
        renamed = false;
        for (uint32_t first = 0, i = 0; i < source_count(source) && !failed; i++) {
            source_file *file = source_at(source, i);
            first = strcmp(source_at(source, first)->name, file->name) == 0 ? first : i;
            bool is_folder = bpki_table_find(&folders, file->name, strlen(file->name)) != NOT_IN_TABLE;
            if (first != i || is_folder) {
                bool keeps_disk_name = can_keep_disk_name(file, source_at(source, first), &kept_by_entries);
                failed = !rename_twin(file, keeps_disk_name, i - first + 1 + is_folder, reporter);
                renamed = true;
            }
        }
    }
    failed |= kept_by_entries.failed;
    bpki_table_free(&folders);
    bpki_table_free(&kept_by_entries);
    return failed ? FAIL_MEMORY(error) : BPK_OK;
}
