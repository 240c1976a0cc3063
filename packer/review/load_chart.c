#include "packer/review/load_chart.h"

#include "packer/song/base/blame.h"
#include "packer/song/charts/statistics.h"
#include "packer/song/media/store.h"
#include "packer/song/open/plan.h"
#include "packer/song/os/paths.h"
#include "packer/song/source/file_kinds.h"
#include "runtime/chart/first_use.h"

#include <stdlib.h>

/* An archive is read in its own order, so the files that a chart has to choose among are found and expanded first. */
static bpk_result fetch_rivals(bpk_review *review, const source_file *file, bpk_error *error) {
    uint32_t count = source_count(&review->source);
    bool *is_rival = bpki_allocate(NULL, count, sizeof *is_rival, error);
    if (!is_rival) {
        return BPK_ERROR_MEMORY;
    }
    file_resolver resolver;
    bpk_result result = bpki_rehearse_chart(&resolver, &review->source, file, &(uint32_t){0}, error);
    for (uint32_t i = 0; i < count && result == BPK_OK; i++) {
        is_rival[i] = resolver.roles[i] & ROLE_RIVAL;
    }
    bpki_resolver_close(&resolver);
    if (result == BPK_OK) {
        result = bpki_review_fetch(review, is_rival, error);
    }
    free(is_rival);
    return result;
}

static bpk_result compile_in_song(bpk_review *review, const source_file *file, uint32_t flags, compiled_chart *compiled,
                                  bpk_chart **chart, bpk_error *error) {
    file_resolver resolver;
    /* Opening it speaks of the song's names as a whole, which is a matter for a check. */
    song_reporter silent = silent_reporter(&review->reporter);
    bpk_result result = bpki_resolver_open(&resolver, &review->source, &silent, error);
    resolver.reporter = &review->reporter;
    resolver.trusts_names = flags & BPK_REVIEW_TRUST_NAMES;
    if (result == BPK_OK && is_archived(review) && !resolver.trusts_names) {
        result = fetch_rivals(review, file, error);
    }
    if (result == BPK_OK) {
        result = bpki_read_and_compile(&resolver, file, compiled, chart, error);
    }
    bpki_report_repeats(&review->reporter, "");
    bpki_resolver_close(&resolver);
    return result;
}

/* The compiler's faults name no file. */
static bpk_result blame_chart(const bpk_review *review, const source_file *file, const bpk_error *fault,
                              bpk_error *error) {
    if (*fault->name) {
        return FAIL_IN(error, fault->name, fault->result, "%s", fault->message);
    }
    char *in_source = bpki_disk_join(review->path, file->name);
    const char *place = file->path ? file->path : in_source;
    bpki_error_set(error, fault->result, "the chart cannot be read: %s", fault->message);
    bpki_error_locate(error, place ? place : review->path, 0);
    free(in_source);
    return fault->result;
}

bpk_result bpki_review_compile(bpk_review *review, const source_file *file, const bpk_chart_options *options,
                               uint32_t flags, compiled_chart *compiled, bpk_chart **chart, bpk_error *error) {
    *chart = NULL;
    bpk_chart_options draws;
    bpk_result result = COPY_OPTIONS(bpk_chart_options, &draws, options, error);
    if (result != BPK_OK) {
        return result;
    }
    bpk_error fault = {0};
    result = compile_in_song(review, file, flags, compiled, chart, &fault);
    if (result == BPK_OK && (*chart)->info.draw_count > 0) {
        bpk_chart_close(*chart);
        chart_input input = bpki_compiled_input(compiled, source_count(&review->source), draws);
        result = bpki_chart_build(&input, NULL, chart, &fault);
    }
    if (result != BPK_OK) {
        bpk_chart_close(*chart);
        *chart = NULL;
        blame_chart(review, file, &fault, error);
    }
    return result;
}

/* Keeps what holds for every draw. */
static void start_summary(bpk_review *review, const bpk_chart_summary *listed) {
    review->loaded = (bpk_chart_summary){.missing_files = listed->missing_files};
    memcpy(review->loaded.md5, listed->md5, sizeof listed->md5);
    memcpy(review->loaded.sha256, listed->sha256, sizeof listed->sha256);
}

