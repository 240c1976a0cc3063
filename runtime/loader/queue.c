#include "runtime/loader/queue.h"

void bpki_queue_put(asset_queue *queue, asset *item) {
    uint32_t at = queue->count++;
    for (; at > 0 && queue->items[(at - 1) / 2]->needed_us > item->needed_us; at = (at - 1) / 2) {
        queue->items[at] = queue->items[(at - 1) / 2];
    }
    queue->items[at] = item;
}

asset *bpki_queue_take(asset_queue *queue) {
    asset **items = queue->items, *first = items[0], *last = items[--queue->count];
    uint32_t at = 0;
    for (uint32_t child = 1; child < queue->count; at = child, child = 2 * child + 1) {
        child += child + 1 < queue->count && items[child + 1]->needed_us < items[child]->needed_us;
        if (items[child]->needed_us >= last->needed_us) {
            break;
        }
        items[at] = items[child];
    }
    items[at] = last;
    return first;
}
