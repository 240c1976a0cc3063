#include "packer/pack/unpack/names.h"

#include <bmspack/export.h>

#include "packer/input/packed_file.h"
#include "packer/input/salvage/salvage.h"
#include "packer/os/valid_names.h"
#include "packer/song/base/path.h"
#include "packer/song/base/table.h"
#include "packer/song/text/encoding.h"
#include "packer/song/text/name_key.h"

#include <stdlib.h>

#define FAIL_ON_NAME(error, source, name)                                                                              \
    FAIL_IN(error, (source)->label, BPK_ERROR_CORRUPT,                                                                 \
            "the name \"%s\" leads outside the folder or is used twice, so nothing was unpacked", name)

static bpk_result vet_names(const song_source *source, bpk_error *error) {
    lookup_table names = {0};
    bpk_result result = BPK_OK;
    for (uint32_t i = 0; i < source_count(source) && result == BPK_OK; i++) {
        const char *name = source_at(source, i)->disk_name;
        if (!bpki_path_stays_inside(name) || !table_add_is_new(&names, name)) {
            result = FAIL_ON_NAME(error, source, name);
        }
    }
    if (names.failed) {
        result = FAIL_MEMORY(error);
    }
    bpki_table_free(&names);
    return result;
}

bpk_result bpki_list_what_is_left(song_source *source, bpk_error *damage, bpk_error *error) {
    *damage = (bpk_error){0};
    bpk_result result = bpki_pack_salvage(source->label, &source->pack, damage, error);
    if (result != BPK_OK) {
        return result;
    }
    result = bpki_list_pack(source, error);
    return result == BPK_OK ? vet_names(source, error) : result;
}

/* Takes over `name`, and returns false if that is NULL. */
static bool set_disk_name(source_file *file, char *name) {
    if (name) {
        free(file->disk_name);
        file->disk_name = name;
    }
    return name != NULL;
}

/* For a disk that takes only Unicode: a name in a legacy encoding gives way to what it means. */
static bpk_result use_decoded_names(song_source *source, bpk_error *error) {
    for (uint32_t i = 0; i < source_count(source); i++) {
        source_file *file = source_at(source, i);
        if (bpki_is_utf8(text_cursor(file->disk_name))) {
            continue;
        }
        /* Only the disk name has been vetted. */
        if (!bpki_path_stays_inside(file->name)) {
            return FAIL_ON_NAME(error, source, file->name);
        }
        if (!set_disk_name(file, bpki_copy_text(file->name))) {
            return FAIL_MEMORY(error);
        }
    }
    return BPK_OK;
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
static bpk_result rename_exported(song_source *source, song_reporter *reporter, bpk_error *error) {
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

/* The names that are in use on a disk, those of folders included. */
typedef struct name_claims {
    name_rules rules;
    lookup_table files, folders;
    bool failed;
} name_claims;

static char *key_of(name_claims *claims, const char *name) {
    char *key = disk_key(name, claims->rules);
    claims->failed |= !key;
    return key;
}

static void claim_folders(name_claims *claims, const char *name) {
    char *key = key_of(claims, name);
    if (key) {
        bpki_table_add_folders(&claims->folders, key, 0);
    }
    free(key);
}

/* Returns false if the name is taken. */
static bool claim_file(name_claims *claims, const char *name) {
    char *key = key_of(claims, name);
    bool is_free = !key || (bpki_table_find(&claims->folders, key, strlen(key)) == NOT_IN_TABLE &&
                            table_add_is_new(&claims->files, key));
    free(key);
    return is_free;
}

static char *claim_numbered(name_claims *claims, const char *wanted) {
    char *name = bpki_copy_text(wanted);
    for (uint32_t number = 2; name && !claim_file(claims, name); number++) {
        free(name);
        name = bpki_numbered_name(wanted, number);
    }
    return name;
}

static void rename_for_disk(source_file *file, const char *valid, name_claims *claims, song_reporter *reporter) {
    char *name = claim_numbered(claims, valid);
    if (name) {
        bool is_invalid = strcmp(valid, file->disk_name) != 0;
        bpki_report(
            reporter, BPK_FINDING_ODD_FILE, file->disk_name, 0, "%s, so it is unpacked as %s",
            is_invalid ? "this disk cannot hold the name" : "this disk takes the name for another of the song's", name);
    }
    claims->failed |= !set_disk_name(file, name);
}

bpk_result bpki_fit_names_to_disk(song_source *source, name_rules rules, song_reporter *reporter, bpk_error *error) {
    uint32_t count = source_count(source);
    /* For each file that still needs a name: the valid one that is closest to its own. */
    char **wanted = bpki_allocate_zeroed(NULL, count, sizeof *wanted, error);
    name_claims claims = {.rules = rules, .failed = !wanted};
    for (uint32_t i = 0; i < count && !claims.failed; i++) {
        wanted[i] = bpki_valid_path(source_at(source, i)->disk_name, rules);
        claims.failed |= !wanted[i];
        if (wanted[i]) {
            claim_folders(&claims, wanted[i]);
        }
    }
    /* Those that can keep their names go first, so that no changed name takes one of theirs. */
    for (uint32_t i = 0; i < count && !claims.failed; i++) {
        if (wanted[i] && strcmp(wanted[i], source_at(source, i)->disk_name) == 0 && claim_file(&claims, wanted[i])) {
            free(wanted[i]);
            wanted[i] = NULL;
        }
    }
    for (uint32_t i = 0; wanted && i < count; i++) {
        if (wanted[i] && !claims.failed) {
            rename_for_disk(source_at(source, i), wanted[i], &claims, reporter);
        }
        free(wanted[i]);
    }
    bool failed = claims.failed || claims.files.failed || claims.folders.failed;
    bpki_table_free(&claims.files);
    bpki_table_free(&claims.folders);
    free(wanted);
    return failed ? FAIL_MEMORY(error) : BPK_OK;
}

bpk_result bpki_choose_names(song_source *source, name_rules rules, song_reporter *reporter, bpk_error *error) {
    bpk_result result = rules.needs_unicode ? use_decoded_names(source, error) : BPK_OK;
    if (result != BPK_OK) {
        return result;
    }
    result = rename_exported(source, reporter, error);
    return result == BPK_OK ? bpki_fit_names_to_disk(source, rules, reporter, error) : result;
}
