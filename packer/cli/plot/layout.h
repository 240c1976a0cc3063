/* Where each count of a chart lies in a plot.
 *
 * The measures are laid end to end along one strip, which is cut into columns; an `offset` is a distance in pixels
 * along it. The columns stand side by side, and wrap into further rows at the picture's greatest width. */
#ifndef BMSPACK_CLI_PLOT_LAYOUT_H
#define BMSPACK_CLI_PLOT_LAYOUT_H

#include "packer/cli/plot/lanes.h"

/* No chart gives a larger picture. */
#define PLOT_MAX_WIDTH 4096
#define PLOT_MAX_HEIGHT 8192

enum {
    PLOT_MEASURE_HEIGHT = 192, /* of 4/4 */
    PLOT_COLUMN_HEIGHT = 4 * PLOT_MEASURE_HEIGHT,
    PLOT_MARGIN = 12,
    PLOT_NUMBER_WIDTH = 38, /* left of the lanes, for measure numbers and meters */
    PLOT_LABEL_WIDTH = 52   /* right of the lanes, for tempos and stops */
};

/* From the top: four lines of text, the density graph with its times, and the legend. */
enum {
    PLOT_GRAPH_TOP = 108,
    PLOT_GRAPH_HEIGHT = 60,
    PLOT_LEGEND_TOP = PLOT_GRAPH_TOP + PLOT_GRAPH_HEIGHT + 26,
    PLOT_HEADING_HEIGHT = PLOT_LEGEND_TOP + 1
};

#define PLOT_NO_BAR UINT32_MAX

/* A measure that has a length, or the part of a bmson chart before its first bar line. */
typedef struct plot_measure {
    double count, length;
    double offset, height;
    uint32_t bar;       /* its index in the bar table, or PLOT_NO_BAR */
    uint32_t note_rows; /* the number of different counts at which it has something in a lane */
} plot_measure;

typedef struct plot_layout {
    plot_lanes lanes;
    plot_measure *measures; /* at least one */
    size_t measure_count;
    int *column_heights; /* a column ends early where the next measure does not fit */
    int column_count, columns_per_row;
    int width, height; /* of the picture */
} plot_layout;

typedef struct plot_point {
    int column;
    int rise; /* above the column's foot */
    int x, y; /* in the picture; x is the left edge of the lanes */
} plot_point;

/* Returns false if there is no memory. Destroy the layout either way. */
bool plot_layout_create(const bpk_chart *chart, plot_layout *layout);
void plot_layout_destroy(plot_layout *layout);

plot_point plot_column_point(const plot_layout *layout, int column, int rise);
plot_point plot_offset_point(const plot_layout *layout, double offset);
plot_point plot_count_point(const plot_layout *layout, double count);

/* Whether an object is a note, a long note or a mine. */
bool plot_shows(const bpk_object *object);

#endif
