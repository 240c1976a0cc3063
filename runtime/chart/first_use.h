/* When a chart first needs each file. The loader decodes in this order, and the packer stores in it. */
#ifndef BPKI_FIRST_USE_H
#define BPKI_FIRST_USE_H

#include "runtime/chart/chart.h"

typedef struct file_use {
    bpk_file_id file;
    int64_t time_us;      /* when its first frame would play, which for a slice lies before the note */
    int64_t heard_us;     /* when the object itself is due */
    int64_t length_us;    /* of a slice; else 0 */
    uint32_t sample_rate; /* a sound played at another rate than its own; else 0 */
    uint16_t channel;     /* of an image */
    bool is_image;
} file_use;

/* Calls `visit` for each use of a file that is not missing. */
void bpki_chart_visit_uses(const bpk_chart *chart, void (*visit)(void *user, const file_use *use), void *user);

/* What a chart has to offer as its song's default. A template has nothing. */
typedef enum chart_worth { HAS_NOTHING, HAS_NOTES, HAS_SOUND } chart_worth;

chart_worth bpki_chart_worth(const bpk_chart *chart);

#endif
