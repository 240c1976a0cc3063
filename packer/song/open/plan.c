#include "packer/song/open/plan.h"

#include "packer/song/base/path.h"
#include "packer/song/media/store.h"
#include "packer/song/source/file_kinds.h"
#include "runtime/chart/first_use.h"
#include "runtime/pack/pack.h"

#include <stdlib.h>

/* Before any chart time: a song list shows these without loading the song. */
#define SHOWN_FIRST (-1)

typedef struct planner {
    song_plan *plan;
    song_reporter silent; /* for the charts whose faults are old news */
    file_resolver resolver;
    bpk_file_id cover;
    size_t cover_rank; /* 0 for a stage image, 1 for a banner, 2 for a background */
    bpk_file_id preview;
    bpk_error first_fault;
    bool keeps_outlines;
} planner;

static void note_use(void *user, const file_use *use) {
    planned_file *file = &((song_plan *)user)->files[use->file];
    file->first_use_us = use->heard_us < file->first_use_us ? use->heard_us : file->first_use_us;
}

static void note_chart(planner *state, const bpk_chart *chart) {
    const bpk_file_id covers[] = {chart->info.stage_image, chart->info.banner_image, chart->info.back_image};
    for (size_t rank = 0; rank < COUNT_OF(covers) && rank < state->cover_rank; rank++) {
        if (covers[rank] != BPK_NO_FILE && bpki_decodes_as_image(&state->resolver, covers[rank])) {
            state->cover = covers[rank];
            state->cover_rank = rank;
        }
    }
    state->preview = state->preview == BPK_NO_FILE ? chart->info.preview_sound : state->preview;
    bpki_chart_visit_uses(chart, note_use, state->plan);
}

static bpk_result compile_and_note(planner *state, const source_file *file, compiled_chart *compiled,
                                   bpk_error *error) {
    compiled->wants_outline = state->keeps_outlines;
    bpk_chart *chart;
    bpk_result result = bpki_read_and_compile(&state->resolver, file, compiled, &chart, error);
    if (result == BPK_OK) {
        note_chart(state, chart);
        result = state->resolver.failed ? FAIL_MEMORY(error) : BPK_OK;
    }
    bpk_chart_close(chart);
    return result;
}

/* A chart that cannot be read stays in the song as a plain file. */
static bpk_result plan_chart(planner *state, planned_file *planned, bpk_error *error) {
    song_plan *plan = state->plan;
    const source_file *file = source_at(plan->source, planned->number);
    compiled_chart *compiled = bpki_allocate_zeroed(NULL, 1, sizeof *compiled, error);
    if (!compiled) {
        return BPK_ERROR_MEMORY;
    }
    song_reporter *reporter = is_news(plan->source, file) ? plan->reporter : &state->silent;
    state->resolver.reporter = reporter;
    bpk_error fault;
    bpk_result result = compile_and_note(state, file, compiled, &fault);
    if (result == BPK_OK) {
        planned->chart = compiled;
        plan->summary.charts[plan->summary.song.chart_count++] = compiled->summary;
    } else {
        bpki_compiled_chart_free(compiled);
        free(compiled);
    }
    if ((result == BPK_ERROR_SOURCE || result == BPK_ERROR_LIMIT) &&
        !(plan->source->is_addition && is_news(plan->source, file))) {
        bpki_report(reporter, BPK_FINDING_UNDECODABLE, file->name, 0,
                    "the chart cannot be read, and is kept as a plain file: %s", fault.message);
        state->first_fault = state->first_fault.result == BPK_OK ? fault : state->first_fault;
        result = BPK_OK;
    } else if (result != BPK_OK) {
        bpki_error_set(error, result, "%s", fault.message);
        bpki_error_locate(error, *fault.name ? fault.name : place_of(file), 0);
    }
    state->resolver.reporter = plan->reporter;
    return result;
}

/* beatoraja also takes a sound whose name starts with "preview". */
static bool is_named_as_preview(const char *name) {
    return after_word(bpki_base_name(name), "preview") && bpki_has_extension(name, bpki_sound_extensions);
}

static bpk_file_id find_preview(const song_source *source) {
    for (uint32_t i = 0; i < source_count(source); i++) {
        const char *name = source_at(source, i)->name;
        if (is_named_as_preview(name) && !strchr(name, '/')) {
            return i;
        }
    }
    return BPK_NO_FILE;
}

static const char *show_first(song_plan *plan, bpk_file_id file) {
    if (file == BPK_NO_FILE) {
        return "";
    }
    plan->files[file].first_use_us = SHOWN_FIRST;
    return source_at(plan->source, file)->name;
}

