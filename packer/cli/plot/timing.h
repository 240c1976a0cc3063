/* Marks the tempo changes, stops and scroll changes of a plot. */
#ifndef BMSPACK_CLI_PLOT_TIMING_H
#define BMSPACK_CLI_PLOT_TIMING_H

#include "packer/cli/plot/canvas.h"
#include "packer/cli/plot/layout.h"

/* Changes too close for a label each share one, marked '*': the last tempo or scroll factor, or the stops' sum. */
void plot_timing(canvas *target, const plot_layout *layout, const bpk_chart *chart);

#endif
