/* What one rule has to say about a song, kept until all the rules have run. */
#ifndef BPKI_ADVICE_H
#define BPKI_ADVICE_H

#include <bmspack/review.h>

#include "chunkspec/base/array.h"
#include "chunkspec/base/buffer.h"
#include "packer/song/report/reporter.h"

typedef struct advice_item {
    const char *file; /* it lasts as long as the song's plan */
    char *slip;
    uint64_t count;
    uint32_t line;
} advice_item;

/* Only its first two fields are set at first. */
typedef struct advice_list {
    const bpk_rule *rule;
    uint64_t most_items; /* the last of them also stands for any that follow */
    ARRAY(advice_item) items;
    uint64_t item_count; /* with those that were held back */
    uint64_t held_back_count, held_back_slips;
    byte_buffer held_back_names; /* the files of the first `named_count` of those */
    uint64_t named_count;
    bool failed; /* a rule ran out of memory */
} advice_list;

/* `count` is how many slips the item stands for. The rule's remedy is added to the message. */
void bpki_advise(advice_list *list, const char *file, uint32_t line, uint64_t count, const char *format, ...)
    BPKI_PRINTF(5, 6);

bpk_result bpki_deliver_advice(const advice_list *list, const song_reporter *reporter, bpk_error *error);
void bpki_advice_free(advice_list *list);

/* ", and 3 more like it" for a count of 4, and "" for 1. */
typedef struct more_text {
    char text[48];
} more_text;

more_text bpki_and_more(uint64_t count);

#endif
