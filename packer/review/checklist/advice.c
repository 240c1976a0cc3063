#include "packer/review/checklist/advice.h"

#include "packer/song/base/text.h"

#include <inttypes.h>
#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>

/* Of the names that a folded item lists. */
#define MAX_NAMES_SIZE 200u

static void hold_back(advice_list *list, const char *file, uint64_t count) {
    list->held_back_count++;
    list->held_back_slips += count;
    if (list->held_back_names.size < MAX_NAMES_SIZE) {
        put_bytes(&list->held_back_names, ", ", list->held_back_names.size > 0 ? 2 : 0);
        put_bytes(&list->held_back_names, file, strlen(file));
        list->named_count++;
    }
    list->failed |= list->held_back_names.failed;
}

void bpki_advise(advice_list *list, const char *file, uint32_t line, uint64_t count, const char *format, ...) {
    if (++list->item_count > list->most_items) {
        hold_back(list, file, count);
        return;
    }
    char slip[1024];
    va_list arguments;
    va_start(arguments, format);
    (void)vsnprintf(slip, sizeof slip, format, arguments);
    va_end(arguments);
    advice_item item = {file, bpki_copy_text(slip), count, line};
    if (!item.slip || !ARRAY_ADD(list->items, item)) {
        free(item.slip);
        list->failed = true;
    }
}

/* Returns malloc's memory, or NULL. */
static char *message_with_the_rest(const advice_list *list, const char *slip) {
    char unnamed[48] = "";
    if (list->held_back_count > list->named_count) {
        (void)snprintf(unnamed, sizeof unnamed, " and %" PRIu64 " more", list->held_back_count - list->named_count);
    }
    return bpki_format("%s (likewise %.*s%s): %s", slip, (int)list->held_back_names.size,
                       (const char *)list->held_back_names.data, unnamed, list->rule->remedy);
}

bpk_result bpki_deliver_advice(const advice_list *list, const song_reporter *reporter, bpk_error *error) {
    for (size_t i = 0; i < list->items.count; i++) {
        const advice_item *item = &list->items.items[i];
        bool stands_for_the_rest = i + 1 == list->items.count && list->held_back_count > 0;
        char *message = stands_for_the_rest ? message_with_the_rest(list, item->slip)
                                            : bpki_format("%s: %s", item->slip, list->rule->remedy);
        if (!message) {
            return FAIL_MEMORY(error);
        }
        bpk_finding advice = {.source = reporter->source,
                              .file = item->file,
                              .message = message,
                              .rule = list->rule,
                              .count = item->count + (stands_for_the_rest ? list->held_back_slips : 0),
                              .line = item->line,
                              .kind = BPK_FINDING_ADVICE};
        bpki_pass_finding(reporter->listener, &advice);
        free(message);
    }
    return BPK_OK;
}

void bpki_advice_free(advice_list *list) {
    for (size_t i = 0; i < list->items.count; i++) {
        free(list->items.items[i].slip);
    }
    ARRAY_FREE(list->items);
    bpki_buffer_free(&list->held_back_names);
}

more_text bpki_and_more(uint64_t count) {
    more_text more = {""};
    if (count > 1) {
        (void)snprintf(more.text, sizeof more.text, ", and %" PRIu64 " more like it", count - 1);
    }
    return more;
}
