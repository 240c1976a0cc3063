#include "packer/library/import/pack_names.h"

#include "packer/build/provenance.h"
#include "packer/encode/encode.h"
#include "packer/os/folder.h"
#include "packer/os/valid_names.h"
#include "packer/pack/create.h"
#include "packer/song/base/path.h"
#include "packer/song/os/paths.h"

#include <stdlib.h>

/* For what may come after a stem, as in "song.tar.gz~.ck". */
#define ROOM_FOR_ENDINGS 20u

/* Also returns true for lack of memory, which the table then shows. */
static bool take_stem(item_stems *stems, const char *stem, uint32_t site, bool takes_folders) {
    char *key = disk_key(stem, stems->rules);
    stems->owners.failed |= !key;
    bool is_new = !key || bpki_table_add(&stems->owners, key, strlen(key), site) == site || stems->owners.failed;
    if (key && is_new && takes_folders) {
        bpki_table_add_folders(&stems->owners, key, site);
    }
    free(key);
    return is_new;
}

static char *plain_stem(const mapped_disk *disk, const song_site *site) {
    if (!*site->name) {
        return bpki_disk_stem(disk->root);
    }
    size_t length = strlen(site->name) - (site->kind == SITE_CHART_FOLDER);
    if (site->kind == SITE_ARCHIVE || site->kind == SITE_PACK) {
        length = (size_t)(bpki_whole_extension(site->name) - site->name);
    }
    return bpki_copy_start(site->name, length);
}

/* An archive beside the folder that it was extracted to keeps its extension. After that each try adds a '~'. */
static char *claim_stem(item_stems *stems, const mapped_disk *disk, uint32_t number) {
    const song_site *site = site_at(&disk->map, number);
    char *wanted = plain_stem(disk, site), *stem = wanted ? bpki_valid_path(wanted, stems->rules) : NULL;
    free(wanted);
    const char *ending = site->kind == SITE_ARCHIVE ? bpki_whole_extension(site->name) : "~";
    while (stem && !take_stem(stems, stem, number, site->kind != SITE_PACK)) {
        char *longer = bpki_format("%s%s", stem, ending);
        free(stem);
        stem = longer;
        ending = "~";
    }
    return stem;
}

/* Returns false for lack of memory. */
static bool claim_stems(item_stems *stems, const mapped_disk *disk, bool of_packs) {
    for (uint32_t i = 0; i < stems->count; i++) {
        const song_site *site = site_at(&disk->map, i);
        if (site->role != SITE_TAKEN || (site->kind == SITE_PACK) != of_packs) {
            continue;
        }
        stems->by_site[i] = claim_stem(stems, disk, i);
        if (!stems->by_site[i] || stems->owners.failed) {
            return false;
        }
    }
    return true;
}

bpk_result bpki_make_item_stems(item_stems *stems, const mapped_disk *disk, const char *output, bpk_error *error) {
    *stems = (item_stems){.rules = name_rules_at(output)};
    if (stems->rules.max_length > 2 * ROOM_FOR_ENDINGS) {
        stems->rules.max_length -= ROOM_FOR_ENDINGS;
    }
    stems->by_site = bpki_allocate_zeroed(NULL, site_count(&disk->map), sizeof *stems->by_site, error);
    bool failed = !stems->by_site;
    stems->count = failed ? 0 : site_count(&disk->map);
    /* Packs go last, and may lie beside a folder of their name as they did below the root. */
    failed = failed || !claim_stems(stems, disk, false) || !claim_stems(stems, disk, true);
    return failed ? FAIL_MEMORY(error) : BPK_OK;
}

void bpki_item_stems_free(item_stems *stems) {
    for (uint32_t i = 0; i < stems->count; i++) {
        free(stems->by_site[i]);
    }
    free(stems->by_site);
    bpki_table_free(&stems->owners);
}

char *bpki_stem_of_song(const item_stems *stems, const library_song *song, const char *ending) {
    char *inner = *song->inner_stem ? bpki_valid_path(song->inner_stem, stems->rules) : bpki_copy_text("");
    char *stem =
        inner ? bpki_format("%s%s%s%s", stems->by_site[song->item->site], ending, *inner ? "/" : "", inner) : NULL;
    free(inner);
    return stem;
}

char *bpki_numbered_stem(const char *stem, uint32_t number) {
    return number < 2 ? bpki_format("%s%s", stem, number == 1 ? "~" : "") : bpki_format("%s~%u", stem, number);
}