static bpk_result load_from_pack(bpk_review *review, bpk_file_id file, const bpk_chart_options *options,
                                 bpk_chart **chart, bpk_error *error) {
    const bpk_pack *pack = review->source.pack;
    const char *name = file == BPK_NO_FILE ? NULL : source_at(&review->source, file)->name;
    bpk_result result = blame_pack(bpki_chart_load_fixed(pack, name, options, chart, error), review->path, error);
    const bpk_chart_summary *listed;
    for (uint32_t i = 0; result == BPK_OK && (listed = bpk_summary_chart(bpk_pack_summary(pack), i)); i++) {
        if (strcmp(listed->name, (*chart)->info.name) == 0) {
            start_summary(review, listed);
        }
    }
    return result;
}

static bpk_result load_from_text(bpk_review *review, bpk_file_id file, const bpk_chart_options *options, uint32_t flags,
                                 bpk_chart **chart, bpk_error *error) {
    compiled_chart compiled = {0};
    bpk_result result =
        bpki_review_compile(review, source_at(&review->source, file), options, flags, &compiled, chart, error);
    start_summary(review, &compiled.summary);
    bpki_compiled_chart_free(&compiled);
    return result;
}

/* A chart that cannot be read is worth nothing. */
static bpk_result weigh_chart(const bpk_review *review, bpk_file_id file, chart_worth *worth, bpk_error *error) {
    song_reporter silent = silent_reporter(&review->reporter);
    file_resolver resolver;
    compiled_chart compiled = {0};
    bpk_chart *chart = NULL;
    bpk_error fault;
    bpk_result result = bpki_resolver_open(&resolver, &review->source, &silent, &fault);
    resolver.trusts_names = true;
    if (result == BPK_OK) {
        result = bpki_read_and_compile(&resolver, source_at(&review->source, file), &compiled, &chart, &fault);
    }
    *worth = result == BPK_OK ? bpki_chart_worth(chart) : HAS_NOTHING;
    bpk_chart_close(chart);
    bpki_compiled_chart_free(&compiled);
    bpki_resolver_close(&resolver);
    return result == BPK_ERROR_MEMORY ? FAIL_MEMORY(error) : BPK_OK;
}

/* Replaces the chart of the file `first` with a later one that plays more, as bpk_chart_load() does. */
static bpk_result pass_over_template(bpk_review *review, bpk_file_id first, const bpk_chart_options *options,
                                     uint32_t flags, bpk_chart **chart, bpk_error *error) {
    bpk_file_id best = first;
    chart_worth best_worth = bpki_chart_worth(*chart);
    bpk_result result = BPK_OK;
    for (uint32_t i = first + 1; i < source_count(&review->source) && best_worth < HAS_SOUND && result == BPK_OK; i++) {
        chart_worth worth = HAS_NOTHING;
        result =
            bpki_is_chart_name(source_at(&review->source, i)->name) ? weigh_chart(review, i, &worth, error) : BPK_OK;
        if (worth > best_worth) {
            best = i;
            best_worth = worth;
        }
    }
    if (result == BPK_OK && best == first) {
        return BPK_OK;
    }
    bpk_chart_close(*chart);
    *chart = NULL;
    return result == BPK_OK ? load_from_text(review, best, options, flags, chart, error) : result;
}

/* As in a pack, where a chart that cannot be read is only a file. If none can, the first one's fault is the answer. */
static bpk_result load_first_readable(bpk_review *review, const bpk_chart_options *options, uint32_t flags,
                                      bpk_chart **chart, bpk_error *error) {
    bpk_result first = FAIL_IN(error, review->path, BPK_ERROR_NOT_FOUND, "there is " NO_CHART);
    for (uint32_t i = 0; i < source_count(&review->source); i++) {
        if (!bpki_is_chart_name(source_at(&review->source, i)->name)) {
            continue;
        }
        bpk_error fault;
        bpk_result result = load_from_text(review, i, options, flags, chart, &fault);
        if (result == BPK_OK) {
            return pass_over_template(review, i, options, flags, chart, error);
        }
        if (result != BPK_ERROR_SOURCE || first == BPK_ERROR_NOT_FOUND) {
            first = FAIL_IN(error, fault.name, result, "%s", fault.message);
        }
        if (result != BPK_ERROR_SOURCE) {
            break;
        }
    }
    return first;
}

static bpk_result load(bpk_review *review, const char *name, const bpk_chart_options *options, uint32_t flags,
                       bpk_chart **chart, bpk_error *error) {
    bpk_file_id file = review->given_chart;
    bpk_result result = name ? bpki_find_chart(review, name, &file, error) : BPK_OK;
    if (result != BPK_OK) {
        return result;
    }
    if (review->source.pack) {
        return load_from_pack(review, file, options, chart, error);
    }
    if (file == BPK_NO_FILE) {
        return load_first_readable(review, options, flags, chart, error);
    }
    return load_from_text(review, file, options, flags, chart, error);
}

