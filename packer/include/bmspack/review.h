/* Looks at a song as its author does, without packing it first. It is part of the packing library.
 *
 * Nothing here leaves a file behind. Callbacks are called on the calling thread only, and take the options' `user`
 * unless the call has its own. Of the options' flags, only those for every call are taken. An error's
 * `name` is the path at fault. */
#ifndef BMSPACK_REVIEW_H
#define BMSPACK_REVIEW_H

#include <bmspack/export.h>
#include <bmspack/packer.h>

#ifdef __cplusplus
extern "C" {
#endif

/* ---- The release checklist. */

typedef struct bpk_rule {
    const char *name;   /* such as "no-total"; it never changes */
    const char *finds;  /* for people, like the next */
    const char *remedy; /* what to do about it */
} bpk_rule;

/* NULL past the last. */
BPK_API const bpk_rule *bpk_review_rule(uint32_t index);

/* Does all that bpk_packer_check() does, and then reports the song's BPK_FINDING_ADVICE in the order of the rules. */
BPK_API bpk_result bpk_review_check(const char *source, const bpk_packer_options *options, bpk_summary **summary,
                                    bpk_error *error);

/* It and what it points to last until the callback returns. */
typedef struct bpk_checked_song {
    const char *source;
    const char *title;      /* of its first chart, or "" */
    const bpk_error *error; /* NULL unless it could not be checked */
    uint64_t decoded_size;
    uint32_t chart_count;
} bpk_checked_song;

typedef void (*bpk_checked_fn)(void *user, const bpk_checked_song *song);

/* Checks on all cores each song that bpk_packer_pack_library() would pack. Song by song, in the order of their names,
 * it reports the findings, then the advice, and then calls `done`. That may be NULL. A finding about what
 * lies in no song has the root or its archive for a source. Progress counts folders and archives.
 *
 * A bad song is only an outcome. The call fails if there is no song, or it is cancelled. */
BPK_API bpk_result bpk_review_check_library(const char *root, const bpk_packer_options *options, bpk_checked_fn done,
                                            bpk_error *error);

/* ---- An open song. One thread at a time may use it. */

typedef struct bpk_review bpk_review;

/* Lists the song in `source`: a folder, an archive, a pack, or a chart file with the files around it. A file is read
 * only when a later call needs it, and that call reports the warnings about it. What the options point to must outlive
 * the review. Fails as bpk_packer_pack() does on its source. */
BPK_API bpk_result bpk_review_open(const char *source, const bpk_packer_options *options, bpk_review **review,
                                   bpk_error *error);
BPK_API void bpk_review_close(bpk_review *review);

/* Below, a `name` is what a person typed: a chart's name in any case, with or without its extension, or any part that
 * only one name has, or the chart's path on disk. If none or several fit, the call fails with BPK_ERROR_NOT_FOUND and a
 * message that lists the charts. */

/* The song's summary, to be closed with bpk_summary_close(). It has every chart, or only the one that `name` or the
 * source names. Unless the source is a pack, nothing is decoded: pack_size, decoded_size and the fingerprint are 0, and
 * sounds and images are counted by their names and uses. */
BPK_API bpk_result bpk_review_summary(bpk_review *review, const char *name, bpk_summary **summary, bpk_error *error);

/* Where several files fit a name in the chart, takes the first without reading any to see which can be decoded. */
#define BPK_REVIEW_TRUST_NAMES 1u

/* As bpk_chart_load(), but every draw is 1 unless the options have a list or a seed. A `name` of NULL means the chart
 * file that was opened, or else the first that plays something. Unless `summary` is NULL, it gets the chart's summary
 * for these draws, which lasts until the chart or the review is closed or another chart is loaded. Also fails with
 * BPK_ERROR_SOURCE for a chart that cannot be read. */
BPK_API bpk_result bpk_review_load_chart(bpk_review *review, const char *name, const bpk_chart_options *options,
                                         uint32_t flags, bpk_chart **chart, const bpk_chart_summary **summary,
                                         bpk_error *error);

/* The name of a file that such a chart refers to, or NULL for BPK_NO_FILE. */
BPK_API const char *bpk_review_file_name(const bpk_review *review, bpk_file_id file);

/* As bpk_export_render(), for a chart of this review. It reads only the sounds that are played. */
BPK_API bpk_result bpk_review_render(bpk_review *review, const bpk_chart *chart, const bpk_render_options *options,
                                     bpk_send_fn send, void *user, bpk_render_report *report, bpk_error *error);

/* ---- Comparing what two charts play. */

/* Sounds that start no further apart than this are at the same time. */
#define BPK_DIFF_TOLERANCE_US 1000

typedef enum bpk_difference_kind {
    BPK_DIFFERENCE_MOVED = 0,
    BPK_DIFFERENCE_MISSING = 1, /* only the first chart plays it */
    BPK_DIFFERENCE_EXTRA = 2    /* only the second does */
} bpk_difference_kind;

/* It lasts until the callback returns. */
typedef struct bpk_difference {
    const char *file;    /* its name in the song, or as a chart writes it if the song lacks it */
    int64_t time_us;     /* in the first chart, or for an extra sound in the second */
    int64_t to_time_us;  /* of a moved sound, in the second chart; else as time_us */
    uint32_t measure;    /* at time_us */
    uint32_t to_measure; /* at to_time_us */
    bpk_difference_kind kind;
} bpk_difference;

typedef void (*bpk_difference_fn)(void *user, const bpk_difference *difference);

/* You set `struct_size`, and the library fills in the rest. The names last until the next diff of the review. */
typedef struct bpk_diff_report {
    size_t struct_size;
    const char *first, *second; /* the charts' whole names */
    uint64_t same_count;        /* of the sounds that both play at the same time */
} bpk_diff_report;

/* Gives `differ` each sound that the two charts do not play alike on autoplay, in order of time. Slots, lanes and the
 * way that tempo is written make no difference. Either name may also be the path of a chart outside the song, which is
 * read as if it lay in the song's folder. A name that fits one chart and is the path of another fails with
 * BPK_ERROR_NOT_FOUND, and the message spells both. Both take the same draws. `report` may be NULL. Differences are no
 * failure.
 */
BPK_API bpk_result bpk_review_diff(bpk_review *review, const char *first, const char *second,
                                   const bpk_chart_options *options, bpk_difference_fn differ, void *user,
                                   bpk_diff_report *report, bpk_error *error);

#ifdef __cplusplus
}
#endif
#endif
