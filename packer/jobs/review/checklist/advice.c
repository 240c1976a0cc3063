#include "packer/jobs/review/checklist/advice.h"

#include "packer/base/text.h"

#include <inttypes.h>
#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>

#define ITEMS_SHOWN 10u

void bpki_advise(advice_list *list, const char *file, uint32_t line, uint64_t count, const char *format, ...) {
    if (++list->item_count > ITEMS_SHOWN) {
        list->held_back_slips += count;
        list->first_held_back = list->first_held_back ? list->first_held_back : file;
        return;
    }
    char slip[1024];
    va_list arguments;
    va_start(arguments, format);
    (void)vsnprintf(slip, sizeof slip, format, arguments);
    va_end(arguments);
    char *message = bpki_format("%s: %s", slip, list->rule->remedy);
    put_u32(&list->items, line);
    put_u64(&list->items, count);
    put_text(&list->items, file);
    put_text(&list->items, message ? message : "");
    list->failed |= !message || list->items.failed;
    free(message);
}

void bpki_deliver_advice(const advice_list *list, const char *source, bpk_advice_fn advise, void *user) {
    bpk_advice advice = {.rule = list->rule, .source = source};
    for (byte_cursor items = buffer_cursor(&list->items); items.left > 0;) {
        advice.line = take_u32(&items);
        advice.count = take_u64(&items);
        advice.file = take_text(&items);
        advice.message = take_text(&items);
        advise(user, &advice);
    }
    if (list->first_held_back) {
        char message[256];
        (void)snprintf(message, sizeof message, "the first of %" PRIu64 " more like those: %s",
                       list->item_count - ITEMS_SHOWN, list->rule->remedy);
        advise(user, &(bpk_advice){list->rule, source, list->first_held_back, message, list->held_back_slips, 0});
    }
}

more_text bpki_and_more(uint64_t count) {
    more_text more = {""};
    if (count > 1) {
        (void)snprintf(more.text, sizeof more.text, ", and %" PRIu64 " more like it", count - 1);
    }
    return more;
}
