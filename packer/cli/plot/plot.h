/* A chart as a picture: columns of numbered measures, read from bottom to top and from left to right. */
#ifndef BMSPACK_CLI_PLOT_H
#define BMSPACK_CLI_PLOT_H

#include <bmspack/chart.h>

typedef struct plot_picture {
    uint8_t *rgba; /* opaque, top row first; free() it */
    uint32_t width, height;
} plot_picture;

/* Fails only with BPK_ERROR_MEMORY, which leaves `picture` zeroed. */
bpk_result plot_chart(const bpk_chart *chart, plot_picture *picture, bpk_error *error);

#endif
