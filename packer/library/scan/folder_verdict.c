#include "packer/library/scan/folder_verdict.h"

#include "packer/song/base/path.h"
#include "packer/song/charts/compile.h"
#include "packer/song/source/file_kinds.h"
#include "packer/song/text/encoding.h"
#include "packer/song/text/name_key.h"

#include <stdlib.h>

static void note_folders(folder_verdict *verdict, const char *name) {
    if (!strchr(name, '/')) {
        return;
    }
    char *key = bpki_name_key(name);
    verdict->named_folders.failed |= !key;
    if (key && bpki_path_tidy(key)) {
        bpki_table_add_folders(&verdict->named_folders, key, 0);
        verdict->names_foreign_folder |= !is_ascii(key);
    }
    free(key);
}

static void judge_names(name_index *index, const char *chart, byte_cursor names, folder_verdict *verdict) {
    uint64_t sound_count = 0, found_count = 0;
    while (names.left > 0) {
        const char *name = take_text(&names);
        note_folders(verdict, name);
        if (bpki_names_a_sound(name)) {
            sound_count++;
            found_count += bpki_find_named_file(index, chart, name) != BPK_NO_FILE;
        }
    }
    verdict->finds_any |= found_count > 0;
    verdict->finds_most |= 2 * found_count > sound_count;
}

bpk_result bpki_judge_folder(const song_source *folder, folder_verdict *verdict, bpk_error *error) {
    name_index index;
    bpki_name_index_open(&index, folder);
    bool failed = index.failed;
    for (uint32_t i = 0; i < source_count(folder) && !failed; i++) {
        const source_file *file = source_at(folder, i);
        if (strchr(file->name, '/') || !bpki_is_chart_name(file->name)) {
            continue;
        }
        named_files named = {0};
        failed = bpki_list_named_files(folder, file, &named, NULL) == BPK_ERROR_MEMORY;
        for (size_t reading = 0; reading < READING_COUNT && !failed; reading++) {
            judge_names(&index, file->name, buffer_cursor(&named.readings[reading]), verdict);
        }
        bpki_named_files_free(&named);
    }
    failed |= index.failed || verdict->named_folders.failed;
    bpki_name_index_close(&index);
    return failed ? FAIL_MEMORY(error) : BPK_OK;
}

bool bpki_names_files_in(const folder_verdict *verdict, const char *name, size_t length) {
    if (!bpki_is_utf8(cursor_over(name, length))) {
        return verdict->names_foreign_folder;
    }
    char *folder = bpki_copy_start(name, length), *key = folder ? bpki_name_key(folder) : NULL;
    bool is_named = !key || bpki_table_find(&verdict->named_folders, key, strlen(key)) != NOT_IN_TABLE;
    free(key);
    free(folder);
    return is_named;
}
