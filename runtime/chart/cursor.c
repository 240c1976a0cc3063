/* A cursor lists the objects that it follows when it opens, so that running never passes over any others. */
#include <bmspack/playback.h>

#include "runtime/chart/search.h"

struct bpk_cursor {
    const bpk_chart *chart;
    object_list list;
    uint32_t next;
    int64_t time_us;
    uint32_t numbers[];
};

bpk_result bpk_cursor_open(const bpk_chart *chart, const bpk_cursor_options *options, bpk_cursor **cursor,
                           bpk_error *error) {
    *cursor = NULL;
    bpk_cursor_options chosen;
    bpk_result result = COPY_OPTIONS(bpk_cursor_options, &chosen, options, error);
    if (result != BPK_OK) {
        return result;
    }
    bool followed[CHANNEL_COUNT];
    memset(followed, !chosen.channels, sizeof followed);
    for (size_t i = 0; chosen.channels && i < chosen.channel_count; i++) {
        if (chosen.channels[i] >= CHANNEL_COUNT) {
            return FAIL(error, BPK_ERROR_ARGUMENT, "there is no channel %u: make one with BPK_CHANNEL",
                        chosen.channels[i]);
        }
        followed[chosen.channels[i]] = true;
    }
    uint64_t count = 0;
    for (size_t channel = 0; channel < CHANNEL_COUNT; channel++) {
        count += followed[channel] ? chart->channel_end[channel] - chart->channel_start[channel] : 0;
    }
    bpk_cursor *opened = bpki_allocate(&chart->heap, sizeof *opened + count * sizeof(uint32_t), 1, error);
    if (!opened) {
        return BPK_ERROR_MEMORY;
    }
    *opened = (bpk_cursor){.chart = chart, .list = {chart->objects, opened->numbers, 0}};
    for (uint32_t i = 0; i < chart->info.object_count; i++) {
        if (followed[chart->objects[i].channel]) {
            opened->numbers[opened->list.count++] = i;
        }
    }
    *cursor = opened;
    return BPK_OK;
}

void bpk_cursor_close(bpk_cursor *cursor) {
    if (cursor) {
        bpki_release(&cursor->chart->heap, cursor);
    }
}

const bpk_object *bpk_cursor_next(bpk_cursor *cursor, int64_t time_us) {
    cursor->time_us = time_us > cursor->time_us ? time_us : cursor->time_us;
    if (cursor->next == cursor->list.count || !object_is_due(&cursor->list, cursor->next, &time_us)) {
        return NULL;
    }
    return &cursor->list.objects[cursor->numbers[cursor->next++]];
}

void bpk_cursor_seek(bpk_cursor *cursor, int64_t time_us) {
    cursor->next = time_us > 0 ? count_due(&cursor->list, time_us - 1) : 0;
    cursor->time_us = time_us;
}

bool bpk_cursor_ended(const bpk_cursor *cursor) {
    return cursor->next == cursor->list.count && cursor->time_us >= cursor->chart->info.end_us;
}
