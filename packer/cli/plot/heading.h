/* What stands above the columns of a plot: the chart's names, its counts, its density graph and the legend. */
#ifndef BMSPACK_CLI_PLOT_HEADING_H
#define BMSPACK_CLI_PLOT_HEADING_H

#include <bmspack/chart.h>

#include "packer/cli/plot/canvas.h"

/* Returns a character that no font had, or 0. */
int32_t plot_heading(canvas *target, os_fonts *fonts, const bpk_chart_info *info, const bpk_chart_summary *summary);

#endif
