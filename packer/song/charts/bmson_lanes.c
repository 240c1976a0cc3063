/* Puts the notes of a bmson file on their lanes. Where two clash, the one that was read first stays. */
#include "packer/song/charts/bmson.h"

#include <stdlib.h>

/* A lane and a y at which some note starts or ends. */
typedef struct lane_spot {
    uint64_t key;
    const bmson_note *note; /* the one that starts here */
    const bmson_note *ends; /* the long one that ends here */
    uint32_t release_slot;
    uint32_t tree; /* a Fenwick tree over the spots, which counts the notes in a range of them */
    bool covered;  /* by a long note, after its head */
} lane_spot;

typedef struct lane_map {
    bmson_reader *reader;
    lane_spot *spots;
    size_t count;
} lane_map;

static uint64_t key_of(const bmson_note *note, uint32_t y) {
    return (uint64_t)note->lane << 32 | y;
}

static int by_key(const void *left, const void *right) {
    uint64_t a = ((const lane_spot *)left)->key, b = ((const lane_spot *)right)->key;
    return (a > b) - (a < b);
}

static void list_spots(lane_map *map, const bmson_note *notes, size_t note_count) {
    size_t listed = 0;
    for (size_t i = 0; i < note_count; i++) {
        if (notes[i].lane >= 0) {
            map->spots[listed++].key = key_of(&notes[i], notes[i].y);
            map->spots[listed++].key = key_of(&notes[i], notes[i].y + notes[i].length);
        }
    }
    qsort(map->spots, listed, sizeof *map->spots, by_key);
    for (size_t i = 0; i < listed; i++) {
        if (map->count == 0 || map->spots[i].key != map->spots[map->count - 1].key) {
            map->spots[map->count++].key = map->spots[i].key;
        }
    }
}

static lane_spot *spot_at(const lane_map *map, const bmson_note *note, uint32_t y) {
    return bsearch(&(lane_spot){.key = key_of(note, y)}, map->spots, map->count, sizeof *map->spots, by_key);
}

static uint32_t notes_up_to(const lane_map *map, const lane_spot *spot) {
    uint32_t sum = 0;
    for (size_t number = (size_t)(spot - map->spots) + 1; number > 0; number &= number - 1) {
        sum += map->spots[number - 1].tree;
    }
    return sum;
}

static void occupy(const lane_map *map, const bmson_note *note, lane_spot *head, lane_spot *tail) {
    head->note = note;
    for (size_t number = (size_t)(head - map->spots) + 1; number <= map->count; number += number & (0 - number)) {
        map->spots[number - 1].tree++;
    }
    for (lane_spot *spot = head + 1; spot <= tail; spot++) {
        spot->covered = true;
    }
    tail->ends = tail > head ? note : tail->ends;
}

static void place(const lane_map *map, const bmson_note *note, uint32_t group, object_record object) {
    bpki_bmson_place(map->reader, map->reader->lane_channels[note->lane] + (group - GROUP_NOTE) * 36, object);
}

static void move_to_background(const lane_map *map, const bmson_note *note, const char *repair) {
    if (repair) {
        draft_repair(map->reader->draft, repair);
    }
    bpki_bmson_place(map->reader, CHANNEL_BGM, (object_record){note->y, note->slot, 0});
}

/* A note that equals an earlier one is placed right after it, which makes it a layered sound. */
static void place_note(const lane_map *map, const bmson_note *note) {
    lane_spot *head = spot_at(map, note, note->y), *tail = spot_at(map, note, note->y + note->length);
    bool clashes = head->note ? head->note->length != note->length
                              : head->covered || notes_up_to(map, tail) != notes_up_to(map, head);
    if (clashes) {
        move_to_background(map, note,
                           "a note that overlaps a long note, or a long note over another, is moved to the background");
        return;
    }
    if (!head->note) {
        occupy(map, note, head, tail);
    }
    place(map, note, note->length ? GROUP_LONG : GROUP_NOTE, (object_record){note->y, note->slot, note->extra});
}

static void place_extra(const lane_map *map, const bmson_note *note) {
    lane_spot *spot = spot_at(map, note, note->y);
    if (note->kind == BPK_OBJECT_INVISIBLE) {
        place(map, note, GROUP_INVISIBLE, (object_record){note->y, note->slot, 0});
    } else if (note->kind == BPK_OBJECT_MINE) {
        /* The builder drops those that lie on notes. */
        place(map, note, GROUP_MINE, (object_record){note->y, note->slot, note->extra});
    } else if (spot->ends && !spot->release_slot) {
        spot->release_slot = note->slot;
    } else {
        move_to_background(map, note, "a release sound with no long note of its own is moved to the background");
    }
}

static bool is_plain_note(const bmson_note *note) {
    return note->kind == BPK_OBJECT_NOTE && !note->is_release;
}

bpk_result bpki_bmson_place_notes(bmson_reader *reader, bpk_error *error) {
    const bmson_note *notes = ITEMS(reader->notes, bmson_note);
    size_t count = ITEM_COUNT(reader->notes, bmson_note);
    lane_map map = {reader, bpki_allocate_zeroed(NULL, 2 * count, sizeof *map.spots, error), 0};
    if (!map.spots) {
        return BPK_ERROR_MEMORY;
    }
    list_spots(&map, notes, count);
    for (size_t i = 0; i < count; i++) {
        if (notes[i].lane < 0) {
            move_to_background(&map, &notes[i], NULL);
        } else if (is_plain_note(&notes[i])) {
            place_note(&map, &notes[i]);
        }
    }
    for (size_t i = 0; i < count; i++) {
        if (notes[i].lane >= 0 && !is_plain_note(&notes[i])) {
            place_extra(&map, &notes[i]);
        }
    }
    for (const lane_spot *spot = map.spots; spot < map.spots + map.count; spot++) {
        if (spot->ends) {
            place(&map, spot->ends, GROUP_LONG, (object_record){(uint32_t)spot->key, spot->release_slot, 0});
        }
    }
    free(map.spots);
    return BPK_OK;
}
