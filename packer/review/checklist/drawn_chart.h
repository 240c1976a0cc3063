/* A chart built with one choice of branches, and tied back to its text. */
#ifndef BPKI_DRAWN_CHART_H
#define BPKI_DRAWN_CHART_H

#include "chunkspec/base/array.h"
#include "packer/song/charts/compile.h"

/* Far less than any two positions that an editor can tell apart, and far more than rounding. */
#define SAME_COUNT 1e-6

/* A pair on a live line of a lane, before the builder has let it replace another or moved it out of the way. */
typedef struct written_note {
    double count;
    uint32_t line, measure, id;
    int8_t lane;
    bool is_long_mark; /* on 5x or 6x */
} written_note;

typedef struct drawn_chart {
    const char *name;
    const chart_outline *outline;
    bpk_chart *built;
    bool is_bmson;
    bool *live;                /* by branch */
    ARRAY(written_note) notes; /* by lane, count and line; none for bmson */
    char when[40];             /* " when #RANDOM draws 2", or "" for 1 */
} drawn_chart;

/* Every #RANDOM and #SWITCH takes `draw`. Free the chart after a failure too. */
bpk_result bpki_draw_chart(drawn_chart *chart, const compiled_chart *compiled, uint32_t file_count, uint32_t draw);
void bpki_drawn_chart_free(drawn_chart *chart);

/* The line that a playable note stands on, or 0. */
uint32_t bpki_line_of_note(const drawn_chart *chart, const bpk_object *note);

/* The line of the last header of this field in any branch, or 0. */
uint32_t bpki_line_of_header(const chart_outline *outline, uint32_t field);

/* An id as BMS text has it. */
typedef struct id_text {
    char text[3];
} id_text;

id_text bpki_id_text(uint32_t id, uint32_t base);

#endif
