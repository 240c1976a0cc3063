#include "packer/jobs/up_to_date.h"

#include "packer/build/fingerprint.h"
#include "packer/build/loudness.h"
#include "packer/build/provenance.h"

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
