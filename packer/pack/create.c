#include "packer/pack/create.h"

#include <bmspack/export.h>

#include "packer/build/loudness.h"
#include "packer/build/provenance.h"
#include "packer/input/open.h"
#include "packer/pack/history/replace.h"
#include "packer/pack/options.h"

#include <stdlib.h>

static bool lacks_originals(const song_source *source) {
    for (uint32_t i = 0; source->pack && i < source_count(source); i++) {
        if (bpk_export_extension(source->pack, source_at(source, i)->packed)) {
            return true;
        }
    }
    return false;
}

/* Close the pack after a failure too. */
static bpk_result write_song(new_pack *made, song_source *source, const bpk_pack *chunks_from, const char *path,
                             song_reporter *reporter, bpk_error *error) {
    if (source->options->profile != BPK_PROFILE_INSTANT && lacks_originals(source)) {
        bpki_report(reporter, BPK_FINDING_ODD_FILE, "", 0,
                    "an instant pack has no original sounds and images, so they are packed as WAV and PNG");
    }
    song_plan plan;
    bpk_result result = bpki_plan_open(&plan, source, reporter, error);
    if (result == BPK_OK) {
        result = bpki_new_pack_write(made, (pack_parts){.plan = &plan, .chunks_from = chunks_from}, path, error);
    }
    bpki_plan_close(&plan);
    bpki_report_repeats(reporter, "");
    return result;
}

bpk_result bpki_write_pack(song_source *source, const char *output, song_reporter *reporter, bpk_error *error) {
    new_pack made = {0};
    bpk_result result = write_song(&made, source, source->pack, output, reporter, error);
    if (result != BPK_OK) {
        return bpki_new_pack_close(&made, result, error);
    }
    /* The old pack is looked at last and under its lock, since something may have been added to it meanwhile. */
    pack_lock lock;
    result = bpki_lock_pack(&lock, output, reporter, error);
    result = result == BPK_OK ? bpki_replace_pack(&made, &lock, source, reporter, error)
                              : bpki_new_pack_close(&made, result, error);
    bpki_unlock_pack(&lock);
    return result;
}

bpk_result bpki_rewrite_pack(song_source *source, const bpk_pack *chunks_from, const pack_lock *lock,
                             song_reporter *reporter, bpk_error *error) {
    new_pack made = {0};
    bpk_result result = write_song(&made, source, chunks_from, lock->path, reporter, error);
    return result == BPK_OK ? bpki_replace_pack(&made, lock, source, reporter, error)
                            : bpki_new_pack_close(&made, result, error);
}

bpk_result bpki_is_made_from(const bpk_summary *pack, const song_source *source, const song_reporter *reporter,
                             bool *is_made_from, bpk_error *error) {
    *is_made_from = false;
    file_digest *digests;
    bpk_result result = bpki_digest_files(source, reporter, &digests, error);
    if (result == BPK_OK) {
        uint8_t fingerprint[FINGERPRINT_SIZE];
        bpki_fingerprint(source, digests, source->pack, fingerprint);
        *is_made_from = fingerprints_are_equal(fingerprint, ((const song_summary *)pack)->origin) ||
                        fingerprints_are_equal(fingerprint, pack->fingerprint);
    }
    free(digests);
    return result;
}

bool bpki_is_current(const bpk_pack *pack, uint32_t revision, const bpk_packer_options *options) {
    bool lacks_loudness = (options->flags & BPK_PACKER_LOUDNESS) && !has_loudness(bpk_pack_summary(pack));
    return !lacks_loudness && reading_revision_of(pack) >= revision;
}

bpk_result bpki_is_up_to_date(const song_source *source, const song_reporter *reporter, const char *pack,
                              bool *up_to_date, bpk_error *error) {
    *up_to_date = false;
    bpk_pack *existing;
    if (bpk_pack_open_file(pack, NULL, &existing, NULL) != BPK_OK) {
        return BPK_OK;
    }
    const bpk_summary *summary = bpk_pack_summary(existing);
    bpk_result result = BPK_OK;
    if (bpki_is_current(existing, bpki_revision_to_write(source), source->options)) {
        result = bpki_is_made_from(summary, source, reporter, up_to_date, error);
    }
    /* A pack that has rotted on the disk is worth making again while its source is still there. */
    *up_to_date = *up_to_date && bpk_reader_verify(bpk_pack_reader(existing), NULL) == BPK_OK;
    bpk_pack_close(existing);
    return result;
}

static bpk_result pack_source(song_source *song, const char *output, bpk_error *error) {
    song_reporter reporter = {.listener = listener_of(song->options), .source = song->label};
    bpk_result result = bpki_source_open(song, output, &reporter, error);
    if (result != BPK_OK) {
        return result;
    }
    /* A pack that is packed again still knows what was added to it and removed. */
    result = song->pack && has_additions(song->pack) ? bpki_keep_provenance(song, error) : BPK_OK;
    if (result != BPK_OK) {
        return result;
    }
    result = bpki_select_files(song, &reporter, error);
    return result == BPK_OK ? bpki_write_pack(song, output, &reporter, error) : result;
}

bpk_result bpk_packer_pack(const char *source, const char *output, const bpk_packer_options *options,
                           bpk_error *error) {
    bpk_packer_options chosen;
    bpk_result result = bpki_take_options(&chosen, options, 0, error);
    if (result != BPK_OK) {
        return result;
    }
    song_source song = empty_source(source, &chosen);
    result = pack_source(&song, output, error);
    bpki_source_close(&song);
    return result;
}
