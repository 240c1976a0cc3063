/* What one rule has to say about a song, kept until all the rules have run. */
#ifndef BPKI_ADVICE_H
#define BPKI_ADVICE_H

#include <bmspack/review.h>

#include "chunkspec/base/buffer.h"

/* Only its rule is set at first. */
typedef struct advice_list {
    const bpk_rule *rule;
    byte_buffer items;
    uint64_t item_count; /* with those that were held back */
    uint64_t held_back_slips;
    const char *first_held_back; /* its file */
    bool failed;                 /* a rule ran out of memory */
} advice_list;

/* `file` must outlive the list. `count` is how many slips the item stands for. The rule's remedy is added. */
void bpki_advise(advice_list *list, const char *file, uint32_t line, uint64_t count, const char *format, ...)
    BPKI_PRINTF(5, 6);

/* Passes the items on, and then one for those that were held back. */
void bpki_deliver_advice(const advice_list *list, const char *source, bpk_advice_fn advise, void *user);

/* ", and 3 more like it" for a count of 4, and "" for 1. */
typedef struct more_text {
    char text[48];
} more_text;

more_text bpki_and_more(uint64_t count);

#endif
