#include "packer/library/song_run.h"

#include "packer/input/archive.h"
#include "packer/input/archive_songs.h"
#include "packer/library/scan/archive_map.h"
#include "packer/pack/options.h"
#include "packer/song/base/path.h"
#include "packer/song/os/paths.h"
#include "packer/song/source/file_kinds.h"
#include "packer/song/source/folder.h"
#include "packer/song/source/names.h"

#include <stdlib.h>

bpk_result bpki_log_failure(const item_run *run, const char *source, bpk_error *failure) {
    if (failure->result == BPK_ERROR_CANCELLED) {
        return BPK_ERROR_CANCELLED;
    }
    if (!*failure->name) {
        bpki_error_locate(failure, source, 0);
    }
    bpki_log_ending(run->log, &(song_ending){.source = source, .failure = failure});
    bpki_log_left_out(run->log, source, "it failed");
    return BPK_OK;
}

bpk_result bpki_finish_song(const item_run *run, const library_song *song, bpk_result opened, bpk_error *failure) {
    const char *label = song->source->label;
    byte_buffer made = {0};
    bpk_result result = opened == BPK_OK ? run->work->work_on(run->work->user, song, &made, failure) : opened;
    if (result == BPK_OK) {
        result = buffer_result(&made, failure);
    }
    bpki_report_repeats(song->reporter, "");
    if (result == BPK_OK) {
        bpki_log_ending(run->log, &(song_ending){.source = label, .result = buffer_cursor(&made)});
    } else {
        result = bpki_log_failure(run, label, failure);
    }
    bpki_buffer_free(&made);
    bpki_source_close(song->source);
    return result;
}

bpk_result bpki_run_folder(const item_run *run) {
    song_source source = empty_source(run->item.path, &run->options);
    song_reporter reporter = reporter_for(run, source.label);
    bpk_error failure;
    bpk_result result = bpki_list_folder_within(&source, run->item.bounds, &reporter, &failure);
    if (result == BPK_OK) {
        result = bpki_decode_names(&source, &failure);
    }
    if (result == BPK_OK) {
        result = bpki_make_names_unique(&source, &reporter, &failure);
    }
    return bpki_finish_song(run, &(library_song){&source, &reporter, &run->item, "", ""}, result, &failure);
}

/* ---- The songs of an archive are expanded one at a time, in its own order, so that it is read through about once. */

/* A solid archive whose songs are mixed up more than this is expanded whole, and not read again for each. */
#define MAX_RESTARTS 2u

/* Where something lies in the item. Each text is malloc's. */
typedef struct inner_place {
    char *label, *path, *stem;
} inner_place;

/* A site that is taken, and the stretch of the archive that it fills. */
typedef struct archive_part {
    uint32_t site, first_entry, last_entry;
} archive_part;

typedef struct archive_run {
    item_run *item;
    const inner_place *place;
    mapped_archive mapped;
    byte_buffer parts;
    uint32_t main_site; /* which goes by the archive's own name; or NO_SITE */
} archive_run;

static bpk_result run_archive(item_run *item, const inner_place *place, const source_file *entry, uint32_t depth);

static archive_part measure_part(const song_source *entries, const song_site *site, uint32_t number) {
    archive_part part = {number, UINT32_MAX, 0};
    for (uint32_t i = bpki_source_search(entries, site->name); i < source_count(entries); i++) {
        const source_file *file = source_at(entries, i);
        if (site->kind == SITE_ARCHIVE ? part.first_entry != UINT32_MAX : !lies_in(file->name, site->name)) {
            break;
        }
        part.first_entry = file->entry < part.first_entry ? file->entry : part.first_entry;
        part.last_entry = file->entry > part.last_entry ? file->entry : part.last_entry;
    }
    return part;
}

static int compare_parts(const void *left, const void *right) {
    const archive_part *a = left, *b = right;
    if (a->first_entry != b->first_entry) {
        return a->first_entry < b->first_entry ? -1 : 1;
    }
    return a->site < b->site ? -1 : 1;
}

