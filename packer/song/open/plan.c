#include "packer/song/open/plan.h"

#include "packer/song/base/path.h"
#include "packer/song/media/store.h"
#include "packer/song/source/file_kinds.h"
#include "runtime/chart/first_use.h"
#include "runtime/pack/pack.h"

#include <stdlib.h>

/* Before any chart time: a song list shows these without loading the song. */
#define SHOWN_FIRST (-1)

static void note_use(void *user, const file_use *use) {
    planned_file *file = &((song_plan *)user)->files[use->file];
    file->first_use_us = use->heard_us < file->first_use_us ? use->heard_us : file->first_use_us;
}

static bpk_result compile_and_note(song_plan *plan, planned_file *planned, compiled_chart *compiled, bpk_error *error) {
    compiled->wants_outline = plan->keeps_outlines;
    bpk_chart *chart;
    bpk_result result =
        bpki_read_and_compile(&plan->resolver, source_at(plan->source, planned->number), compiled, &chart, error);
    if (result == BPK_OK) {
        const bpk_chart_info *info = &chart->info;
        const bpk_file_id covers[COVER_RANKS] = {info->stage_image, info->banner_image, info->back_image};
        memcpy(planned->covers, covers, sizeof covers);
        planned->preview = info->preview_sound;
        bpki_chart_visit_uses(chart, note_use, plan);
        result = plan->resolver.failed ? FAIL_MEMORY(error) : BPK_OK;
    }
    bpk_chart_close(chart);
    return result;
}

static bpk_result compile_chart(song_plan *plan, planned_file *planned, song_reporter *reporter, bpk_error *error) {
    compiled_chart *compiled = bpki_allocate_zeroed(NULL, 1, sizeof *compiled, error);
    if (!compiled) {
        return BPK_ERROR_MEMORY;
    }
    plan->resolver.reporter = reporter;
    bpk_result result = compile_and_note(plan, planned, compiled, error);
    plan->resolver.reporter = plan->reporter;
    if (result != BPK_OK) {
        bpki_compiled_chart_free(compiled);
        free(compiled);
        return result;
    }
    planned->chart = compiled;
    planned->is_tried = true;
    return BPK_OK;
}

bpk_result bpki_plan_chart(song_plan *plan, bpk_file_id id, bpk_error *error) {
    planned_file *planned = &plan->files[id];
    const source_file *file = source_at(plan->source, id);
    if (planned->is_tried || !bpki_is_chart_name(file->name)) {
        return BPK_OK;
    }
    /* The faults of some charts are old news. */
    song_reporter silent = silent_reporter(plan->reporter);
    song_reporter *reporter = is_news(plan->source, file) ? plan->reporter : &silent;
    bpk_error fault;
    bpk_result result = compile_chart(plan, planned, reporter, &fault);
    if (result == BPK_OK) {
        return BPK_OK;
    }
    plan->first_fault = plan->first_fault.result == BPK_OK ? fault : plan->first_fault;
    if ((result != BPK_ERROR_SOURCE && result != BPK_ERROR_LIMIT) ||
        (plan->source->is_addition && is_news(plan->source, file))) {
        return FAIL_IN(error, *fault.name ? fault.name : place_of(file), result, "%s", fault.message);
    }
    bpki_report(reporter, BPK_FINDING_UNDECODABLE, file->name, 0,
                "the chart cannot be read, and is kept as a plain file: %s", fault.message);
    planned->is_tried = true;
    return BPK_OK;
}

bpk_result bpki_plan_only_chart(song_plan *plan, bpk_file_id id, bpk_error *error) {
    bpk_error fault;
    bpk_result result = compile_chart(plan, &plan->files[id], plan->reporter, &fault);
    return result == BPK_OK ? BPK_OK : bpki_blame_chart(plan->source, source_at(plan->source, id), &fault, error);
}

