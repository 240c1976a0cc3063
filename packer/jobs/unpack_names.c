#include "packer/jobs/unpack_names.h"

#include <bmspack/export.h>

#include "packer/base/path.h"
#include "packer/base/table.h"
#include "packer/text/name_key.h"

#include <stdlib.h>

bpk_result bpki_vet_names(const song_source *source, bpk_error *error) {
    lookup_table names = {0};
    bpk_result result = BPK_OK;
    for (uint32_t i = 0; i < source_count(source) && result == BPK_OK; i++) {
        const char *name = source_at(source, i)->disk_name;
        if (!bpki_path_stays_inside(name) || !table_add_is_new(&names, name)) {
            result =
                FAIL_IN(error, source->label, BPK_ERROR_CORRUPT,
                        "the name \"%s\" leads outside the folder or is used twice, so nothing was unpacked", name);
        }
    }
    if (names.failed) {
        result = FAIL_MEMORY(error);
    }
    bpki_table_free(&names);
    return result;
}

/* Takes over `name`, and returns false if that is NULL. */
static bool set_disk_name(source_file *file, char *name) {
    if (name) {
        free(file->disk_name);
        file->disk_name = name;
    }
    return name != NULL;
}

static char *exported_name(const song_source *source, uint32_t number) {
    const char *name = source_at(source, number)->disk_name, *extension = bpk_export_extension(source->pack, number);
    if (!extension || equals_in_any_case(bpki_extension(name), extension)) {
        return bpki_copy_text(name);
    }
    return bpki_format("%.*s%s", (int)stem_length_of(name), name, extension);
}

/* Marks the files whose exported names a chart could not tell apart. Returns false for lack of memory. */
static bool mark_contested(const song_source *source, bool *is_contested) {
    lookup_table first_claims = {0};
    bool failed = false;
    for (uint32_t i = 0; i < source_count(source) && !failed; i++) {
        char *name = exported_name(source, i), *key = name ? bpki_name_key(name) : NULL;
        uint32_t first = key ? bpki_table_add(&first_claims, key, strlen(key), i) : i;
        if (first != i) {
            is_contested[first] = is_contested[i] = true;
        }
        failed = !key || first_claims.failed;
        free(key);
        free(name);
    }
    bpki_table_free(&first_claims);
    return !failed;
}

/* Charts find exported media under its new extension too. Files that would share a name all keep their own, or a chart
 * might find the wrong one. */
bpk_result bpki_rename_exported(song_source *source, song_reporter *reporter, bpk_error *error) {
    bool *is_contested = bpki_allocate_zeroed(NULL, source_count(source), sizeof *is_contested, error);
    bool succeeded = is_contested && mark_contested(source, is_contested), has_exported = false;
    for (uint32_t i = 0; i < source_count(source) && succeeded; i++) {
        has_exported |= bpk_export_extension(source->pack, i) != NULL;
        succeeded = is_contested[i] || set_disk_name(source_at(source, i), exported_name(source, i));
    }
    if (has_exported) {
        bpki_report(reporter, BPK_FINDING_ODD_FILE, "", 0,
                    "an instant pack has no original sounds and images, so they are written as WAV and PNG");
    }
    free(is_contested);
    return succeeded ? BPK_OK : FAIL_MEMORY(error);
}
