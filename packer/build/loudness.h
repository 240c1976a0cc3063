/* The integrated loudness of charts, by EBU R 128, as the mixer plays them on autoplay at a gain of 1. */
#ifndef BPKI_LOUDNESS_H
#define BPKI_LOUDNESS_H

#include <bmspack/pack.h>

#include "chunkspec/records/summary.h"
#include "packer/song/report/reporter.h"

/* Fails with BPK_ERROR_UNSUPPORTED in a build without libebur128. */
bpk_result bpki_require_loudness(bpk_error *error);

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

#endif
