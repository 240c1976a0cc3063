#include "packer/jobs/up_to_date.h"

#include "packer/build/fingerprint.h"
#include "packer/build/loudness.h"

#include <stdlib.h>

static bpk_result read_fingerprint(const song_source *source, const song_reporter *reporter,
                                   uint8_t fingerprint[FINGERPRINT_SIZE], bpk_error *error) {
    file_digest *digests = bpki_allocate(NULL, source_count(source), sizeof *digests, error);
    bpk_result result = digests ? BPK_OK : BPK_ERROR_MEMORY;
    for (uint32_t i = 0; i < source_count(source) && result == BPK_OK; i++) {
        byte_buffer bytes = {0};
        result = bpki_source_read(source, source_at(source, i), &bytes, error);
        if (result == BPK_OK) {
            digest_bytes(buffer_cursor(&bytes), digests[i].bytes);
            result = check_for_cancel(reporter, error);
        }
        bpki_buffer_free(&bytes);
    }
    if (result == BPK_OK) {
        bpki_fingerprint(source, digests, fingerprint);
    }
    free(digests);
    return result;
}

static bool are_equal(const uint8_t a[FINGERPRINT_SIZE], const uint8_t b[FINGERPRINT_SIZE]) {
    return memcmp(a, b, FINGERPRINT_SIZE) == 0;
}

bpk_result bpki_is_up_to_date(const song_source *source, song_reporter *reporter, const char *pack, bool *up_to_date,
                              bpk_error *error) {
    *up_to_date = false;
    bpk_pack *existing;
    if (bpk_pack_open_file(pack, NULL, &existing, NULL) != BPK_OK) {
        return BPK_OK;
    }
    uint8_t fingerprint[FINGERPRINT_SIZE];
    bpk_result result = read_fingerprint(source, reporter, fingerprint, error);
    if (result == BPK_OK) {
        const song_summary *summary = (const song_summary *)bpk_pack_summary(existing);
        bool is_same = are_equal(fingerprint, summary->origin) || are_equal(fingerprint, summary->song.fingerprint);
        bool has_additions = !are_equal(summary->origin, summary->song.fingerprint);
        bool lacks_loudness = (source->options->flags & BPK_PACKER_LOUDNESS) && !has_loudness(&summary->song);
        /* A pack that has rotted on the disk is worth making again while its source is still there. */
        *up_to_date = is_same && !(lacks_loudness && !has_additions) &&
                      bpk_reader_verify(bpk_pack_reader(existing), NULL) == BPK_OK;
        if (is_same && lacks_loudness && has_additions) {
            bpki_report(reporter, BPK_FINDING_ODD_FILE, "", 0,
                        "%s has files that were added, so it stays: for its loudness, pack it by itself", pack);
        }
        if (!is_same && has_additions) {
            bpki_report(reporter, BPK_FINDING_ODD_FILE, "", 0,
                        "the song has changed, and its new pack lacks what was added to %s: add that again", pack);
        }
    }
    bpk_pack_close(existing);
    return result;
}
