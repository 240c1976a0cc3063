#include "packer/pack/new_pack.h"

#include "packer/build/loudness.h"
#include "packer/build/provenance.h"
#include "packer/build/spares.h"
#include "packer/pack/options.h"
#include "packer/song/base/blame.h"

#include <stdlib.h>

static bpk_result require_replaceable(const char *path, bpk_error *error) {
    os_kind kind = kind_at(path);
    bpk_result result = kind == OS_NOTHING ? BPK_OK : bpk_packer_detect_pack(path, error);
    if (result == BPK_ERROR_NOT_A_PACK) {
        return FAIL_IN(error, path, BPK_ERROR_IO, "%s; choose another output",
                       kind == OS_FOLDER ? "this is a folder, not the name of a pack"
                                         : "this file is not a pack, so it is not replaced");
    }
    return result;
}

/* The last guard against a pack that would take the place of a good one, and then not open. */
static bpk_result open_as_a_game_would(new_pack *made, bpk_error *error) {
    bpk_pack_close(made->pack);
    os_file *written = bpki_os_atomic_file(made->file.draft);
    const char *path = made->file.label;
    bpk_error fault;
    bpk_result result = bpk_pack_open_callback(bpki_os_file_read, written, written->size, NULL, &made->pack, &fault);
    if (result != BPK_OK) {
        bpki_error_move_to_pack(&fault, path);
        return FAIL_IN(error, path, result, "the new pack does not open, so it was not kept: %s", fault.message);
    }
    return BPK_OK;
}

static bpk_result assemble_and_open(new_pack *made, pack_parts parts, const char *path, bpk_error *error) {
    bpk_result result = bpki_output_open_path(&made->file, path, error);
    if (result != BPK_OK) {
        return result;
    }
    result = bpki_assemble_parts(parts, bpki_output_write, &made->file, made->digests, error);
    bpki_report_repeats(parts.plan->reporter, "");
    return result == BPK_OK ? open_as_a_game_would(made, error) : result;
}

static bool has_same_sounds(const song_source *source, const bpk_chart *old, const bpk_chart *new) {
    uint32_t count = bpk_chart_get_info(new)->sound_slot_count;
    bool is_same = bpk_chart_get_info(old)->sound_slot_count == count;
    for (uint32_t id = 0; id < count && is_same; id++) {
        const bpk_sound_slot *before = bpk_chart_sound_slot(old, id), *after = bpk_chart_sound_slot(new, id);
        bpk_file_id had = before ? before->file : BPK_NO_FILE, has = after ? after->file : BPK_NO_FILE;
        is_same = has == BPK_NO_FILE ? had == BPK_NO_FILE : had != BPK_NO_FILE && source_at(source, has)->packed == had;
    }
    return is_same;
}

static const bpk_chart_summary *find_chart(const bpk_summary *song, const bpk_chart_summary *wanted) {
    for (uint32_t i = 0; i < song->chart_count; i++) {
        const bpk_chart_summary *chart = bpk_summary_chart(song, i);
        if (strcmp(chart->name, wanted->name) == 0 &&
            memcmp(chart->sha256, wanted->sha256, sizeof chart->sha256) == 0) {
            return chart;
        }
    }
    return NULL;
}

static bpk_result carry_chart_loudness(const song_plan *plan, const compiled_chart *compiled,
                                       bpk_chart_summary *summary, bpk_error *error) {
    const song_source *source = plan->source;
    const bpk_chart_summary *measured = find_chart(bpk_pack_summary(source->pack), summary);
    if (!measured || !measured->has_loudness) {
        return BPK_OK;
    }
    bpk_chart *old = NULL, *new = NULL;
    chart_input input = bpki_compiled_input(compiled, plan->file_count, (bpk_chart_options){0});
    bpk_result result = bpki_chart_load_fixed(source->pack, summary->name, NULL, &old, NULL);
    result = result == BPK_OK ? bpki_chart_build(&input, NULL, &new, NULL) : result;
    if (result == BPK_OK && has_same_sounds(source, old, new)) {
        summary->has_loudness = true;
        summary->loudness_lufs = measured->loudness_lufs;
    }
    bpk_chart_close(old);
    bpk_chart_close(new);
    return result == BPK_ERROR_MEMORY ? FAIL_MEMORY(error) : BPK_OK;
}

/* A chart keeps the loudness that it has in the source's pack, if it plays the same files as there. */
static bpk_result carry_loudness(song_plan *plan, bool *lacks_any, bpk_error *error) {
    const song_source *source = plan->source;
    bool is_read_alike = source->pack && reading_revision_of(source->pack) == bpki_revision_to_write(source);
    bpk_result result = BPK_OK;
    *lacks_any = false;
    for (uint32_t i = 0; i < plan->summary.song.chart_count && result == BPK_OK; i++) {
        assert(plan->files[i].chart);
        result =
            is_read_alike ? carry_chart_loudness(plan, plan->files[i].chart, &plan->summary.charts[i], error) : BPK_OK;
        *lacks_any |= !plan->summary.charts[i].has_loudness;
    }
    return result;
}

/* Loudness is heard from a finished pack, and stands at its start, so the pack is written again. The index may deflate
 * to fewer bytes this time, so it goes to a new file. */
static bpk_result add_loudness(new_pack *made, pack_parts parts, const char *path, bpk_error *error) {
    song_plan plan = *parts.plan;
    bpk_result result =
        bpki_measure_loudness(made->pack, plan.source->options->threads, plan.reporter, &plan.summary, error);
    if (result != BPK_OK) {
        return result;
    }
    bpki_output_close(&made->file, BPK_ERROR_CANCELLED, false, NULL);
    /* The findings have been reported. */
    song_reporter silent = silent_reporter(plan.reporter);
    plan.reporter = &silent;
    parts.plan = &plan;
    return assemble_and_open(made, parts, path, error);
}

bpk_result bpki_new_pack_write(new_pack *made, pack_parts parts, const char *path, bpk_error *error) {
    const bpk_packer_options *options = parts.plan->source->options;
    made->digests = bpki_allocate(NULL, parts.plan->file_count, sizeof *made->digests, error);
    bpk_result result = made->digests ? require_replaceable(path, error) : BPK_ERROR_MEMORY;
    if (result != BPK_OK) {
        return result;
    }
    bool measures = false;
    result = options->flags & BPK_PACKER_LOUDNESS ? carry_loudness(parts.plan, &measures, error) : BPK_OK;
    if (result != BPK_OK) {
        return result;
    }
    result = assemble_and_open(made, parts, path, error);
    if (result != BPK_OK) {
        return result;
    }
    result = bpki_require_no_warnings(options, parts.plan->reporter, error);
    if (result == BPK_OK && measures) {
        result = add_loudness(made, parts, path, error);
    }
    if (result != BPK_OK) {
        return result;
    }
    result = bpki_add_spares(&made->file, made->pack, parts.plan->reporter, error);
    return result == BPK_OK ? open_as_a_game_would(made, error) : result;
}

bpk_result bpki_new_pack_close(new_pack *made, bpk_result result, bpk_error *error) {
    bpk_pack_close(made->pack);
    free(made->digests);
    return bpki_output_close(&made->file, result, true, error);
}
