#include "packer/song/charts/outline.h"

#include "runtime/chart/build.h"

#include <stdlib.h>

bpk_result bpki_outline_finish(chart_outline *outline, chart_records *records, bpk_error *error) {
    outline->data = records->objects;
    records->objects = (data_records){0};
    for (size_t i = 0; i < ITEM_COUNT(records->controls, control_record); i++) {
        const control_record *control = &ITEMS(records->controls, control_record)[i];
        bool draws = control->op == OP_RANDOM || control->op == OP_SWITCH;
        if (draws && control->value > outline->widest_draw) {
            outline->widest_draw = (uint32_t)control->value;
        }
    }
    bool failed = outline->headers.failed || outline->slots.failed || outline->names.failed;
    return failed ? FAIL_MEMORY(error) : BPK_OK;
}

void bpki_outline_free(chart_outline *outline) {
    byte_buffer *arrays[] = {&outline->headers,      &outline->slots,      &outline->names,
                             &outline->data.numbers, &outline->data.lines, &outline->data.objects};
    for (size_t i = 0; i < COUNT_OF(arrays); i++) {
        bpki_buffer_free(arrays[i]);
    }
}

/* Runs the builder's first stage alone, since a built chart does not keep the answer. */
bpk_result bpki_find_live_branches(const chart_input *input, bool **live, bpk_error *error) {
    bpk_chart scratch = {0};
    chart_builder builder = {.input = input, .chart = &scratch, .error = error};
    bpk_result result = bpki_draw_branches(&builder);
    free(scratch.draws);
    if (result != BPK_OK) {
        free(builder.live);
        builder.live = NULL;
    }
    *live = builder.live;
    return result;
}
