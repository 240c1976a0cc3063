/* Assets by the time at which their next piece is needed: a binary heap. */
#ifndef BPKI_QUEUE_H
#define BPKI_QUEUE_H

#include "runtime/loader/assets.h"

typedef struct asset_queue {
    asset **items; /* with room for every asset */
    uint32_t count;
} asset_queue;

void bpki_queue_put(asset_queue *queue, asset *item);

/* The queue is not empty. */
asset *bpki_queue_take(asset_queue *queue);

static inline int64_t most_urgent_us(const asset_queue *queue) {
    return queue->count > 0 ? queue->items[0]->needed_us : BPK_TIME_ALL;
}

#endif
