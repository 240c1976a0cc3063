#include "packer/song/source/names.h"

#include "packer/song/base/path.h"
#include "packer/song/base/table.h"
#include "packer/song/source/chart_spelling.h"
#include "packer/song/text/encoding.h"
#include "packer/song/text/name_key.h"

#include <stdlib.h>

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

/* Short names often fit both Japanese and Korean. A chart finds its files only if they are read as it spells them, so
 * the first chart that prefers one reading decides. */
static bpk_result detect_encoding(const song_source *source, byte_cursor names, const char **encoding,
                                  bpk_error *error) {
    bpk_result result = bpki_encoding_detect(names, encoding, error);
    uint32_t as_japanese = 0, as_korean = 0;
    for (uint32_t i = 0; i < source_count(source) && as_japanese == as_korean && result == BPK_OK; i++) {
        byte_buffer text = {0};
        result = bpki_read_chart_text(source, source_at(source, i), &text, error);
        if (result == BPK_OK && text.size > 0) {
            result = count_mentions(buffer_cursor(&text), names, "CP932", &as_japanese, error);
        }
        if (result == BPK_OK && text.size > 0) {
            result = count_mentions(buffer_cursor(&text), names, "CP949", &as_korean, error);
        }
        bpki_buffer_free(&text);
    }
    if (as_japanese != as_korean) {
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
            const char *fitting = bpki_encoding_fits(component, encoding) ? encoding : NULL;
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

bpk_result bpki_decode_names(song_source *source, bpk_error *error) {
    bpki_source_sort(source); /* so that the order of an archive's entries decides nothing */
    byte_buffer names = {0};
    list_legacy_names(source, &names);
    const char *encoding = source->options->encoding;
    bpk_result result = buffer_result(&names, error);
    if (result == BPK_OK && !encoding && names.size > 0) {
        result = detect_encoding(source, buffer_cursor(&names), &encoding, error);
    }
    bpki_buffer_free(&names);
    bool has_entries_to_spell = false;
    for (uint32_t i = 0; i < source_count(source) && result == BPK_OK; i++) {
        source_file *file = source_at(source, i);
        if (!file->name) {
            has_entries_to_spell |= file->spool && !is_ascii(file->disk_name);
            bool is_entry = file->spool || (source->lasting_archive && !file->path);
            result = decode_name(file, is_entry, encoding, error);
        }
    }
    if (result == BPK_OK && has_entries_to_spell) {
        result = bpki_spell_entries_as_charts(source, error);
    }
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
    return file->path || (file->spool && table_add_is_new(kept_by_entries, file->disk_name));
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
