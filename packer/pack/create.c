#include "packer/pack/create.h"

#include <bmspack/export.h>

#include "packer/build/assemble.h"
#include "packer/build/fingerprint.h"
#include "packer/build/loudness.h"
#include "packer/build/provenance.h"
#include "packer/build/selection.h"
#include "packer/build/spares.h"
#include "packer/input/open.h"
#include "packer/pack/old_pack.h"
#include "packer/pack/options.h"
#include "packer/song/base/blame.h"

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
static bpk_result open_as_a_game_would(const output_file *file, bpk_pack **pack, bpk_error *error) {
    os_file *written = bpki_os_draft_file(file->draft);
    bpk_error fault;
    bpk_result result = bpk_pack_open_callback(bpki_os_file_read, written, written->size, NULL, pack, &fault);
    if (result != BPK_OK) {
        bpki_error_move_to_pack(&fault, file->label);
        return FAIL_IN(error, file->label, result, "the new pack does not open, so it was not kept: %s", fault.message);
    }
    return BPK_OK;
}

/* Loudness is heard from a finished pack, and stands at its start, so the pack is written again. Its findings have been
 * reported by then. The index may deflate to fewer bytes this time, so it goes to a new file. */
static bpk_result add_loudness(song_plan *plan, output_file *file, bpk_error *error) {
    bpk_pack *pack;
    bpk_result result = open_as_a_game_would(file, &pack, error);
    if (result == BPK_OK) {
        result = bpki_measure_loudness(pack, plan->source->options->threads, plan->reporter, &plan->summary, error);
    }
    bpk_pack_close(pack);
    if (result == BPK_OK) {
        const char *path = file->label;
        bpki_output_close(file, BPK_ERROR_CANCELLED, false, NULL);
        result = bpki_output_open_path(file, path, error);
    }
    if (result == BPK_OK) {
        song_reporter *reporter = plan->reporter, silent = silent_reporter(reporter);
        plan->reporter = &silent;
        result = bpki_assemble(plan, bpki_output_write, file, error);
        plan->reporter = reporter;
    }
    return result;
}

static bool lacks_originals(const song_source *source) {
    for (uint32_t i = 0; source->pack && i < source_count(source); i++) {
        if (bpk_export_extension(source->pack, source_at(source, i)->packed)) {
            return true;
        }
    }
    return false;
}

static bpk_result plan_and_assemble(song_source *source, song_reporter *reporter, output_file *file, bpk_error *error) {
    if (source->options->profile != BPK_PROFILE_INSTANT && lacks_originals(source)) {
        bpki_report(reporter, BPK_FINDING_ODD_FILE, "", 0,
                    "an instant pack has no original sounds and images, so they are packed as WAV and PNG");
    }
    song_plan plan;
    bpk_result result = bpki_plan_open(&plan, source, reporter, error);
    if (result == BPK_OK) {
        result = bpki_assemble(&plan, bpki_output_write, file, error);
    }
    if (result == BPK_OK && (source->options->flags & BPK_PACKER_LOUDNESS)) {
        result = add_loudness(&plan, file, error);
    }
    bpki_plan_close(&plan);
    bpki_report_repeats(reporter, "");
    return result;
}

/* Gives the new pack, open, while it still has no name. Close the file and the pack after a failure too. */
static bpk_result write_draft(song_source *source, const char *output, song_reporter *reporter, output_file *file,
                              bpk_pack **pack, bpk_error *error) {
    bpk_result result = require_replaceable(output, error);
    if (result == BPK_OK) {
        result = bpki_output_open_path(file, output, error);
    }
    if (result == BPK_OK) {
        result = plan_and_assemble(source, reporter, file, error);
    }
    if (result == BPK_OK) {
        result = bpki_require_no_warnings(source->options, reporter, error);
    }
    bpk_pack *without_spares = NULL;
    if (result == BPK_OK) {
        result = open_as_a_game_would(file, &without_spares, error);
    }
    if (result == BPK_OK) {
        result = bpki_add_spares(file, without_spares, reporter, error);
    }
    bpk_pack_close(without_spares);
    return result == BPK_OK ? open_as_a_game_would(file, pack, error) : result;
}

