/* Where each lane and each count of a chart lies in a plot, and the colours.
 *
 * The measures are laid end to end along one strip, which is cut into columns; an `offset` is a distance in pixels
 * along it. The columns stand side by side, and wrap into further rows at the picture's greatest width. */
#ifndef BMSPACK_CLI_PLOT_LAYOUT_H
#define BMSPACK_CLI_PLOT_LAYOUT_H

#include <bmspack/chart.h>

/* The colours, as 0xRRGGBB. No two are equal, so a pixel's colour tells what it belongs to. */
enum {
    PLOT_PAGE = 0x1B1D24,
    PLOT_TITLE = 0xFFFFFF,
    PLOT_CAPTION = 0xB4B9C6,
    PLOT_NUMBER = 0xD5D8E0,
    PLOT_METER = 0x9AA2F0,

    PLOT_DARK_LANE = 0x000000,
    PLOT_LIGHT_LANE = 0x0F1015,
    PLOT_LANE_EDGE = 0x2A2D36,
    PLOT_BEAT_LINE = 0x30333D,
    PLOT_BAR_LINE = 0x8A8F9C,

    PLOT_WHITE_NOTE = 0xF2F2F2,
    PLOT_BLUE_NOTE = 0x4A9BFF,
    PLOT_RED_NOTE = 0xFF4545,
    PLOT_YELLOW_NOTE = 0xFFE04A,
    PLOT_GREEN_NOTE = 0x58D858,
    PLOT_MINE = 0xFF4FE1,

    PLOT_DENSITY = 0x6C8CD5,
    PLOT_PEAK = 0xFF8A5C,

    PLOT_TEMPO = 0x3FE08A,
    PLOT_STOP = 0xFFB02E,
    PLOT_SCROLL = 0x45D8E8
};

/* The body of a long note is its note's colour at half the brightness. */
#define PLOT_LONG_BODY(note_color) ((note_color) >> 1 & 0x7F7F7F)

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

typedef struct plot_lane {
    int left, width; /* without the one-pixel edge on either side */
    uint32_t note_color, background;
} plot_lane;

typedef struct plot_lanes {
    plot_lane lane[64]; /* by the chart's lane number, which scratch_lanes keeps under 64 */
    uint32_t count;
    int width; /* of all of them, edges included */
} plot_lanes;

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
