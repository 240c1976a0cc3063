/* Cached things, from the one that was used longest ago to the latest. Each has a link for its first member. */
#ifndef BPKI_RECENCY_H
#define BPKI_RECENCY_H

#include <stddef.h>
#include <stdint.h>

typedef struct recency_link {
    struct recency_link *older, *newer;
    uint32_t user_count; /* it stays while it has any */
} recency_link;

/* Zeroed, it is empty. */
typedef struct recency_list {
    recency_link *oldest, *newest;
    size_t count;
} recency_list;

static inline void recency_append(recency_list *list, recency_link *link) {
    link->older = list->newest;
    link->newer = NULL;
    if (list->newest) {
        list->newest->newer = link;
    } else {
        list->oldest = link;
    }
    list->newest = link;
    list->count++;
}

static inline void recency_remove(recency_list *list, recency_link *link) {
    if (link == list->oldest) {
        list->oldest = link->newer;
    } else {
        link->older->newer = link->newer;
    }
    if (link == list->newest) {
        list->newest = link->older;
    } else {
        link->newer->older = link->older;
    }
    list->count--;
}

static inline void recency_renew(recency_list *list, recency_link *link) {
    recency_remove(list, link);
    recency_append(list, link);
}

/* The next thing to drop, or NULL. That is never the latest, which may be wanted again at once. */
static inline void *recency_oldest_unused(const recency_list *list) {
    recency_link *link = list->oldest;
    while (link != list->newest && link->user_count > 0) {
        link = link->newer;
    }
    return link == list->newest ? NULL : link;
}

#endif
