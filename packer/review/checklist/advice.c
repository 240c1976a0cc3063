#include "packer/review/checklist/advice.h"

#include "packer/input/settings.h"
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
    put_u32(&list->items, line);
    put_u64(&list->items, count);
    put_text(&list->items, file);
    put_text(&list->items, slip);
    list->failed |= list->items.failed;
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
    for (byte_cursor items = buffer_cursor(&list->items); items.left > 0;) {
        bpk_finding advice = {.kind = BPK_FINDING_ADVICE, .rule = list->rule, .source = reporter->source};
        advice.line = take_u32(&items);
        advice.count = take_u64(&items);
        advice.file = take_text(&items);
        const char *slip = take_text(&items);
        bool stands_for_the_rest = items.left == 0 && list->held_back_count > 0;
        char *message =
            stands_for_the_rest ? message_with_the_rest(list, slip) : bpki_format("%s: %s", slip, list->rule->remedy);
        if (!message) {
            return FAIL_MEMORY(error);
        }
        advice.message = message;
        advice.count += stands_for_the_rest ? list->held_back_slips : 0;
        bpki_pass_finding(reporter->listener, &advice);
        free(message);
    }
    return BPK_OK;
}

void bpki_advice_free(advice_list *list) {
    bpki_buffer_free(&list->items);
    bpki_buffer_free(&list->held_back_names);
}

more_text bpki_and_more(uint64_t count) {
    more_text more = {""};
    if (count > 1) {
        (void)snprintf(more.text, sizeof more.text, ", and %" PRIu64 " more like it", count - 1);
    }
    return more;
}
