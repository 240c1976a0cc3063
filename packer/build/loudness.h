/* Integrated loudness, by EBU R 128: of any mix, and of charts as the mixer plays them on autoplay at a gain of 1. */
#ifndef BPKI_LOUDNESS_H
#define BPKI_LOUDNESS_H

#include <bmspack/pack.h>

#include <bmspack/packer.h>

#include "chunkspec/records/summary.h"
#include "packer/song/report/reporter.h"

/* Fails with BPK_ERROR_UNSUPPORTED in a build without libebur128. */
bpk_result bpki_require_loudness(bpk_error *error);

/* For stereo. Returns NULL for lack of memory, or of the library. */
struct loudness_meter *bpki_meter_open(uint32_t sample_rate);

/* Returns false for lack of memory. */
bool bpki_meter_add(struct loudness_meter *meter, const float *frames, size_t frame_count);

/* Returns the LUFS; for NULL, as for silence, minus infinity. */
double bpki_meter_close(struct loudness_meter *meter);

/* Sets the loudness of each of the summary's charts that lacks it; they are those of `pack`. A chart with a sound that
 * only a later version can decode is left without. */
bpk_result bpki_measure_loudness(const bpk_pack *pack, uint32_t threads, const song_reporter *reporter,
                                 song_summary *summary, bpk_error *error);

/* Whether any chart's loudness was measured. */
static inline bool has_loudness(const bpk_summary *song) {
    for (uint32_t i = 0; i < song->chart_count; i++) {
        if (bpk_summary_chart(song, i)->has_loudness) {
            return true;
        }
    }
    return false;
}

static inline uint32_t flag_to_keep_loudness(bool was_measured) {
    return was_measured && bpki_require_loudness(NULL) == BPK_OK ? BPK_PACKER_LOUDNESS : 0;
}

#endif
