/* Opening a song of any kind, and getting at its files and charts. */
#include "packer/review/review.h"

#include "packer/encode/encode.h"
#include "packer/input/archive.h"
#include "packer/input/open.h"
#include "packer/pack/options.h"
#include "packer/song/open/song_rules.h"
#include "packer/song/os/paths.h"
#include "packer/song/source/file_kinds.h"
#include "packer/song/text/name_key.h"

#include <stdlib.h>

/* Odd files that no chart may ever ask for are a matter for `check`, so the listing is silent. */
static bpk_result list_song(bpk_review *review, bpk_error *error) {
    if (bpki_is_chart_file(review->path)) {
        song_source model = empty_source(review->path, &review->options);
        chart_song song;
        bpk_result result = bpki_find_song_of_chart(review->path, &model, &song, error);
        review->folder = song.folder;
        review->source = song.source;
        review->given_chart = song.chart;
        return result;
    }
    song_reporter silent = {.listener = listener_of(&review->options), .source = review->path, .muted = true};
    review->source = empty_source(review->path, &review->options);
    review->source.lasting_archive = &review->archive;
    bpk_result result = bpki_source_open(&review->source, NULL, &silent, error);
    return result == BPK_OK ? bpki_apply_reading_options(&review->source, error) : result;
}

bpk_result bpk_review_open(const char *source, const bpk_packer_options *options, bpk_review **review,
                           bpk_error *error) {
    *review = NULL;
    bpk_review *opened = bpki_allocate_zeroed(NULL, 1, sizeof *opened, error);
    if (!opened) {
        return BPK_ERROR_MEMORY;
    }
    opened->given_chart = BPK_NO_FILE;
    opened->path = bpki_copy_text(source);
    bpk_result result = opened->path ? bpki_take_options(&opened->options, options, 0, error) : FAIL_MEMORY(error);
    if (result == BPK_OK) {
        result = list_song(opened, error);
    }
    if (result != BPK_OK) {
        bpk_review_close(opened);
        return result;
    }
    opened->reporter = (song_reporter){.listener = listener_of(&opened->options), .source = opened->source.label};
    *review = opened;
    return BPK_OK;
}

void bpk_review_close(bpk_review *review) {
    if (!review) {
        return;
    }
    bpki_source_close(&review->source);
    bpki_archive_close(&review->archive);
    bpki_buffer_free(&review->density);
    free(review->compared[0]);
    free(review->compared[1]);
    free(review->folder);
    free(review->path);
    free(review);
}

bpk_result bpki_review_open_pack(bpk_review *review, bpk_file_id only_chart, bool trusts_names, song_reporter *reporter,
                                 bpk_pack **pack, bpk_error *error) {
    *pack = review->source.pack;
    lazy_song song = {
        .source = &review->source, .reporter = reporter, .only_chart = only_chart, .trusts_names = trusts_names};
    return *pack ? BPK_OK : bpki_lazy_pack_open(&song, pack, error);
}

void bpki_review_close_pack(bpk_review *review, bpk_pack *pack) {
    bpk_pack_close(pack == review->source.pack ? NULL : pack);
    bpki_report_repeats(&review->reporter, "");
}

bpk_result bpki_review_fetch(bpk_review *review, const bool *is_wanted, bpk_error *error) {
    if (!review->source.spool) {
        return BPK_OK;
    }
    /* It borrows its files. */
    song_source part = review->source;
    part.files = (song_source){0}.files;
    for (uint32_t i = 0; i < source_count(&review->source); i++) {
        if (is_wanted[i]) {
            ARRAY_ADD(part.files, *source_at(&review->source, i));
        }
    }
    if (part.files.failed) {
        ARRAY_FREE(part.files);
        return FAIL_MEMORY(error);
    }
    bpk_result result = bpki_archive_fetch(&review->archive, &part, NULL, &review->reporter, error);
    for (uint32_t i = 0, fetched = 0; i < source_count(&review->source); i++) {
        if (is_wanted[i]) {
            *source_at(&review->source, i) = *source_at(&part, fetched++);
        }
    }
    ARRAY_FREE(part.files);
    return result;
}

bpk_result bpki_review_fetch_rivals(bpk_review *review, const source_file *chart, bpk_error *error) {
    if (!review->source.spool) {
        return BPK_OK;
    }
    uint32_t count = source_count(&review->source);
    bool *is_rival = bpki_allocate(NULL, count, sizeof *is_rival, error);
    if (!is_rival) {
        return BPK_ERROR_MEMORY;
    }
    file_resolver resolver;
    bpk_error fault;
    bpk_result result = bpki_rehearse_chart(&resolver, &review->source, chart, &(uint32_t){0}, &fault);
    for (uint32_t i = 0; i < count && result == BPK_OK; i++) {
        is_rival[i] = resolver.roles[i] & ROLE_RIVAL;
    }
    bpki_resolver_close(&resolver);
    result = result == BPK_OK ? bpki_review_fetch(review, is_rival, error)
                              : bpki_blame_chart(&review->source, chart, &fault, error);
    free(is_rival);
    return result;
}

