/* What play needs of each file of a pack, and when, for one chart and one stretch of time. */
#ifndef BPKI_NEEDS_H
#define BPKI_NEEDS_H

#include <bmspack/loader.h>

#include "runtime/pack/pack.h"

/* The mixer's resampler reads a dozen frames to each side, and more where it plays a sound fast. */
#define MARGIN_FRAMES 64
/* The time of what the chart uses only before start_us. */
#define NEEDED_LAST (BPK_TIME_ALL - 1)

typedef struct file_need {
    bool is_needed, wants_transparent;
    int64_t needed_us; /* when it is first heard or seen */
    /* Sounds only. */
    int64_t origin_us;    /* the earliest time at which its first frame plays, or would if this were no slice */
    uint32_t sample_rate; /* the highest that it is played at */
    uint64_t first_frame, end_frame;
    /* The need of a file that is unread holds whatever that turns out to be: an image, or a sound of any length. */
    bool is_unread, is_heard, is_shown;
    uint32_t last_use; /* as a sound: 1 more than its place in the list of those, or 0 */
} file_need;

/* An image on a layer, until the next one takes its place. */
typedef struct image_showing {
    int64_t from_us, until_us;
    bpk_file_id content;
} image_showing;

typedef struct chart_needs {
    file_need *files;     /* by content id */
    byte_buffer showings; /* in order of from_us */
    byte_buffer uses;     /* of unread files as sounds */
} chart_needs;

/* Copies and checks a caller's options. Then memory_limit is set, and end_us is BPK_TIME_ALL if there is no end. */
bpk_result bpki_loader_options_choose(const bpk_loader_options *given, bpk_loader_options *chosen, bpk_error *error);

/* `options` are chosen ones. Free the needs after a failure too. */
bpk_result bpki_needs_find(const bpk_pack *pack, const bpk_chart *chart, const bpk_loader_options *options,
                           chart_needs *needs, bpk_error *error);
void bpki_needs_free(chart_needs *needs);

/* In ranges.c: the bytes that hold what play needs, listed as bpk_chart_ranges() lists them. */
bpk_result bpki_needs_list_ranges(const bpk_pack *pack, const chart_needs *needs, bpk_range *ranges, size_t capacity,
                                  size_t *count, bpk_error *error);

/* Makes the need of a file that was unread what it would have been. Doing it again changes nothing. */
void bpki_need_settle(chart_needs *needs, const bpk_loader_options *options, const bpk_file_info *file);

#endif
