#include "packer/review/diff/sound_events.h"

#include <bmspack/playback.h>

#include "packer/song/base/path.h"
#include "packer/song/text/name_key.h"

#include <stdlib.h>

#define SILENT NOT_IN_TABLE

void bpki_sound_names_free(sound_names *names) {
    bpki_table_free(&names->numbers);
    ARRAY_FREE(names->starts);
    bpki_buffer_free(&names->texts);
}

static uint32_t number_of(sound_names *names, const char *key, size_t key_size, const char *shown) {
    uint32_t next = (uint32_t)names->numbers.count;
    uint32_t number = bpki_table_add(&names->numbers, key, key_size, next);
    if (number == next) {
        ARRAY_ADD(names->starts, names->texts.size);
        put_text(&names->texts, shown);
    }
    return number;
}

/* An add-on chart often comes without the song's sounds. Names that would find one file are then one sound. */
static uint32_t number_of_missing(sound_names *names, const char *written) {
    char *key = bpki_name_key(written);
    if (!key) {
        names->texts.failed = true;
        return SILENT;
    }
    (void)bpki_path_tidy(key);
    uint32_t number = number_of(names, key, stem_length_of(key), written);
    free(key);
    return number;
}

static uint32_t number_of_slot(const song_source *source, const chart_outline *outline, const written_slot *slot,
                               sound_names *names) {
    if (slot->file != BPK_NO_FILE) {
        /* With its NUL, the key is unlike that of any missing file. */
        const char *name = source_at(source, slot->file)->name;
        return number_of(names, name, strlen(name) + 1, name);
    }
    const char *written = written_name(outline, slot);
    return *written ? number_of_missing(names, written) : SILENT;
}

typedef struct playing {
    const bpk_chart *chart;
    const uint32_t *sound_of_slot;
    played_list *played;
} playing;

static void add_sound(const playing *list, uint32_t id, int64_t time_us) {
    const bpk_sound_slot *slot = bpk_chart_sound_slot(list->chart, id);
    /* A later slice of a bmson sound only goes on with what is playing, wherever the chart has cut it. */
    if (!slot || slot->start_us > 0 || list->sound_of_slot[id] == SILENT) {
        return;
    }
    played_sound sound = {time_us, list->sound_of_slot[id], bpk_chart_bar_at(list->chart, time_us)};
    ARRAY_ADD(*list->played, sound);
}

static void add_object(const playing *list, const bpk_object *object) {
    if (object->kind > BPK_OBJECT_LONG && object->kind != BPK_OBJECT_BGM) {
        return;
    }
    for (const bpk_object *sound = object; sound; sound = sound->layered) {
        add_sound(list, sound->id, object->time_us);
    }
    if (object->end_id) {
        add_sound(list, object->end_id, object->end_us);
    }
}

static int by_sound_and_time(const void *left, const void *right) {
    const played_sound *a = left, *b = right;
    if (a->sound != b->sound) {
        return a->sound < b->sound ? -1 : 1;
    }
    return (a->time_us > b->time_us) - (a->time_us < b->time_us);
}

bpk_result bpki_list_played(const song_source *source, const bpk_chart *chart, const chart_outline *outline,
                            const bool *live, sound_names *names, played_list *played, bpk_error *error) {
    uint32_t *sound_of_slot = bpki_allocate_zeroed(NULL, chart->info.sound_slot_count, sizeof *sound_of_slot, error);
    if (!sound_of_slot) {
        return BPK_ERROR_MEMORY;
    }
    for (size_t i = 0; i < outline->slots.count; i++) {
        const written_slot *slot = &outline->slots.items[i];
        if (slot->kind == SLOT_SOUND && live[slot->branch]) {
            sound_of_slot[slot->id] = number_of_slot(source, outline, slot, names);
        }
    }
    for (uint32_t i = 0; i < chart->info.object_count; i++) {
        add_object(&(playing){chart, sound_of_slot, played}, &chart->objects[i]);
    }
    free(sound_of_slot);
    if (played->failed || names->numbers.failed || names->starts.failed || names->texts.failed) {
        return FAIL_MEMORY(error);
    }
    ARRAY_SORT(*played, by_sound_and_time);
    return BPK_OK;
}

/* ---- Pairing the sounds of two charts. */

/* Two measures at 120 BPM. A drum that is lost here and added a verse later has not been moved. */
#define MAX_MOVE_US 4000000

/* The times at which one chart plays one file. */
typedef struct sound_run {
    played_sound *at;
    size_t count;
} sound_run;

static void advance(sound_run *run) {
    assert(run->count > 0);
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

static void add_difference(difference_list *differences, const char *file, bpk_difference_kind kind,
                           const played_sound *from, const played_sound *to) {
    bpk_difference difference = {file, from->time_us, to->time_us, from->measure, to->measure, kind};
    ARRAY_ADD(*differences, difference);
}

static void explain_the_rest(sound_run a, sound_run b, int64_t reach_us, const char *file,
                             difference_list *differences) {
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

uint64_t bpki_match_played(played_list *first, played_list *second, const sound_names *names,
                           difference_list *differences) {
    sound_run first_rest = {first->items, first->count};
    sound_run second_rest = {second->items, second->count};
    uint64_t same_count = 0;
    for (uint32_t sound = 0; sound < names->numbers.count; sound++) {
        sound_run a = take_run(&first_rest, sound), b = take_run(&second_rest, sound);
        /* What each chart plays once is the same sound, however far it has gone. */
        int64_t reach_us = a.count == 1 && b.count == 1 ? INT64_MAX : MAX_MOVE_US;
        same_count += drop_matches(&a, &b);
        explain_the_rest(a, b, reach_us, (const char *)names->texts.data + names->starts.items[sound], differences);
    }
    assert(first_rest.count == 0 && second_rest.count == 0);
    ARRAY_SORT(*differences, by_time);
    return same_count;
}