const char *bpk_review_file_name(const bpk_review *review, bpk_file_id file) {
    if (review->source.pack) {
        const bpk_file_info *info = bpk_file_get_info(review->source.pack, file);
        return info ? info->name : NULL;
    }
    return file < source_count(&review->source) ? source_at(&review->source, file)->name : NULL;
}

/* ---- Finding the chart that a person means. */

/* An error's message has room for about twice this. */
#define MAX_LIST_SIZE 240u

/* From worst to best. Only charts that fit equally well make a name ambiguous. */
typedef enum name_fit { FITS_NOT, FITS_A_PART, FITS_THE_STEM, FITS_IN_ANY_CASE, FITS_EXACTLY } name_fit;

typedef struct name_search {
    const song_source *source;
    const char *typed;
    char *key;
    bool failed; /* for lack of memory */
} name_search;

static name_fit fit_of(name_search *search, const source_file *file) {
    if (strcmp(file->name, search->typed) == 0 || strcmp(file->disk_name, search->typed) == 0) {
        return FITS_EXACTLY;
    }
    char *key = bpki_name_key(file->name);
    name_fit fit = FITS_NOT;
    if (!key) {
        search->failed = true;
    } else if (strcmp(key, search->key) == 0) {
        fit = FITS_IN_ANY_CASE;
    } else if (stem_length_of(key) == strlen(search->key) && after_word(key, search->key)) {
        fit = FITS_THE_STEM;
    } else if (*search->key && strstr(key, search->key)) {
        fit = FITS_A_PART;
    }
    free(key);
    return fit;
}

/* "a.bms, b.bms, ...": the charts that fit at least so well. */
static char *list_charts(name_search *search, name_fit least) {
    byte_buffer list = {0};
    for (uint32_t i = 0; i < source_count(search->source); i++) {
        const source_file *file = source_at(search->source, i);
        if (!bpki_is_chart_name(file->name) || fit_of(search, file) < least) {
            continue;
        }
        put_bytes(&list, ", ", list.size > 0 ? 2 : 0);
        if (list.size + strlen(file->name) > MAX_LIST_SIZE) {
            put_bytes(&list, "...", 3);
            break;
        }
        put_bytes(&list, file->name, strlen(file->name));
    }
    return bpki_finish_text(&list);
}

static bool names_another_file(const name_search *search) {
    for (uint32_t i = 0; i < source_count(search->source); i++) {
        if (strcmp(source_at(search->source, i)->name, search->typed) == 0) {
            return true;
        }
    }
    return false;
}

static bpk_result fail_to_find(name_search *search, const char *path, name_fit best, bpk_error *error) {
    char *list = list_charts(search, best);
    if (!list || search->failed) {
        free(list);
        return FAIL_MEMORY(error);
    }
    const char *charts = *list ? list : "none";
    if (best != FITS_NOT) {
        bpki_error_set(error, BPK_ERROR_NOT_FOUND, "\"%s\" fits several charts, so give more of the name: %s",
                       search->typed, charts);
    } else if (names_another_file(search)) {
        bpki_error_set(error, BPK_ERROR_NOT_FOUND, "%s is not a chart; the song's charts: %s", search->typed, charts);
    } else {
        bpki_error_set(error, BPK_ERROR_NOT_FOUND,
                       "the song has no file called %s, and no chart with that in its name; its charts: %s",
                       search->typed, charts);
    }
    bpki_error_locate(error, path, 0);
    free(list);
    return BPK_ERROR_NOT_FOUND;
}

/* "song.ck/a.bms" is how a chart is told from a file of its name, also where the source is no folder. */
static bpk_file_id find_by_whole_path(const bpk_review *review, const char *typed) {
    bpk_file_id found = BPK_NO_FILE;
    for (uint32_t i = 0; i < source_count(&review->source) && found == BPK_NO_FILE; i++) {
        const char *name = source_at(&review->source, i)->name;
        char *path = bpki_is_chart_name(name) ? bpki_disk_join(review->source.label, name) : NULL;
        found = path && strcmp(path, typed) == 0 ? i : BPK_NO_FILE;
        free(path);
    }
    return found;
}

bpk_result bpki_find_chart(const bpk_review *review, const char *typed, bpk_file_id *file, bpk_error *error) {
    name_search search = {.source = &review->source, .typed = typed, .key = bpki_name_key(typed)};
    if (!search.key) {
        return FAIL_MEMORY(error);
    }
    name_fit best = FITS_NOT;
    *file = BPK_NO_FILE;
    for (uint32_t i = 0; i < source_count(search.source); i++) {
        const source_file *candidate = source_at(search.source, i);
        name_fit fit = bpki_is_chart_name(candidate->name) ? fit_of(&search, candidate) : FITS_NOT;
        if (fit >= best) {
            *file = fit > best ? i : BPK_NO_FILE;
            best = fit;
        }
    }
    /* A shell completes a name to a path. */
    if (*file == BPK_NO_FILE) {
        *file = bpki_find_chart_on_disk(search.source, typed);
    }
    if (*file == BPK_NO_FILE) {
        *file = find_by_whole_path(review, typed);
    }
    bool is_found = *file != BPK_NO_FILE && !search.failed;
    bpk_result result = is_found ? BPK_OK : fail_to_find(&search, review->path, best, error);
    free(search.key);
    return result;
}
