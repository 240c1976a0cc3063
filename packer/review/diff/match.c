#include "packer/review/diff/match.h"

#include <stdlib.h>

/* Two measures at 120 BPM. A drum that is lost here and added a verse later has not been moved. */
#define MAX_MOVE_US 4000000

/* The times at which one chart plays one file. */
typedef struct sound_run {
    played_sound *at;
    size_t count;
} sound_run;

static void advance(sound_run *run) {
    run->at++;
    run->count--;
}

static sound_run take_run(sound_run *rest, uint32_t sound) {
    sound_run run = {rest->at, 0};
    for (; rest->count > 0 && rest->at->sound == sound; advance(rest)) {
        run.count++;
    }
    return run;
}

static int64_t distance_us(const played_sound *a, const played_sound *b) {
    return llabs(a->time_us - b->time_us);
}

/* Leaves in both runs only what the other has no match for. Returns how many pairs went. */
static size_t drop_matches(sound_run *first, sound_run *second) {
    sound_run a = *first, b = *second;
    size_t pair_count = 0;
    first->count = second->count = 0;
    while (a.count > 0 || b.count > 0) {
        if (a.count > 0 && b.count > 0 && distance_us(a.at, b.at) <= BPK_DIFF_TOLERANCE_US) {
            pair_count++;
            advance(&a);
            advance(&b);
        } else if (b.count == 0 || (a.count > 0 && a.at->time_us < b.at->time_us)) {
            first->at[first->count++] = *a.at;
            advance(&a);
        } else {
            second->at[second->count++] = *b.at;
            advance(&b);
        }
    }
    return pair_count;
}

/* Whether the next sound of `run` is better left out than taken to have moved to the next of `other`. */
static bool has_no_partner(sound_run run, sound_run other, int64_t reach_us) {
    if (run.count == 0 || other.count == 0) {
        return run.count > 0;
    }
    if (distance_us(run.at, other.at) > reach_us) {
        return run.at->time_us < other.at->time_us;
    }
    return run.count > other.count && distance_us(run.at + 1, other.at) < distance_us(run.at, other.at);
}

static void add_difference(byte_buffer *differences, const char *file, bpk_difference_kind kind,
                           const played_sound *from, const played_sound *to) {
    bpk_difference difference = {file, from->time_us, to->time_us, from->measure, to->measure, kind};
    put_bytes(differences, &difference, sizeof difference);
}

static void explain_the_rest(sound_run a, sound_run b, int64_t reach_us, const char *file, byte_buffer *differences) {
    while (a.count > 0 || b.count > 0) {
        if (has_no_partner(a, b, reach_us)) {
            add_difference(differences, file, BPK_DIFFERENCE_MISSING, a.at, a.at);
            advance(&a);
        } else if (has_no_partner(b, a, reach_us)) {
            add_difference(differences, file, BPK_DIFFERENCE_EXTRA, b.at, b.at);
            advance(&b);
        } else {
            add_difference(differences, file, BPK_DIFFERENCE_MOVED, a.at, b.at);
            advance(&a);
            advance(&b);
        }
    }
}

static int by_time(const void *left, const void *right) {
    const bpk_difference *a = left, *b = right;
    if (a->time_us != b->time_us) {
        return a->time_us < b->time_us ? -1 : 1;
    }
    if (a->kind != b->kind) {
        return a->kind < b->kind ? -1 : 1;
    }
    int order = strcmp(a->file, b->file);
    return order ? order : (a->to_time_us > b->to_time_us) - (a->to_time_us < b->to_time_us);
}

uint64_t bpki_match_played(byte_buffer *first, byte_buffer *second, const sound_names *names,
                           byte_buffer *differences) {
    sound_run first_rest = {ITEMS(*first, played_sound), ITEM_COUNT(*first, played_sound)};
    sound_run second_rest = {ITEMS(*second, played_sound), ITEM_COUNT(*second, played_sound)};
    uint64_t same_count = 0;
    for (uint32_t sound = 0; sound < names->numbers.count; sound++) {
        sound_run a = take_run(&first_rest, sound), b = take_run(&second_rest, sound);
        /* What each chart plays once is the same sound, however far it has gone. */
        int64_t reach_us = a.count == 1 && b.count == 1 ? INT64_MAX : MAX_MOVE_US;
        same_count += drop_matches(&a, &b);
        explain_the_rest(a, b, reach_us, sound_name(names, sound), differences);
    }
    if (differences->size > 0) {
        qsort(differences->data, ITEM_COUNT(*differences, bpk_difference), sizeof(bpk_difference), by_time);
    }
    return same_count;
}
