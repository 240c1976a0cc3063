/* The graph of a chart's notes in each second. */
#ifndef BMSPACK_CLI_PLOT_DENSITY_H
#define BMSPACK_CLI_PLOT_DENSITY_H

#include <bmspack/summary.h>

#include "packer/cli/plot/canvas.h"

void plot_density(canvas *target, const bpk_chart_summary *summary);

#endif
