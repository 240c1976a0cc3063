#include "packer/library/import/pack_names.h"

#include "packer/os/folder.h"
#include "packer/os/valid_names.h"
#include "packer/pack/create.h"
#include "packer/song/base/path.h"
#include "packer/song/open/plan.h"
#include "packer/song/os/paths.h"

#include <stdlib.h>

/* For what may come after a stem, as in "song.tar.gz~.ck". */
#define ROOM_FOR_ENDINGS 20u

/* Also returns true for lack of memory, which the table then shows. */
static bool take_stem(item_stems *stems, const char *stem, uint32_t site) {
    char *key = disk_key(stem, stems->rules);
    stems->owners.failed |= !key;
    bool is_new = !key || bpki_table_add(&stems->owners, key, strlen(key), site) == site || stems->owners.failed;
    if (key && is_new) {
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
    if (site->kind == SITE_ARCHIVE) {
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
    while (stem && !take_stem(stems, stem, number)) {
        char *longer = bpki_format("%s%s", stem, ending);
        free(stem);
        stem = longer;
        ending = "~";
    }
    return stem;
}

bpk_result bpki_make_item_stems(item_stems *stems, const mapped_disk *disk, const char *output, bpk_error *error) {
    *stems = (item_stems){.rules = name_rules_at(output)};
    if (stems->rules.max_length > 2 * ROOM_FOR_ENDINGS) {
        stems->rules.max_length -= ROOM_FOR_ENDINGS;
    }
    stems->by_site = bpki_allocate_zeroed(NULL, site_count(&disk->map), sizeof *stems->by_site, error);
    bool failed = !stems->by_site;
    for (; !failed && stems->count < site_count(&disk->map); stems->count++) {
        if (site_at(&disk->map, stems->count)->role == SITE_TAKEN) {
            stems->by_site[stems->count] = claim_stem(stems, disk, stems->count);
            failed = !stems->by_site[stems->count] || stems->owners.failed;
        }
    }
    return failed ? FAIL_MEMORY(error) : BPK_OK;
}

void bpki_item_stems_free(item_stems *stems) {
    for (uint32_t i = 0; i < stems->count; i++) {
        free(stems->by_site[i]);
    }
    free(stems->by_site);
    bpki_table_free(&stems->owners);
}

typedef struct naming {
    pack_names *names;
    const library_song *song;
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

static bool are_one_chart(const bpk_chart_summary *a, const bpk_chart_summary *b) {
    /* That two charts both lack a title says little. */
    bool shares_title = strcmp(a->title, b->title) == 0 && (*a->title || strcmp(a->name, b->name) == 0);
    return shares_title || memcmp(a->sha256, b->sha256, sizeof a->sha256) == 0;
}

static bool was_added(const song_source *source, const char *name) {
    for (uint32_t i = 0; i < source_count(source); i++) {
        if (source_at(source, i)->is_added && strcmp(source_at(source, i)->name, name) == 0) {
            return true;
        }
    }
    return false;
}

static bool shares_a_chart(const bpk_summary *old, const bpk_summary *new, const song_source *source) {
    for (uint32_t i = 0; i < new->chart_count; i++) {
        const bpk_chart_summary *chart = bpk_summary_chart(new, i);
        for (uint32_t j = 0; j < old->chart_count; j++) {
            if (are_one_chart(chart, bpk_summary_chart(old, j)) && !was_added(source, chart->name)) {
                return true;
            }
        }
    }
    return false;
}

static bpk_result is_same_song(const naming *job, const bpk_summary *pack, bool *is_same) {
    const song_reporter *reporter = job->song->reporter;
    song_reporter silent = {.listener = reporter->listener, .source = reporter->source, .muted = true};
    song_plan plan;
    bpk_result result = bpki_plan_open(&plan, job->song->source, &silent, job->error);
    bpk_summary *summary = NULL;
    if (result == BPK_OK) {
        result = bpki_summary_copy(&plan.summary, &summary, job->error);
    }
    *is_same = result == BPK_OK && shares_a_chart(pack, summary, job->song->source);
    bpk_summary_close(summary);
    bpki_plan_close(&plan);
    /* A song with no chart that can be read fails when it is packed, with its warnings. */
    return result == BPK_ERROR_SOURCE || result == BPK_ERROR_LIMIT ? BPK_OK : result;
}

static bool is_gone(const record_row *owner) {
    char *path = bpki_disk_join(owner->root, owner->item);
    bool is_missing = path && kind_at(path) == OS_NOTHING;
    free(path);
    return is_missing;
}

/* A pack passes to another source only if that is the old one under a new name: with the very same files, or the same
 * song in a library that has been moved. `owner` is NULL for a pack that the record does not know. */
static bpk_result may_inherit(const naming *job, const bpk_summary *pack, const record_row *owner, bool *may) {
    if (!owner) {
        return is_same_song(job, pack, may);
    }
    bool has_same_place = strcmp(owner->item, job->item) == 0 && strcmp(owner->inner, job->song->inner) == 0;
    bool owner_is_gone = is_gone(owner);
    *may = false;
    if (has_same_place && owner_is_gone) {
        return is_same_song(job, pack, may);
    }
    if (has_same_place || owner_is_gone) {
        return bpki_is_made_from(pack, job->song->source, job->song->reporter, may, job->error);
    }
    return BPK_OK;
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
    bpk_result result = may_inherit(job, pack, owner, may);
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
    bpk_result result = key && path ? BPK_OK : FAIL_MEMORY(job->error);
    bool may = false;
    if (result == BPK_OK) {
        uint32_t wanted_by = bpki_table_find(&names->stems.owners, key, strlen(key));
        if (wanted_by == NOT_IN_TABLE || wanted_by == job->song->item->site) {
            result = may_use(job, path, bpki_owner_of_pack(names->record, key), only_if_there, &may);
        }
    }
    if (result == BPK_OK && may && claim(names, key)) {
        *chosen = bpki_copy_text(stem);
        result = *chosen ? BPK_OK : FAIL_MEMORY(job->error);
    }
    free(key);
    free(path);
    return result;
}

/* Returns malloc's memory, or NULL. */
static char *join_stem(const naming *job, const char *ending) {
    const item_stems *stems = &job->names->stems;
    char *inner = *job->song->inner_stem ? bpki_valid_path(job->song->inner_stem, stems->rules) : bpki_copy_text("");
    const char *outer = stems->by_site[job->song->item->site];
    char *stem = inner ? bpki_format("%s%s%s%s", outer, ending, *inner ? "/" : "", inner) : NULL;
    free(inner);
    return stem;
}

/* An archive's packs may have its extension in their names, from a time when a folder lay beside it. */
static bpk_result try_stems(const naming *job, char **stem) {
    const song_site *site = site_at(&job->names->record->disk->map, job->song->item->site);
    const char *extension = site->kind == SITE_ARCHIVE ? bpki_whole_extension(job->song->item->path) : "";
    char *wanted = join_stem(job, ""), *other = join_stem(job, extension);
    bpk_result result = wanted && other ? BPK_OK : FAIL_MEMORY(job->error);
    if (result == BPK_OK && *extension) {
        result = try_stem(job, other, true, stem);
    }
    if (result == BPK_OK && !*stem) {
        result = try_stem(job, wanted, false, stem);
    }
    if (result == BPK_OK && !*stem && *extension && !*job->song->inner_stem) {
        result = try_stem(job, other, false, stem);
    }
    for (uint32_t number = 1; result == BPK_OK && !*stem; number++) {
        char *numbered = number == 1 ? bpki_format("%s~", wanted) : bpki_format("%s~%u", wanted, number);
        result = numbered ? try_stem(job, numbered, false, stem) : FAIL_MEMORY(job->error);
        free(numbered);
    }
    free(wanted);
    free(other);
    return result;
}

bpk_result bpki_name_pack(pack_names *names, const library_song *song, char **stem, bpk_error *error) {
    naming job = {names, song, site_at(&names->record->disk->map, song->item->site)->name, error};
    uint32_t count;
    const record_row *rows = bpki_rows_of_site(names->record, song->item->site, &count);
    for (uint32_t i = 0; i < count; i++) {
        if (*rows[i].stem && strcmp(rows[i].inner, song->inner) == 0) {
            *stem = bpki_valid_path(rows[i].stem, (name_rules){.is_like_windows = names->stems.rules.is_like_windows});
            return *stem ? BPK_OK : FAIL_MEMORY(error);
        }
    }
    *stem = NULL;
    return try_stems(&job, stem);
}
