/* From the bytes that name a file on disk or in an archive to its name in the song. */
#include "chunkspec/format.h"
#include "packer/source/source.h"
#include "packer/text/encoding.h"
#include "packer/text/names.h"

#include <stdlib.h>

#define NAMES_LOOKED_FOR 16u

/* Lists the path components that are not UTF-8, each as a text. */
static void list_legacy_names(const song_source *source, byte_buffer *names) {
    for (uint32_t i = 0; i < source_count(source); i++) {
        const source_file *file = source_at(source, i);
        for (const char *at = file->name ? "" : file->disk_name; *at;) {
            size_t length = strcspn(at, "/");
            if (!bpki_is_utf8(cursor_over(at, length))) {
                put_bytes(names, at, length);
                put_u8(names, 0);
            }
            at += length + (at[length] == '/');
        }
    }
}

static bool mentions_a_name(byte_cursor chart, byte_cursor names) {
    for (uint32_t i = 0; i < NAMES_LOOKED_FOR && names.left > 0; i++) {
        const char *name = take_text(&names);
        byte_cursor stem = cursor_over(name, (size_t)(bpki_extension(name) - name));
        if (!bpki_is_utf8(stem) && chart.left > 0 && memmem(chart.at, chart.left, stem.at, stem.left)) {
            return true;
        }
    }
    return false;
}

/* Short names often fit both Japanese and Korean. A chart that spells one with the same bytes has more text to tell by.
 */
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
    return encoding && bpki_encoding_fits(names, encoding) ? encoding : bpki_encoding_detect(names);
}

/* Each component is decoded on its own, since a folder may have been renamed and its files not. */
static char *decode_name(const char *disk_name, const char *encoding) {
    byte_buffer text = {0};
    for (const char *at = disk_name; *at && !text.failed;) {
        size_t length = strcspn(at, "/");
        length += at[length] == '/';
        byte_cursor component = cursor_over(at, length);
        if (bpki_is_utf8(component)) {
            put_bytes(&text, at, length);
        } else {
            bpki_decode_text(&text, component, bpki_encoding_fits(component, encoding) ? encoding : NULL);
            text.size -= !text.failed;
        }
        at += length;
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

/* Gives the file a name like "kick~2.wav". Unless another file has its disk name too, it keeps that. */
static bool rename_twin(source_file *file, const source_file *first, uint32_t number, song_reporter *reporter) {
    const char *extension = bpki_extension(file->name);
    char *name = bpki_format("%.*s~%u%s", (int)(extension - file->name), file->name, number, extension);
    if (!name) {
        return false;
    }
    bpki_report(reporter, FINDING_FILE, file->name, 0, "two files have this name; the second is packed as %s", name);
    free(file->name);
    file->name = name;
    if (!file->path || strcmp(file->disk_name, first->disk_name) == 0) {
        free(file->disk_name);
        file->disk_name = strdup(name);
    }
    return file->disk_name != NULL;
}

bpk_result bpki_sort_files(song_source *source, song_reporter *reporter, bpk_error *error) {
    for (bool renamed = true; renamed;) {
        sort_files(source);
        renamed = false;
        for (uint32_t first = 0, i = 1; i < source_count(source); i++) {
            if (strcmp(source_at(source, first)->name, source_at(source, i)->name) != 0) {
                first = i;
            } else if (!(renamed =
                             rename_twin(source_at(source, i), source_at(source, first), i - first + 1, reporter))) {
                return FAIL_MEMORY(error);
            }
        }
    }
    return BPK_OK;
}
