/* From the bytes that name a file on disk or in an archive to its name in the song. */
#include "chunkspec/format.h"
#include "packer/base/table.h"
#include "packer/source/source.h"
#include "packer/text/encoding.h"
#include "packer/text/names.h"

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

static bool mentions_a_name(byte_cursor chart, byte_cursor names) {
    for (uint32_t i = 0; i < NAMES_LOOKED_FOR && names.left > 0; i++) {
        const char *name = take_text(&names);
        byte_cursor stem = cursor_over(name, strcspn(name, "./"));
        if (!bpki_is_utf8(stem) && chart.left > 0 && memmem(chart.at, chart.left, stem.at, stem.left)) {
            return true;
        }
    }
    return false;
}

/* Short names often fit both Japanese and Korean. A chart that spells one with the same bytes has more text to tell by,
 * and finds its files only if they are read as it is. */
static const char *encoding_of_names(const song_source *source, byte_cursor names) {
    const char *encoding = NULL;
    for (uint32_t i = 0; i < source_count(source) && !encoding; i++) {
        const source_file *file = source_at(source, i);
        byte_buffer chart = {0};
        if (bpki_is_chart_name(file->disk_name) && file->size <= MAX_CHART_TEXT &&
            bpki_source_read(source, file, &chart, NULL) == BPK_OK && mentions_a_name(buffer_cursor(&chart), names)) {
            encoding = bpki_encoding_detect(buffer_cursor(&chart));
        }
        bpki_buffer_free(&chart);
    }
    return encoding && strcmp(encoding, "UTF-8") != 0 ? encoding : bpki_encoding_detect(names);
}

/* Each component is decoded on its own, since a folder may have been renamed and its files not. */
static char *decode_name(const char *disk_name, const char *encoding) {
    byte_buffer text = {0};
    for (const char *at = disk_name; *at && !text.failed;) {
        byte_cursor component = first_component(at);
        if (bpki_is_utf8(component)) {
            put_bytes(&text, at, component.left);
        } else {
            bpki_decode_text(&text, component, bpki_encoding_fits(component, encoding) ? encoding : NULL);
            text.size -= !text.failed;
        }
        at += component.left;
    }
    put_u8(&text, 0);
    char *name = text.failed ? NULL : bpki_name_nfc((const char *)text.data);
    bpki_buffer_free(&text);
    return name;
}

static int compare_files(const void *left, const void *right) {
    const source_file *a = left, *b = right;
    int order = a->name && b->name ? strcmp(a->name, b->name) : !a->name - !b->name;
    /* Of two files with one name, the one that is spelt that way on disk goes first and keeps it. */
    if (order == 0 && a->name && b->name) {
        order = (strcmp(a->name, a->disk_name) != 0) - (strcmp(b->name, b->disk_name) != 0);
    }
    order = order ? order : strcmp(a->disk_name, b->disk_name);
    return order ? order : (a->spool_offset > b->spool_offset) - (a->spool_offset < b->spool_offset);
}

static void sort_files(const song_source *source) {
    if (source_count(source) > 1) {
        qsort(source->files.data, source_count(source), sizeof(source_file), compare_files);
    }
}

bpk_result bpki_name_files(song_source *source, const char *encoding, bpk_error *error) {
    sort_files(source); /* so that the order of the directory decides nothing */
    byte_buffer names = {0};
    list_legacy_names(source, &names);
    if (!encoding && names.size > 0) {
        encoding = encoding_of_names(source, buffer_cursor(&names));
    }
    bool failed = names.failed;
    bpki_buffer_free(&names);
    for (uint32_t i = 0; i < source_count(source) && !failed; i++) {
        source_file *file = source_at(source, i);
        file->name = file->name ? file->name : decode_name(file->disk_name, encoding);
        failed = !file->name;
    }
    return failed ? FAIL_MEMORY(error) : BPK_OK;
}

/* Gives the file a name like "kick~2.wav". If `keeps_disk_name`, it still unpacks under its own. */
static bool rename_twin(source_file *file, bool keeps_disk_name, uint32_t number, song_reporter *reporter) {
    const char *extension = bpki_extension(file->name);
    char *name = bpki_format("%.*s~%u%s", (int)(extension - file->name), file->name, number, extension);
    if (!name) {
        return false;
    }
    bpki_report(reporter, FINDING_FILE, file->name, 0, "another file or a folder has this name, so it is packed as %s",
                name);
    free(file->name);
    file->name = name;
    if (!keeps_disk_name) {
        free(file->disk_name);
        file->disk_name = strdup(name);
    }
    return file->disk_name != NULL;
}

static void list_folders(const song_source *source, lookup_table *folders) {
    for (uint32_t i = 0; i < source_count(source); i++) {
        const char *name = source_at(source, i)->name;
        for (const char *slash = name; (slash = strchr(slash, '/')); slash++) {
            bpki_table_add(folders, name, (size_t)(slash - name), i);
        }
    }
}

/* An archive or an addition can give a file the name of a folder, and no disk could hold both. */
bpk_result bpki_sort_files(song_source *source, song_reporter *reporter, bpk_error *error) {
    lookup_table folders = {0};
    list_folders(source, &folders);
    bool failed = folders.failed;
    for (bool renamed = true; renamed && !failed;) {
        sort_files(source);
        renamed = false;
        for (uint32_t first = 0, i = 0; i < source_count(source) && !failed; i++) {
            source_file *file = source_at(source, i);
            first = strcmp(source_at(source, first)->name, file->name) == 0 ? first : i;
            bool is_folder = bpki_table_find(&folders, file->name, strlen(file->name)) != NOT_IN_TABLE;
            if (first != i || is_folder) {
                bool keeps_disk_name = file->path && strcmp(file->disk_name, source_at(source, first)->disk_name) != 0;
                failed = !rename_twin(file, keeps_disk_name, i - first + 1 + is_folder, reporter);
                renamed = true;
            }
        }
    }
    bpki_table_free(&folders);
    return failed ? FAIL_MEMORY(error) : BPK_OK;
}
