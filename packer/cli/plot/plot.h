/* A chart as a picture: columns of numbered measures, read from bottom to top and from left to right. */
#ifndef BMSPACK_CLI_PLOT_H
#define BMSPACK_CLI_PLOT_H

#include <bmspack/chart.h>

#include "packer/os/fonts.h"

typedef struct plot_picture {
    uint8_t *rgba; /* opaque, top row first; free() it */
    uint32_t width, height;
    int32_t undrawn; /* a character that no font had, so that '?' stands for it; or 0 */
} plot_picture;

/* `summary` has its statistics, and `fonts` may be NULL. Fails only with BPK_ERROR_MEMORY, which leaves `picture`
 * zeroed. */
bpk_result plot_chart(const bpk_chart *chart, const bpk_chart_summary *summary, os_fonts *fonts, plot_picture *picture,
                      bpk_error *error);

#endif