static unsigned expectation_of(const char *name, uint8_t roles) {
    if (bpki_is_sidecar(name)) {
        return 0;
    }
    unsigned video = bpki_has_extension(name, bpki_video_extensions) && !(roles & ROLE_SOUND) ? EXPECT_VIDEO : 0;
    if (roles & (ROLE_SOUND | ROLE_VISUAL)) {
        return (roles & ROLE_SOUND ? EXPECT_SOUND : 0u) | (roles & ROLE_VISUAL ? EXPECT_IMAGE : 0u) | video;
    }
    return bpki_has_extension(name, bpki_sound_extensions)   ? EXPECT_SOUND
           : bpki_has_extension(name, bpki_image_extensions) ? EXPECT_IMAGE
                                                             : video;
}

static int compare_places(const void *left, const void *right) {
    const planned_file *a = left, *b = right;
    if (!a->chart != !b->chart) {
        return a->chart ? -1 : 1;
    }
    if (!a->chart && a->first_use_us != b->first_use_us) {
        return a->first_use_us < b->first_use_us ? -1 : 1;
    }
    return a->number < b->number ? -1 : 1;
}

static void order_files(planner *state) {
    song_plan *plan = state->plan;
    for (uint32_t i = 0; i < plan->file_count; i++) {
        const char *name = source_at(plan->source, i)->name;
        plan->files[i].expected = plan->files[i].chart ? EXPECT_CHART : expectation_of(name, state->resolver.roles[i]);
        plan->files[i].is_used = state->resolver.roles[i] || bpki_is_chart_name(name) || is_named_as_preview(name);
    }
    plan->summary.song.cover = show_first(plan, state->cover);
    plan->summary.song.preview =
        show_first(plan, state->preview != BPK_NO_FILE ? state->preview : find_preview(plan->source));
    if (plan->file_count > 0) {
        qsort(plan->files, plan->file_count, sizeof *plan->files, compare_places);
    }
}

static bpk_result plan_charts(planner *state, bpk_error *error) {
    song_plan *plan = state->plan;
    const song_source *source = plan->source;
    bpk_result result = BPK_OK;
    for (uint32_t i = 0; i < plan->file_count && result == BPK_OK; i++) {
        if (bpki_is_chart_name(source_at(source, i)->name)) {
            result = plan_chart(state, &plan->files[i], error);
            result = result == BPK_OK ? check_for_cancel(plan->reporter, error) : result;
        }
    }
    /* A pack that holds only a game's chunks may still be repacked or added to. */
    if (result != BPK_OK || plan->summary.song.chart_count > 0 ||
        (source->pack && source->pack->summary->chart_count == 0)) {
        return result;
    }
    if (state->first_fault.result == BPK_OK) {
        return FAIL_IN(error, source->label, BPK_ERROR_SOURCE, "there is " NO_CHART " to pack");
    }
    return FAIL_IN(error, source->label, state->first_fault.result, "no chart can be read: %s",
                   state->first_fault.message);
}

static bpk_result open_plan(song_plan *plan, song_source *source, song_reporter *reporter, bool keeps_outlines,
                            bpk_error *error) {
    *plan = (song_plan){.source = source, .reporter = reporter};
    plan->files = bpki_allocate(NULL, source_count(source), sizeof *plan->files, error);
    plan->summary.charts = bpki_allocate(NULL, source_count(source), sizeof *plan->summary.charts, error);
    plan->sound_lengths_us = bpki_allocate_zeroed(NULL, source_count(source), sizeof *plan->sound_lengths_us, error);
    if (!plan->files || !plan->summary.charts || !plan->sound_lengths_us) {
        return BPK_ERROR_MEMORY;
    }
    for (; plan->file_count < source_count(source); plan->file_count++) {
        plan->files[plan->file_count] = (planned_file){.number = plan->file_count, .first_use_us = INT64_MAX};
    }
    planner state = {.plan = plan,
                     .silent = silent_reporter(reporter),
                     .cover = BPK_NO_FILE,
                     .cover_rank = SIZE_MAX,
                     .preview = BPK_NO_FILE,
                     .keeps_outlines = keeps_outlines};
    bpk_result result = bpki_resolver_open(&state.resolver, source, reporter, error);
    if (result == BPK_OK) {
        result = plan_charts(&state, error);
    }
    if (result == BPK_OK) {
        order_files(&state);
    }
    bpki_resolver_close(&state.resolver);
    return result;
}

bpk_result bpki_plan_open(song_plan *plan, song_source *source, song_reporter *reporter, bpk_error *error) {
    return open_plan(plan, source, reporter, false, error);
}

bpk_result bpki_plan_open_with_outlines(song_plan *plan, song_source *source, song_reporter *reporter,
                                        bpk_error *error) {
    return open_plan(plan, source, reporter, true, error);
}

void bpki_plan_close(song_plan *plan) {
    for (uint32_t i = 0; i < plan->file_count; i++) {
        if (plan->files[i].chart) {
            bpki_compiled_chart_free(plan->files[i].chart);
            free(plan->files[i].chart);
        }
    }
    free(plan->files);
    free(plan->sound_lengths_us);
    free(plan->summary.charts);
}
