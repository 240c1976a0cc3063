#include "packer/pack/new_pack.h"

#include "packer/build/loudness.h"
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
    result = assemble_and_open(made, parts, path, error);
    if (result != BPK_OK) {
        return result;
    }
    result = bpki_require_no_warnings(options, parts.plan->reporter, error);
    if (result == BPK_OK && (options->flags & BPK_PACKER_LOUDNESS)) {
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