static void close_packs(song_source *source, bpk_pack *written) {
    bpk_pack_close(written);
    bpk_pack_close(source->pack);
    source->pack = NULL;
}

bpk_result bpki_write_pack(song_source *source, const char *output, song_reporter *reporter, bpk_error *error) {
    output_file file = {0};
    bpk_pack *written = NULL;
    pack_lock lock = no_pack_lock();
    keep_reason reason = {0};
    bpk_result result = write_draft(source, output, reporter, &file, &written, error);
    /* The old pack is judged last and under its lock, since something may have been added to it meanwhile. */
    if (result == BPK_OK) {
        result = bpki_lock_pack(&lock, output, reporter, error);
    }
    if (result == BPK_OK && !(source->options->flags & BPK_PACKER_NO_BACKUP)) {
        result = bpki_judge_old_pack(output, source, bpk_pack_summary(written), reporter, &reason, error);
    }
    close_packs(source, written);
    if (result == BPK_OK && *reason.text) {
        result = bpki_replace_keeping_old(&file, &reason, reporter, error);
    } else {
        result = bpki_output_close(&file, result, true, error);
    }
    bpki_unlock_pack(&lock);
    return result;
}

bpk_result bpki_rewrite_pack(song_source *source, const pack_lock *lock, song_reporter *reporter, bpk_error *error) {
    output_file file = {0};
    bpk_pack *written = NULL;
    bpk_result result = write_draft(source, lock->path, reporter, &file, &written, error);
    close_packs(source, written);
    if (result == BPK_OK) {
        result = bpki_require_untouched(lock, error);
    }
    return bpki_output_close(&file, result, true, error);
}

bpk_result bpki_is_made_from(const bpk_summary *pack, const song_source *source, const song_reporter *reporter,
                             bool *is_made_from, bpk_error *error) {
    uint8_t fingerprint[FINGERPRINT_SIZE];
    bpk_result result = bpki_read_fingerprint(source, reporter, fingerprint, error);
    *is_made_from = result == BPK_OK && (fingerprints_are_equal(fingerprint, ((const song_summary *)pack)->origin) ||
                                         fingerprints_are_equal(fingerprint, pack->fingerprint));
    return result;
}

bpk_result bpki_is_up_to_date(const song_source *source, const song_reporter *reporter, const char *pack,
                              bool *up_to_date, bpk_error *error) {
    *up_to_date = false;
    bpk_pack *existing;
    if (bpk_pack_open_file(pack, NULL, &existing, NULL) != BPK_OK) {
        return BPK_OK;
    }
    const bpk_summary *summary = bpk_pack_summary(existing);
    bool lacks_loudness = (source->options->flags & BPK_PACKER_LOUDNESS) && !has_loudness(summary);
    bpk_result result = BPK_OK;
    if (!lacks_loudness && reading_revision_of(existing) >= READING_REVISION) {
        result = bpki_is_made_from(summary, source, reporter, up_to_date, error);
    }
    /* A pack that has rotted on the disk is worth making again while its source is still there. */
    *up_to_date = *up_to_date && bpk_reader_verify(bpk_pack_reader(existing), NULL) == BPK_OK;
    bpk_pack_close(existing);
    return result;
}

/* ---- Packing one song. */

bpk_result bpk_packer_pack(const char *source, const char *output, const bpk_packer_options *options,
                           bpk_error *error) {
    bpk_packer_options chosen = {0};
    bpk_result result = bpki_take_options(&chosen, options, 0, error);
    song_source song = empty_source(source, &chosen);
    song_reporter reporter = {.listener = listener_of(&chosen), .source = source};
    if (result == BPK_OK) {
        result = bpki_source_open(&song, output, &reporter, error);
    }
    if (result == BPK_OK) {
        result = bpki_select_files(&song, &reporter, error);
    }
    if (result == BPK_OK) {
        result = bpki_write_pack(&song, output, &reporter, error);
    }
    bpki_source_close(&song);
    return result;
}