bpk_result bpki_plan_fail_without_chart(const song_plan *plan, bpk_error *error) {
    if (plan->first_fault.result == BPK_OK) {
        return FAIL_IN(error, plan->source->label, BPK_ERROR_SOURCE, "there is " NO_CHART);
    }
    return FAIL_IN(error, plan->source->label, plan->first_fault.result, "no chart can be read: %s",
                   plan->first_fault.message);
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

unsigned bpki_plan_expectation(const song_plan *plan, bpk_file_id file) {
    const char *name = source_at(plan->source, file)->name;
    uint8_t roles = plan->resolver.roles[file];
    if (plan->files[file].chart || bpki_is_sidecar(name)) {
        return plan->files[file].chart ? EXPECT_CHART : 0;
    }
    unsigned video = bpki_has_extension(name, bpki_video_extensions) && !(roles & ROLE_SOUND) ? EXPECT_VIDEO : 0;
    if (roles & (ROLE_SOUND | ROLE_VISUAL)) {
        return (roles & ROLE_SOUND ? EXPECT_SOUND : 0u) | (roles & ROLE_VISUAL ? EXPECT_IMAGE : 0u) | video;
    }
    return bpki_has_extension(name, bpki_sound_extensions)   ? EXPECT_SOUND
           : bpki_has_extension(name, bpki_image_extensions) ? EXPECT_IMAGE
                                                             : video;
}

static bool counts_as_chart(const planned_file *file, bpk_file_id only_chart) {
    return file->chart && (only_chart == BPK_NO_FILE || file->number == only_chart);
}

static void list_charts(song_plan *plan, bpk_file_id only_chart) {
    bpk_summary *song = &plan->summary.song;
    bpk_file_id cover = BPK_NO_FILE, preview = BPK_NO_FILE;
    size_t cover_rank = COVER_RANKS;
    for (const planned_file *file = plan->files; file < plan->files + plan->file_count; file++) {
        if (!counts_as_chart(file, only_chart)) {
            continue;
        }
        plan->summary.charts[song->chart_count++] = file->chart->summary;
        preview = preview == BPK_NO_FILE ? file->preview : preview;
        for (size_t rank = 0; rank < cover_rank; rank++) {
            if (file->covers[rank] != BPK_NO_FILE && bpki_may_be_cover(&plan->resolver, file->covers[rank])) {
                cover = file->covers[rank];
                cover_rank = rank;
            }
        }
    }
    song->cover = show_first(plan, cover);
    song->preview = show_first(plan, preview != BPK_NO_FILE ? preview : find_preview(plan->source));
}

/* The files around one chart may belong to anything, so only those that it names are counted with it. */
bpk_result bpki_plan_summarise(song_plan *plan, bpk_file_id only_chart, bpk_error *error) {
    bpk_summary *song = &plan->summary.song;
    *song = (bpk_summary){.file_count = plan->file_count};
    plan->counted_files = 0;
    for (uint32_t i = 0; i < plan->file_count; i++) {
        planned_file *file = &plan->files[i];
        const char *name = source_at(plan->source, i)->name;
        file->expected = bpki_plan_expectation(plan, i);
        file->is_used = plan->resolver.roles[i] || is_named_as_preview(name) ||
                        (only_chart == BPK_NO_FILE ? bpki_is_chart_name(name) : i == only_chart);
        if (only_chart == BPK_NO_FILE || file->is_used) {
            plan->counted_files++;
            song->source_size += source_at(plan->source, i)->size;
            song->sound_count += (file->expected & EXPECT_SOUND) != 0;
            song->image_count += file->expected == EXPECT_IMAGE;
        }
    }
    list_charts(plan, only_chart);
    return plan->resolver.failed ? FAIL_MEMORY(error) : BPK_OK;
}

bpk_result bpki_plan_start(song_plan *plan, song_source *source, song_reporter *reporter, bpk_error *error) {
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
    return bpki_resolver_open(&plan->resolver, source, reporter, error);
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

static bpk_result open_plan(song_plan *plan, song_source *source, song_reporter *reporter, bool keeps_outlines,
                            bpk_error *error) {
    bpk_result result = bpki_plan_start(plan, source, reporter, error);
    plan->keeps_outlines = keeps_outlines;
    for (uint32_t i = 0; i < plan->file_count && result == BPK_OK; i++) {
        result = bpki_plan_chart(plan, i, error);
        result = result == BPK_OK && plan->files[i].is_tried ? check_for_cancel(reporter, error) : result;
    }
    result = result == BPK_OK ? bpki_plan_summarise(plan, BPK_NO_FILE, error) : result;
    if (result != BPK_OK) {
        return result;
    }
    bpki_resolver_close(&plan->resolver);
    qsort(plan->files, plan->file_count, sizeof *plan->files, compare_places);
    /* A pack that holds only a game's chunks may still be repacked or added to. */
    bool holds_no_song = source->pack && source->pack->summary->chart_count == 0;
    return plan->summary.song.chart_count > 0 || holds_no_song ? BPK_OK : bpki_plan_fail_without_chart(plan, error);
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
    bpki_resolver_close(&plan->resolver);
    free(plan->files);
    free(plan->sound_lengths_us);
    free(plan->summary.charts);
}