bpk_result bpk_review_load_chart(bpk_review *review, const char *name, const bpk_chart_options *options, uint32_t flags,
                                 bpk_chart **chart, const bpk_chart_summary **summary, bpk_error *error) {
    *chart = NULL;
    if (flags & ~BPK_REVIEW_TRUST_NAMES) {
        return FAIL_UNKNOWN_FLAGS(error);
    }
    review->loaded = (bpk_chart_summary){0};
    bpk_result result = load(review, name, options, flags, chart, error);
    if (result != BPK_OK || !summary) {
        return result;
    }
    summarise_chart(&(*chart)->info, &review->loaded);
    bpki_buffer_free(&review->density);
    result = bpki_count_statistics(*chart, &review->loaded, &review->density, error);
    if (result != BPK_OK) {
        bpk_chart_close(*chart);
        *chart = NULL;
    }
    *summary = result == BPK_OK ? &review->loaded : NULL;
    return result;
}

/* ---- The summary of the song's charts. */

static bpk_result copy_from_pack(const bpk_review *review, bpk_file_id only_chart, bpk_summary **summary,
                                 bpk_error *error) {
    song_summary packed = *(const song_summary *)bpk_pack_summary(review->source.pack);
    if (only_chart != BPK_NO_FILE) {
        const char *name = source_at(&review->source, only_chart)->name;
        const bpk_chart_summary *end = packed.charts + packed.song.chart_count;
        while (packed.charts < end && strcmp(packed.charts->name, name) != 0) {
            packed.charts++;
        }
        if (packed.charts == end) {
            return FAIL_IN(error, review->path, BPK_ERROR_SOURCE, "%s could not be read when it was packed", name);
        }
        packed.song.chart_count = 1;
    }
    bpk_result result = bpki_summary_copy(&packed, summary, error);
    if (result == BPK_OK) {
        (*summary)->pack_size = packed.song.pack_size;
        (*summary)->profile = packed.song.profile;
        (*summary)->layout = packed.song.layout;
    }
    return result;
}

static void count_files(song_plan *plan, bool only_used) {
    bpk_summary *song = &plan->summary.song;
    song->source_size = song->file_count = song->sound_count = song->image_count = 0;
    for (uint32_t i = 0; i < plan->file_count; i++) {
        const planned_file *file = &plan->files[i];
        if (only_used && !file->is_used) {
            continue;
        }
        song->file_count++;
        song->source_size += source_at(plan->source, file->number)->size;
        song->sound_count += (file->expected & EXPECT_SOUND) != 0;
        song->image_count += file->expected == EXPECT_IMAGE;
    }
}

/* With one chart, the files around it may belong to anything, so only those that it names are counted. */
static bpk_result summarise_text(bpk_review *review, bpk_file_id only_chart, bpk_summary **summary, bpk_error *error) {
    uint32_t count = source_count(&review->source);
    bool *is_wanted = bpki_allocate(NULL, count, sizeof *is_wanted, error);
    if (!is_wanted) {
        return BPK_ERROR_MEMORY;
    }
    for (uint32_t i = 0; i < count; i++) {
        is_wanted[i] =
            only_chart == BPK_NO_FILE || i == only_chart || !bpki_is_chart_name(source_at(&review->source, i)->name);
    }
    song_source part = bpki_review_part(review, is_wanted);
    song_plan plan = {0};
    bpk_result result = part.files.failed ? FAIL_MEMORY(error) : bpki_plan_open(&plan, &part, &review->reporter, error);
    if (result == BPK_OK) {
        count_files(&plan, only_chart != BPK_NO_FILE);
        result = bpki_summary_copy(&plan.summary, summary, error);
    }
    bpki_report_repeats(&review->reporter, "");
    bpki_plan_close(&plan);
    ARRAY_FREE(part.files);
    free(is_wanted);
    return result;
}

bpk_result bpk_review_summary(bpk_review *review, const char *name, bpk_summary **summary, bpk_error *error) {
    *summary = NULL;
    bpk_file_id only_chart = review->given_chart;
    bpk_result result = name ? bpki_find_chart(review, name, &only_chart, error) : BPK_OK;
    if (result != BPK_OK) {
        return result;
    }
    return (review->source.pack ? copy_from_pack(review, only_chart, summary, error)
                                : summarise_text(review, only_chart, summary, error));
}
