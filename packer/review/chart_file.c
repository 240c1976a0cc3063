#include "packer/review/chart_file.h"

#include "packer/build/selection.h"
#include "packer/encode/encode.h"
#include "packer/song/charts/compile.h"
#include "packer/song/open/song_rules.h"
#include "packer/song/os/paths.h"
#include "packer/song/source/file_kinds.h"
#include "packer/song/source/folder.h"
#include "packer/song/source/names.h"

#include <stdlib.h>

/* As deep as "song/add-ons/7keys/a.bms". */
#define MAX_FOLDERS_UP 2

typedef struct given_chart {
    const char *path;
    const bpk_packer_options *options;
    song_reporter silent;
} given_chart;

bool bpki_is_chart_file(const char *path) {
    return bpki_is_chart_name(bpki_disk_base_name(path)) && kind_at(path) == OS_FILE;
}

bpk_file_id bpki_find_chart_on_disk(const song_source *source, const char *path) {
    os_status wanted;
    if (bpki_os_status(path, &wanted) != 0) {
        return BPK_NO_FILE;
    }
    bpk_file_id found = BPK_NO_FILE;
    for (uint32_t i = 0; i < source_count(source); i++) {
        const source_file *file = source_at(source, i);
        os_status status;
        if (!file->path || !bpki_is_chart_name(file->name) || bpki_os_status(file->path, &status) != 0 ||
            !is_same_file(&status, &wanted)) {
            continue;
        }
        /* Of several links to one file, the one that was named. */
        if (found == BPK_NO_FILE || strcmp(bpki_disk_base_name(file->path), bpki_disk_base_name(path)) == 0) {
            found = i;
        }
    }
    return found;
}

/* One guess at the song, and how well the chart does in it. */
typedef struct listing {
    char *folder;
    song_source source;
    bpk_file_id chart;
    uint64_t found_count;
    uint32_t missing_count;
    bool misses_a_path;
} listing;

static void close_listing(listing *guess) {
    bpki_source_close(&guess->source);
    free(guess->folder);
}

/* A chart that cannot be read misses nothing. Loading it says why. */
static void try_chart(listing *guess) {
    file_resolver resolver;
    (void)bpki_rehearse_chart(&resolver, &guess->source, source_at(&guess->source, guess->chart), &guess->missing_count,
                              &(bpk_error){0});
    guess->found_count = resolver.found_count;
    guess->misses_a_path = resolver.misses_a_path;
    bpki_resolver_close(&resolver);
}

static bool lies_below(const void *user, const char *name) {
    (void)user;
    return strchr(name, '/') != NULL;
}

static bpk_result list_files(given_chart *given, bool goes_below, song_source *source, bpk_error *error) {
    song_bounds bounds = {.is_foreign = goes_below ? NULL : lies_below};
    bpk_result result = bpki_list_folder_within(source, bounds, &given->silent, error);
    if (result == BPK_OK) {
        result = bpki_decode_names(source, error);
    }
    if (result == BPK_OK) {
        result = bpki_make_names_unique(source, &given->silent, error);
    }
    if (result == BPK_OK) {
        bpki_apply_reading_options(source);
    }
    return result;
}

/* Close the listing after a failure too. */
static bpk_result open_listing(given_chart *given, const char *folder, bool goes_below, listing *guess,
                               bpk_error *error) {
    *guess = (listing){.folder = bpki_copy_text(folder)};
    if (!guess->folder) {
        return FAIL_MEMORY(error);
    }
    guess->source = empty_source(guess->folder, given->options);
    bpk_result result = list_files(given, goes_below, &guess->source, error);
    if (result != BPK_OK) {
        return result;
    }
    guess->chart = bpki_find_chart_on_disk(&guess->source, given->path);
    if (guess->chart == BPK_NO_FILE) {
        os_error failure = bpki_os_can_read(given->path);
        return failure ? FAIL_TO_OPEN(error, given->path, failure)
                       : FAIL_IN(error, given->path, BPK_ERROR_SOURCE, "the chart is left out of its song");
    }
    try_chart(guess);
    return BPK_OK;
}

/* A wider listing that fails, or finds no more, changes nothing. */
static void try_wider(given_chart *given, const char *folder, listing *best) {
    listing wider;
    bpk_error ignored;
    if (open_listing(given, folder, true, &wider, &ignored) == BPK_OK && wider.missing_count < best->missing_count) {
        close_listing(best);
        *best = wider;
    } else {
        close_listing(&wider);
    }
}

static void look_above(given_chart *given, const char *folder, int folders_left, listing *best) {
    if (folders_left == 0 || best->missing_count == 0) {
        return;
    }
    char *above = bpki_disk_join(folder, "..");
    if (!above) {
        return;
    }
    if (bpki_is_chart_folder(above)) {
        try_wider(given, above, best);
    } else {
        look_above(given, above, folders_left - 1, best);
    }
    free(above);
}

/* A song's link may not lead out of it, so a chart that is a link is taken where it really lies. */
static char *folder_of(const char *chart) {
    os_status status;
    char *real = NULL;
    if (bpki_os_link_status(chart, &status) == 0 && status.kind == OS_LINK && bpki_os_real_path(chart, &real) == 0) {
        chart = real;
    }
    size_t length = (size_t)(bpki_disk_base_name(chart) - chart);
    char *folder = length > 0 ? bpki_copy_start(chart, length) : bpki_copy_text(".");
    free(real);
    return folder;
}

bpk_result bpki_list_around_chart(const char *path, const bpk_packer_options *options, song_source *source,
                                  char **song_folder, bpk_file_id *chart, bpk_error *error) {
    given_chart *given =
        &(given_chart){path, options, {.listener = listener_of(options), .source = path, .muted = true}};
    char *folder = folder_of(path);
    if (!folder) {
        return FAIL_MEMORY(error);
    }
    listing best;
    bpk_result result = open_listing(given, folder, false, &best, error);
    if (result == BPK_OK && best.misses_a_path) {
        try_wider(given, folder, &best);
    }
    if (result == BPK_OK && (best.misses_a_path || best.missing_count >= best.found_count)) {
        look_above(given, folder, MAX_FOLDERS_UP, &best);
    }
    free(folder);
    *song_folder = best.folder;
    *source = best.source;
    *chart = best.chart;
    return result;
}
