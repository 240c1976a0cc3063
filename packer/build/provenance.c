#include "packer/build/provenance.h"

uint32_t bpki_revision_to_write(const song_source *source) {
    bool stays_as_stored =
        source->pack && (source->is_addition || bpk_pack_summary(source->pack)->profile == BPK_PROFILE_INSTANT);
    if (stays_as_stored && reading_revision_of(source->pack) < READING_REVISION) {
        return reading_revision_of(source->pack);
    }
    return READING_REVISION;
}

void bpki_encode_added_runs(const song_source *source, byte_buffer *runs) {
    bool is_in_added_run = false;
    uint32_t run_start = 0;
    for (uint32_t i = 0; i <= source_count(source); i++) {
        bool is_added = i < source_count(source) && source_at(source, i)->is_added;
        if (is_added != is_in_added_run) {
            put_varint(runs, i - run_start);
            run_start = i;
            is_in_added_run = is_added;
        }
    }
}

bool *bpki_decode_added_runs(const bpk_pack *pack, bpk_error *error) {
    uint32_t file_count = bpk_pack_summary(pack)->file_count, next = 0;
    bool *is_added = bpki_allocate_zeroed(NULL, file_count, sizeof *is_added, error);
    for (byte_cursor runs = whole_summary(pack)->added_runs; is_added && runs.left > 0;) {
        next += take_varint_to(&runs, file_count - next);
        for (uint32_t left = take_varint_to(&runs, file_count - next); left > 0; left--) {
            is_added[next++] = true;
        }
    }
    return is_added;
}
