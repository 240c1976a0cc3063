/* The colours of a plot, as 0xRRGGBB. No two are equal, so a pixel's colour tells what it belongs to. */
#ifndef BMSPACK_CLI_PLOT_COLORS_H
#define BMSPACK_CLI_PLOT_COLORS_H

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

#endif
