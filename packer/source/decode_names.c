#include "packer/source/decode_names.h"

#include "chunkspec/format.h"
#include "packer/base/text.h"
#include "packer/source/file_kind.h"
#include "packer/text/encoding.h"
#include "packer/text/name_key.h"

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
        if (!bpki_is_utf8(stem) && bpki_find_bytes(chart, stem)) {
            return true;
        }
    }
    return false;
}

/* Short names often fit both Japanese and Korean. A chart that spells one with the same bytes has more text to tell by,
 * and finds its files only if they are read as it is. */
static bpk_result detect_encoding(const song_source *source, byte_cursor names, const char **encoding,
                                  bpk_error *error) {
    const char *of_chart = NULL;
    bpk_result result = bpki_encoding_detect(names, encoding, error);
    for (uint32_t i = 0; i < source_count(source) && !of_chart && result == BPK_OK; i++) {
        const source_file *file = source_at(source, i);
        byte_buffer chart = {0};
        if (bpki_is_chart_name(file->disk_name) && file->size <= MAX_CHART_TEXT &&
            bpki_source_read(source, file, &chart, NULL) == BPK_OK && mentions_a_name(buffer_cursor(&chart), names)) {
            result = bpki_encoding_detect(buffer_cursor(&chart), &of_chart, error);
        }
        bpki_buffer_free(&chart);
    }
    if (of_chart && strcmp(of_chart, "UTF-8") != 0) {
        *encoding = of_chart;
    }
    return result;
}

/* Each component is decoded on its own, since a folder may have been renamed and its files not. */
static bpk_result decode_name(source_file *file, const char *encoding, bpk_error *error) {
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
    put_u8(&text, 0);
    if (result == BPK_OK) {
        file->name = text.failed ? NULL : bpki_name_nfc((const char *)text.data);
        result = file->name ? BPK_OK : FAIL_MEMORY(error);
    }
    bpki_buffer_free(&text);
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
    for (uint32_t i = 0; i < source_count(source) && result == BPK_OK; i++) {
        if (!source_at(source, i)->name) {
            result = decode_name(source_at(source, i), encoding, error);
        }
    }
    if (result != BPK_OK) {
        bpki_error_locate(error, source->label, 0);
    }
    return result;
}