/* The only song that lies in no other, or failing any song the only archive. */
static uint32_t find_main_site(const song_map *map) {
    uint32_t counts[SITE_UNREADABLE + 1] = {0}, latest[SITE_UNREADABLE + 1] = {0};
    for (uint32_t i = 0; i < site_count(map); i++) {
        const song_site *site = site_at(map, i);
        if (site->role == SITE_TAKEN && site->outer == NO_SITE) {
            counts[site->kind]++;
            latest[site->kind] = i;
        }
    }
    site_kind kind = counts[SITE_CHART_FOLDER] > 0 ? SITE_CHART_FOLDER : SITE_ARCHIVE;
    return counts[kind] == 1 ? latest[kind] : NO_SITE;
}

static bpk_result plan_parts(archive_run *run, bpk_error *error) {
    const song_map *map = &run->mapped.map;
    song_archive *archive = &run->mapped.archive;
    run->main_site = find_main_site(map);
    for (uint32_t i = 0; i < site_count(map); i++) {
        if (site_at(map, i)->role == SITE_TAKEN) {
            archive_part part = measure_part(&archive->entries, site_at(map, i), i);
            put_bytes(&run->parts, &part, sizeof part);
        }
    }
    archive_part *parts = ITEMS(run->parts, archive_part);
    size_t count = ITEM_COUNT(run->parts, archive_part), restart_count = 0;
    if (count < 2 || run->parts.failed) {
        return buffer_result(&run->parts, error);
    }
    qsort(parts, count, sizeof *parts, compare_parts);
    for (size_t i = 1; i < count; i++) {
        restart_count += parts[i].first_entry <= parts[i - 1].last_entry;
    }
    bool expands_whole = archive->is_solid && restart_count > MAX_RESTARTS;
    return expands_whole ? bpki_archive_fetch(archive, &archive->entries, NULL, run->mapped.reporter, error) : BPK_OK;
}

static bpk_result account_for_the_rest(const archive_run *run, song_reporter *reporter, bpk_error *error) {
    const song_source *entries = &run->mapped.archive.entries;
    if (run->mapped.map.taken.count == 0) {
        bpki_report(reporter, BPK_FINDING_ODD_FILE, "", 0, "the archive is passed over, since it holds " NO_CHART);
        bpki_report_left_out(reporter, "", "the archive holds no chart");
        return BPK_OK;
    }
    for (uint32_t i = 0; i < source_count(entries); i++) {
        const char *name = source_at(entries, i)->name;
        bool is_twin = i > 0 && strcmp(name, source_at(entries, i - 1)->name) == 0;
        /* Of two archives with one name, only the first is opened. */
        bool is_taken = bpki_map_takes(&run->mapped.map, name) &&
                        !(is_twin && bpki_table_find(&run->mapped.map.taken, name, strlen(name)) != NOT_IN_TABLE);
        if (!is_taken && !bpki_report_if_loose(name, reporter)) {
            bpki_report_outside_songs(&run->mapped.archive, name, reporter);
        }
    }
    return bpki_require_no_warnings(entries->options, reporter, error);
}

static bool find_place(const archive_run *run, uint32_t number, inner_place *place) {
    const song_site *site = site_at(&run->mapped.map, number);
    bool is_main = number == run->main_site, is_archive = site->kind == SITE_ARCHIVE;
    size_t length = strlen(site->name) - (!is_archive && *site->name);
    size_t stem_length = is_archive ? (size_t)(bpki_whole_extension(site->name) - site->name) : length;
    char *name = bpki_copy_start(site->name, is_main && !is_archive ? 0 : length);
    char *stem = bpki_copy_start(site->name, is_main ? 0 : stem_length);
    if (name && stem) {
        place->label = bpki_disk_join(run->place->label, name);
        place->path = bpki_path_join(run->place->path, name);
        place->stem = bpki_path_join(run->place->stem, stem);
    }
    free(name);
    free(stem);
    return place->label && place->path && place->stem;
}

