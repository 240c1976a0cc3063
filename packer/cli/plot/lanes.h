/* Where each lane lies across a column of a plot, and its colours. */
#ifndef BMSPACK_CLI_PLOT_LANES_H
#define BMSPACK_CLI_PLOT_LANES_H

#include <bmspack/chart.h>

typedef struct plot_lane {
    int left, width; /* without the one-pixel edge on either side */
    uint32_t note_color, background;
} plot_lane;

typedef struct plot_lanes {
    plot_lane lane[64]; /* by the chart's lane number, which scratch_lanes keeps under 64 */
    uint32_t count;
    int width; /* of all of them, edges included */
} plot_lanes;

void plot_lanes_arrange(const bpk_chart_info *info, plot_lanes *lanes);

#endif
