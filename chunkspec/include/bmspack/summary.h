/* What a song list shows. It stands at the start of a pack, so reading it touches neither the index nor a chart. */
#ifndef BMSPACK_SUMMARY_H
#define BMSPACK_SUMMARY_H

#include <bmspack/common.h>

#ifdef __cplusplus
extern "C" {
#endif

/* The value is the number in the mode's name. */
typedef enum bpk_mode {
    BPK_MODE_5K = 5,
    BPK_MODE_7K = 7,
    BPK_MODE_9K = 9,
    BPK_MODE_10K = 10,
    BPK_MODE_14K = 14,
    BPK_MODE_24K = 24,
    BPK_MODE_48K = 48
} bpk_mode;

typedef enum bpk_profile {
    BPK_PROFILE_COMPACT = 0, /* small, and gives back every original byte */
    BPK_PROFILE_INSTANT = 1  /* sounds and images are already decoded; their originals are not kept */
} bpk_profile;

typedef enum bpk_layout {
    BPK_LAYOUT_NESTED = 0, /* each chart's chunks lie in a container */
    BPK_LAYOUT_LINEAR = 1  /* all of the song's chunks lie at the top level */
} bpk_layout;

/* How long the excerpt at preview_start_us is meant to be. */
#define BPK_PREVIEW_US 15000000

/* A chart as it is when every #RANDOM draws 1. Text is never NULL. */
typedef struct bpk_chart_summary {
    const char *name; /* its path in the song, for bpk_chart_load() */
    const char *title, *subtitle, *artist, *subartist, *genre;
    const char *level; /* not always a number */
    double bpm, min_bpm, max_bpm;
    int64_t length_us; /* to the closing bar */
    bpk_mode mode;
    uint32_t difficulty; /* 1 beginner to 5 insane, or 0 */
    uint32_t total_notes;
    uint32_t missing_files; /* named in any branch, and not in the song */
    uint32_t draw_count;    /* 0 unless it has #RANDOM or #SWITCH */
    uint8_t md5[16], sha256[32];

    /* A pack may have neither, and then all the fields below are 0. */
    bool has_statistics, has_loudness;
    /* As in total_notes, a long note whose release is judged counts twice. A long scratch counts as both. */
    uint32_t long_notes, scratch_notes, mines;
    double main_bpm;          /* the tempo with the most notes */
    const uint8_t *density;   /* notes that start or are held in each second, up to 255 */
    uint32_t density_count;   /* seconds: to the last note, and at most an hour */
    uint32_t peak_density;    /* the most notes in one of those */
    int64_t preview_start_us; /* a bar line where the song is at its busiest */
    double loudness_lufs;     /* on autoplay at a gain of 1 with no limiter, by EBU R 128; minus infinity for silence */
} bpk_chart_summary;

typedef struct bpk_summary {
    const char *cover;     /* the name of the song's picture, or "" */
    const char *preview;   /* the name of its preview sound, or "" */
    uint64_t pack_size;    /* in bytes, like the next two */
    uint64_t source_size;  /* of the files that were packed */
    uint64_t decoded_size; /* of all sounds as 16-bit frames and all images as RGBA8 */
    uint32_t chart_count;  /* 0 in a pack that holds no song */
    uint32_t file_count, sound_count, image_count;
    bpk_profile profile;
    bpk_layout layout;
    uint8_t fingerprint[16]; /* of the files' names and contents, and of the packing options */
} bpk_summary;

/* Each reads the first two chunks and keeps nothing open. They fail with BPK_ERROR_NOT_A_PACK, _CORRUPT, _VERSION, _IO
 * or _MEMORY. For a path, pack.h has bpk_summary_open_file(). */
BPK_API bpk_result bpk_summary_open_memory(const void *data, size_t size, const bpk_open_options *options,
                                           bpk_summary **summary, bpk_error *error);
BPK_API bpk_result bpk_summary_open_callback(bpk_read_fn read, void *user, uint64_t size,
                                             const bpk_open_options *options, bpk_summary **summary, bpk_error *error);
BPK_API void bpk_summary_close(bpk_summary *summary);

/* Charts are in the byte order of their names. NULL past the last. */
BPK_API const bpk_chart_summary *bpk_summary_chart(const bpk_summary *summary, uint32_t index);

#ifdef __cplusplus
}
#endif
#endif