static bpk_result run_song(archive_run *run, uint32_t number, const inner_place *place) {
    song_source source = empty_source(place->label, &run->item->options);
    song_reporter reporter = reporter_for(run->item, place->label);
    inner_songs inner = {0};
    bpk_error failure;
    bpk_result result = bpki_list_inner_songs(&run->mapped.map, number, &inner, &failure);
    if (result == BPK_OK) {
        result = bpki_take_archived_song(&run->mapped.archive, site_at(&run->mapped.map, number)->name,
                                         (song_bounds){bpki_is_in_inner_song, &inner}, &source, &reporter, &failure);
    }
    bpki_table_free(&inner.names);
    library_song song = {&source, &reporter, &run->item->item, place->path, place->stem};
    return bpki_finish_song(run->item, &song, result, &failure);
}

static bpk_result run_inner_archive(archive_run *run, uint32_t number, const inner_place *place) {
    song_archive *archive = &run->mapped.archive;
    uint32_t index = bpki_source_search(&archive->entries, site_at(&run->mapped.map, number)->name);
    song_source holder = empty_source(place->label, &run->item->options);
    bpk_error failure;
    bpk_result result = bpki_archive_fetch_one(archive, index, &holder, run->mapped.reporter, &failure);
    if (result == BPK_OK) {
        result = run_archive(run->item, place, source_at(&holder, 0), run->mapped.depth + 1);
    } else {
        result = bpki_log_failure(run->item, place->label, &failure);
    }
    bpki_source_close(&holder);
    return result;
}

static bpk_result run_part(archive_run *run, uint32_t number) {
    inner_place place = {0};
    bpk_result result = BPK_OK;
    if (!find_place(run, number, &place)) {
        run->item->log->failed = true;
    } else if (site_at(&run->mapped.map, number)->kind == SITE_ARCHIVE) {
        result = run_inner_archive(run, number, &place);
    } else {
        result = run_song(run, number, &place);
    }
    free(place.label);
    free(place.path);
    free(place.stem);
    return result;
}

/* Each part has a log of its own, so that they are heard of in the order of their names. */
static bpk_result run_parts(archive_run *run) {
    uint32_t count = site_count(&run->mapped.map);
    byte_buffer *whole_log = run->item->log, *logs = bpki_allocate_zeroed(NULL, count, sizeof *logs, NULL);
    if (!logs) {
        whole_log->failed = true;
        return BPK_OK;
    }
    bpk_result result = BPK_OK;
    for (size_t i = 0; i < ITEM_COUNT(run->parts, archive_part) && result == BPK_OK; i++) {
        uint32_t number = ITEMS(run->parts, archive_part)[i].site;
        run->item->log = &logs[number];
        result = run_part(run, number);
    }
    run->item->log = whole_log;
    for (uint32_t i = 0; i < count; i++) {
        put_buffer(whole_log, &logs[i]);
        bpki_buffer_free(&logs[i]);
    }
    free(logs);
    return result;
}

static bpk_result run_archive(item_run *item, const inner_place *place, const source_file *entry, uint32_t depth) {
    archive_run run = {.item = item, .place = place};
    song_reporter reporter = reporter_for(item, place->label);
    bpk_error failure;
    bpk_result result = bpki_map_archive(&run.mapped, (archive_place){.label = place->label, .entry = entry}, depth,
                                         &item->options, &reporter, &failure);
    if (result == BPK_OK) {
        result = account_for_the_rest(&run, &reporter, &failure);
    }
    bpki_report_repeats(&reporter, "");
    if (result == BPK_OK) {
        result = plan_parts(&run, &failure);
    }
    result = result == BPK_OK ? run_parts(&run) : bpki_log_failure(item, place->label, &failure);
    bpki_buffer_free(&run.parts);
    bpki_mapped_archive_close(&run.mapped);
    return result;
}

bpk_result bpki_run_archive(item_run *run) {
    char nothing[] = "";
    return run_archive(run, &(inner_place){(char *)run->item.path, nothing, nothing}, NULL, 1);
}