/* ---- Which pack is a song's. */

typedef struct naming {
    pack_names *names;
    const library_song *song;
    incoming_song *incoming;
    const char *item; /* its name in the record */
    bpk_error *error;
} naming;

bpk_result bpki_pack_names_open(pack_names *names, const sources_file *record, bpk_error *error) {
    *names = (pack_names){.record = record};
    bpki_os_mutex_init(&names->mutex);
    return bpki_make_item_stems(&names->stems, record->disk, record->output, error);
}

void bpki_pack_names_close(pack_names *names) {
    bpki_item_stems_free(&names->stems);
    bpki_table_free(&names->claimed);
    bpki_os_mutex_destroy(&names->mutex);
}

/* Fails with BPK_ERROR_NOT_FOUND if there is no pack to be read. */
static bpk_result compare_with_pack(const naming *job, const char *path, song_kinship *kinship) {
    song_source source = empty_source(path, job->song->source->options);
    song_files held = {.source = &source, .listener = job->song->reporter->listener};
    bpk_result result = bpki_list_with_provenance(&source, job->error);
    if (result == BPK_OK) {
        result = bpki_compare_songs(&held, job->incoming, true, kinship, job->error);
        /* Damage has cost the pack the sounds to compare, and the source may mend that. */
        result = result == BPK_ERROR_CORRUPT && strcmp(job->error->name, path) == 0 ? BPK_ERROR_NOT_FOUND : result;
    } else if (result != BPK_ERROR_MEMORY) {
        result = BPK_ERROR_NOT_FOUND;
    }
    bpki_song_files_close(&held);
    bpki_source_close(&source);
    return result;
}

static bpk_result is_same_song(const naming *job, const char *path, bool *is_same) {
    song_kinship kinship = {0};
    bpk_result result = compare_with_pack(job, path, &kinship);
    *is_same = result == BPK_OK && kinship.is_same;
    return result == BPK_ERROR_NOT_FOUND ? BPK_OK : result;
}

static bool is_gone(const record_row *owner) {
    char *path = bpki_disk_join(owner->root, owner->item);
    bool is_missing = path && kind_at(path) == OS_NOTHING;
    free(path);
    return is_missing;
}

/* A pack passes to another source only if that is the old one under a new name: with the very same files, or the same
 * song in a library that has been moved. `owner` is NULL for a pack that the record does not know. */
static bpk_result may_inherit(const naming *job, const char *path, const bpk_summary *pack, const record_row *owner,
                              bool *may) {
    bool has_same_place = owner && strcmp(owner->item, job->item) == 0 && strcmp(owner->inner, job->song->inner) == 0;
    bool owner_is_gone = owner && is_gone(owner);
    *may = false;
    bpk_result result = !owner || (has_same_place && owner_is_gone) ? is_same_song(job, path, may) : BPK_OK;
    if (result == BPK_OK && !*may && (!owner || has_same_place || owner_is_gone)) {
        return bpki_is_made_from(pack, job->song->source, job->song->reporter, may, job->error);
    }
    return result;
}

static bpk_result may_use(const naming *job, const char *path, const record_row *owner, bool only_if_there, bool *may) {
    if (kind_at(path) == OS_NOTHING) {
        *may = !only_if_there && (!owner || is_gone(owner));
        return BPK_OK;
    }
    bpk_summary *pack;
    if (bpk_summary_open_file(path, NULL, &pack, NULL) != BPK_OK) {
        /* Writing there keeps a damaged pack, and refuses any other file. */
        *may = !owner;
        return BPK_OK;
    }
    bpk_result result = may_inherit(job, path, pack, owner, may);
    bpk_summary_close(pack);
    return result;
}

static bool claim(pack_names *names, const char *key) {
    bpki_os_lock(&names->mutex);
    bool is_new = table_add_is_new(&names->claimed, key);
    bpki_os_unlock(&names->mutex);
    return is_new;
}

