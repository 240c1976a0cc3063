#include "packer/library/scan/archive_map.h"

#include "packer/encode/encode.h"
#include "packer/input/archive.h"
#include "packer/song/base/blame.h"
#include "packer/song/base/path.h"
#include "packer/song/source/file_kinds.h"

static bpk_result list_folder(const song_source *entries, const char *name, song_source *folder, bpk_error *error) {
    bpk_result result = BPK_OK;
    for (uint32_t i = bpki_source_search(entries, name);
         i < source_count(entries) && lies_in(source_at(entries, i)->name, name) && result == BPK_OK; i++) {
        source_file file = *source_at(entries, i);
        file.name = bpki_copy_text(file.name + strlen(name));
        file.disk_name = file.name ? bpki_copy_text(file.name) : NULL;
        result = bpki_source_add(folder, file, error);
    }
    return result;
}

static bpk_result judge_folder(void *user, const char *name, folder_verdict *verdict, bpk_error *error) {
    mapped_archive *mapped = user;
    song_source *entries = &mapped->archive.entries;
    bpk_result result = check_for_cancel(mapped->reporter, error);
    if (result == BPK_OK && !mapped->has_fetched_charts) {
        mapped->has_fetched_charts = true;
        result = bpki_archive_fetch(&mapped->archive, entries, bpki_is_chart_name, mapped->reporter, error);
    }
    if (result != BPK_OK) {
        return result;
    }
    song_source folder = empty_source(entries->label, entries->options);
    folder.is_tree = true;
    result = list_folder(entries, name, &folder, error);
    if (result == BPK_OK) {
        result = bpki_judge_folder(&folder, verdict, error);
    }
    bpki_source_close(&folder);
    return result;
}

/* Any fault but a fatal one is met again, and reported, when its song is taken out. */
static bpk_result inner_archive_holds_a_song(void *user, const char *name, bool *holds_one, bpk_error *error) {
    mapped_archive *mapped = user;
    const song_source *entries = &mapped->archive.entries;
    song_source holder = empty_source(entries->label, entries->options);
    bpk_result result =
        bpki_archive_fetch_one(&mapped->archive, bpki_source_search(entries, name), &holder, mapped->reporter, error);
    if (result == BPK_OK) {
        archive_place place = {.label = name, .entry = source_at(&holder, 0)};
        result =
            bpki_archive_holds_a_song(place, mapped->depth + 1, entries->options, mapped->reporter, holds_one, error);
    }
    bpki_source_close(&holder);
    return if_fatal(result);
}

static bpk_result list_sites(mapped_archive *mapped, bpk_error *error) {
    const song_source *entries = &mapped->archive.entries;
    lookup_table seen = {0};
    bool ignores_hidden = bpki_ignores_hidden(entries);
    for (uint32_t i = 0; i < source_count(entries); i++) {
        const char *name = source_at(entries, i)->name;
        if (ignores_hidden && bpki_is_hidden_name(name)) {
            continue;
        }
        bool is_chart = bpki_is_chart_name(name);
        size_t length = is_chart ? folder_length_of(name) : strlen(name);
        bool is_pack = mapped->map.scope == MAP_ALL && bpki_is_pack_name(name) && !bpki_is_sidecar(name);
        site_kind kind = is_chart ? SITE_CHART_FOLDER : is_pack ? SITE_PACK : SITE_ARCHIVE;
        if ((is_chart || is_pack || bpki_is_archive_name(name)) && bpki_table_add(&seen, name, length, i) == i) {
            bpki_map_add(&mapped->map, bpki_copy_start(name, length), kind, 0);
        }
    }
    mapped->map.sites.failed |= seen.failed;
    bpki_table_free(&seen);
    return mapped->map.sites.failed ? FAIL_MEMORY(error) : BPK_OK;
}

static bpk_result open_and_list(mapped_archive *mapped, archive_place place, uint32_t depth, map_scope scope,
                                const bpk_packer_options *options, song_reporter *reporter, bpk_error *error) {
    *mapped = (mapped_archive){
        .map = {.examiner = {judge_folder, inner_archive_holds_a_song, mapped}, .options = options, .scope = scope},
        .depth = depth,
        .reporter = reporter};
    if (depth > MAX_ARCHIVE_DEPTH) {
        return FAIL_TOO_DEEP(error, place.label);
    }
    bpk_result result = bpki_archive_open(&mapped->archive, place, options, reporter, error);
    return result == BPK_OK ? list_sites(mapped, error) : result;
}

bpk_result bpki_map_archive(mapped_archive *mapped, archive_place place, uint32_t depth, map_scope scope,
                            const bpk_packer_options *options, song_reporter *reporter, bpk_error *error) {
    bpk_result result = open_and_list(mapped, place, depth, scope, options, reporter, error);
    return result == BPK_OK ? bpki_map_settle(&mapped->map, error) : result;
}

void bpki_mapped_archive_close(mapped_archive *mapped) {
    bpki_map_free(&mapped->map);
    bpki_archive_close(&mapped->archive);
}

bpk_result bpki_archive_holds_a_song(archive_place place, uint32_t depth, const bpk_packer_options *options,
                                     const song_reporter *reporter, bool *holds_one, bpk_error *error) {
    *holds_one = false;
    song_reporter silent = {.listener = reporter->listener, .source = reporter->source, .muted = true};
    mapped_archive mapped;
    bpk_result result = open_and_list(&mapped, place, depth, MAP_SONGS, options, &silent, error);
    for (uint32_t i = 0; i < site_count(&mapped.map) && result == BPK_OK && !*holds_one; i++) {
        song_site *site = site_at(&mapped.map, i);
        if (site->kind == SITE_ARCHIVE) {
            result = inner_archive_holds_a_song(&mapped, site->name, holds_one, error);
        } else {
            result = bpki_map_judge(&mapped.map, site, error);
            *holds_one = site->verdict.finds_most;
        }
    }
    bpki_mapped_archive_close(&mapped);
    return if_fatal(result);
}