/* Sets `*chosen` to a copy of the stem, if the song may have it. */
static bpk_result try_stem(const naming *job, const char *stem, bool only_if_there, char **chosen) {
    pack_names *names = job->names;
    char *key = disk_key(stem, names->stems.rules), *path = bpki_path_of_pack(names->record->output, stem);
    uint32_t wanted_by = key ? bpki_table_find(&names->stems.owners, key, strlen(key)) : NOT_IN_TABLE;
    bpk_result result = BPK_OK;
    bool may = false;
    if (!key || !path) {
        result = FAIL_MEMORY(job->error);
    } else if (wanted_by == NOT_IN_TABLE || wanted_by == job->song->item->site) {
        result = may_use(job, path, bpki_owner_of_pack(names->record, key), only_if_there, &may);
    }
    if (result == BPK_OK && may && claim(names, key)) {
        *chosen = bpki_copy_text(stem);
        result = *chosen ? BPK_OK : FAIL_MEMORY(job->error);
    }
    free(key);
    free(path);
    return result;
}

/* An archive's packs may have its extension in their names, from a time when a folder lay beside it. */
static bpk_result try_stems(const naming *job, char **stem) {
    const song_site *site = site_at(&job->names->record->disk->map, job->song->item->site);
    const char *extension = site->kind == SITE_ARCHIVE
                                ? bpki_whole_extension(*site->name ? site->name : job->names->record->disk->root)
                                : "";
    char *wanted = bpki_stem_of_song(&job->names->stems, job->song, ""),
         *other = bpki_stem_of_song(&job->names->stems, job->song, extension);
    bpk_result result = wanted && other ? BPK_OK : FAIL_MEMORY(job->error);
    const struct {
        const char *stem;
        bool is_tried, only_if_there;
    } choices[] = {
        {other, *extension, true}, {wanted, true, false}, {other, *extension && !*job->song->inner_stem, false}};
    for (size_t i = 0; i < COUNT_OF(choices) && result == BPK_OK && !*stem; i++) {
        result = choices[i].is_tried ? try_stem(job, choices[i].stem, choices[i].only_if_there, stem) : BPK_OK;
    }
    for (uint32_t number = 1; result == BPK_OK && !*stem; number++) {
        char *numbered = bpki_numbered_stem(wanted, number);
        result = numbered ? try_stem(job, numbered, false, stem) : FAIL_MEMORY(job->error);
        free(numbered);
    }
    free(wanted);
    free(other);
    return result;
}

/* One place has many packs if many songs have lain there. Of one that is lost or cannot be read, the name is kept. */
bpk_result bpki_find_recorded_pack(pack_names *names, const library_song *place, incoming_song *song, char **stem,
                                   song_kinship *kinship, bpk_error *error) {
    naming job = {names, place, song, .error = error};
    uint32_t count;
    const record_row *rows = bpki_rows_of_site(names->record, place->item->site, &count), *chosen = NULL;
    *kinship = (song_kinship){0};
    for (uint32_t i = 0; i < count && !kinship->is_same; i++) {
        if (!owns_its_pack(&rows[i]) || strcmp(rows[i].inner, place->inner) != 0) {
            continue;
        }
        char *path = bpki_path_of_pack(names->record->output, rows[i].stem);
        bpk_result result = path ? compare_with_pack(&job, path, kinship) : FAIL_MEMORY(error);
        free(path);
        if (result == BPK_ERROR_NOT_FOUND) {
            *kinship = (song_kinship){0};
        } else if (result != BPK_OK) {
            return result;
        }
        chosen = kinship->is_same || (result == BPK_ERROR_NOT_FOUND && !chosen) ? &rows[i] : chosen;
    }
    *stem = chosen ? bpki_valid_path(chosen->stem, (name_rules){.is_like_windows = names->stems.rules.is_like_windows})
                   : NULL;
    return chosen && !*stem ? FAIL_MEMORY(error) : BPK_OK;
}

bpk_result bpki_name_pack(pack_names *names, const library_song *place, incoming_song *song, char **stem,
                          bpk_error *error) {
    *stem = NULL;
    return try_stems(&(naming){names, place, song, site_at(&names->record->disk->map, place->item->site)->name, error},
                     stem);
}

bool bpki_has_source(const pack_names *names, const char *stem) {
    char *key = disk_key(stem, names->stems.rules);
    const record_row *owner = key ? bpki_owner_of_pack(names->record, key) : NULL;
    uint32_t site = key ? bpki_table_find(&names->stems.owners, key, strlen(key)) : NOT_IN_TABLE;
    free(key);
    if (owner) {
        return strcmp(owner->root, names->record->real_root) == 0 && !is_gone(owner);
    }
    return site != NOT_IN_TABLE && site_at(&names->record->disk->map, site)->kind != SITE_PACK &&
           strcmp(names->stems.by_site[site], stem) == 0;
}
