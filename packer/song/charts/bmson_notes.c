/* The sound channels of a bmson file: their notes, and the slice of the sound that each plays. */
#include <bmspack/playback.h>

#include "packer/song/charts/bmson.h"

#include <math.h>
#include <stdlib.h>

static int lane_of(const bmson_reader *reader, double x) {
    if (x < 1 || x > MAX_LANES) {
        return -1;
    }
    uint32_t index = (uint32_t)x - 1, lane = index;
    if (reader->has_beat_lanes) {
        /* Each side has eight places, the last for the scratch, whether it has five keys or seven. */
        uint32_t per_side = reader->lane_count % 8 == 0 ? 8 : 6, place = index % 8;
        lane = place == 7             ? index / 8 * per_side + per_side - 1
               : place < per_side - 1 ? index / 8 * per_side + place
                                      : MAX_LANES;
    }
    return lane < reader->lane_count ? (int)lane : -1;
}

static int by_position(const void *left, const void *right) {
    const bmson_note *a = left, *b = right;
    return a->y != b->y ? (a->y < b->y ? -1 : 1) : a->order < b->order ? -1 : 1;
}

/* In thousandths. */
static uint32_t read_damage(const bmson_reader *reader, const json_t *mine) {
    double damage = round(1000 * bpki_bmson_number(reader, mine, "damage", 0));
    if (damage < 0) {
        note_repair(reader->parsed, "a mine's negative \"damage\" is read as 0");
    } else if (damage > UINT32_MAX) {
        note_repair(reader->parsed, "a mine's \"damage\" above 4294967 is read as that");
    }
    return (uint32_t)fmax(0, fmin(damage, UINT32_MAX));
}

static uint32_t read_long_mode(const bmson_reader *reader, const json_t *note) {
    double mode = bpki_bmson_whole_number(reader, note, "t", BPK_LONG_PLAYER_CHOOSES);
    if (mode < BPK_LONG_PLAYER_CHOOSES || mode > BPK_LONG_HCN) {
        note_repair(reader->parsed, "a note's \"t\" outside 0 to 3 is ignored");
        return BPK_LONG_PLAYER_CHOOSES;
    }
    return (uint32_t)mode;
}

/* Reads what depends on the note's kind. Returns false if the note has no valid position. */
static bool read_details(bmson_reader *reader, const json_t *json, bmson_note *note) {
    if (note->kind == BPK_OBJECT_NOTE) {
        note->extra = read_long_mode(reader, json);
        note->continues = bpki_bmson_number(reader, json, "c", false) != 0;
        note->is_release = bpki_bmson_number(reader, json, "up", false) != 0;
        return bpki_bmson_span(reader, json, &note->y, &note->length);
    }
    note->extra = note->kind == BPK_OBJECT_MINE ? read_damage(reader, json) : 0;
    return bpki_bmson_position(reader, json, &note->y);
}

static void read_note(bmson_reader *reader, const json_t *json, uint8_t kind) {
    double x = bpki_bmson_whole_number(reader, json, "x", 0);
    bmson_note note = {.sound = (uint32_t)reader->sounds.count,
                       .order = (uint32_t)reader->notes.count,
                       .lane = lane_of(reader, x),
                       .kind = kind};
    if (note.lane < 0 && kind != BPK_OBJECT_NOTE) {
        note_repair(reader->parsed, "a mine or invisible note whose x is no lane is dropped");
    } else if (read_details(reader, json, &note)) {
        if (note.lane < 0 && x != 0) {
            note_repair(reader->parsed, "a note whose x is no lane of the mode_hint is moved to the background");
        }
        ARRAY_ADD(reader->notes, note);
    }
}

void bpki_bmson_read_notes(bmson_reader *reader, const json_t *channels, uint8_t kind) {
    for (size_t channel = 0; channel < json_array_size(channels); channel++) {
        const json_t *notes = json_object_get(json_array_get(channels, channel), "notes");
        size_t first = reader->notes.count;
        for (size_t i = 0; i < json_array_size(notes); i++) {
            read_note(reader, json_array_get(notes, i), kind);
        }
        size_t end = reader->notes.count;
        if (end > first) {
            qsort(reader->notes.items + first, end - first, sizeof(bmson_note), by_position);
        }
        for (size_t i = first; i < end; i++) {
            reader->notes.items[i].order = (uint32_t)i;
        }
        const char *name = bpki_json_text(json_array_get(channels, channel), "name");
        bpk_file_id file = *name ? bpki_parsed_file(reader->parsed, name, ROLE_SOUND) : BPK_NO_FILE;
        ARRAY_ADD(reader->sounds, (bmson_sound){name, file});
    }
}

/* The notes of one channel at one y. They play one slice, which starts the sound again if any of them says so. */
typedef struct note_group {
    size_t end;
    int64_t time_us;
    bool continues;
} note_group;

static note_group group_at(const bmson_reader *reader, const bpk_chart *timing, size_t first) {
    const bmson_note *notes = reader->notes.items;
    size_t count = reader->notes.count;
    note_group group = {.end = first,
                        .continues = first > 0 && first < count && notes[first - 1].sound == notes[first].sound};
    for (; group.end < count && notes[group.end].sound == notes[first].sound && notes[group.end].y == notes[first].y;
         group.end++) {
        group.continues &= notes[group.end].continues;
    }
    if (first < count) {
        group.time_us =
            bpk_chart_time_at(timing, (double)BPK_COUNTS_PER_MEASURE * notes[first].y / (4.0 * reader->resolution));
    }
    return group;
}

/* Its bytes are a key, so it has no padding. */
typedef struct sound_slice {
    int64_t start_us, length_us;
    uint32_t sound;
    uint32_t is_release; /* a tail with the slot of its head would be silent */
} sound_slice;

/* Times are rounded, so the same tail of a sound may start a microsecond apart in two places. A slice with a length
 * ends before the channel's next, and has to meet that exactly. */
static uint32_t find_slot(const lookup_table *slots, sound_slice slice) {
    static const int shifts_us[] = {0, -1, 1};
    size_t shift_count = slice.length_us == 0 && slice.start_us > 1 ? COUNT_OF(shifts_us) : 1;
    uint32_t id = NOT_IN_TABLE;
    for (size_t i = 0; i < shift_count && id == NOT_IN_TABLE; i++) {
        sound_slice shifted = slice;
        shifted.start_us += shifts_us[i];
        id = bpki_table_find(slots, &shifted, sizeof shifted);
    }
    return id;
}

/* Equal slices of a channel share a slot, and so a voice: starting one again cuts it off. */
static uint32_t slot_for(bmson_reader *reader, lookup_table *slots, sound_slice slice) {
    uint32_t id = find_slot(slots, slice);
    if (id == NOT_IN_TABLE) {
        id = (uint32_t)slots->count + 1;
        bpki_table_add(slots, &slice, sizeof slice, id);
        const bmson_sound *sound = &reader->sounds.items[slice.sound];
        slot_record slot = {.kind = SLOT_SOUND,
                            .id = id,
                            .file = sound->file,
                            .value_count = slice.start_us || slice.length_us ? 2 : 0,
                            .values = {slice.start_us, slice.length_us}};
        bpki_parsed_slot(reader->parsed, slot, sound->name);
    }
    return id;
}

void bpki_bmson_slice(bmson_reader *reader, const bpk_chart *timing) {
    bmson_note *notes = reader->notes.items;
    lookup_table slots = {0};
    int64_t restart_us = 0;
    note_group group = group_at(reader, timing, 0);
    for (size_t first = 0; first < reader->notes.count;) {
        note_group next = group_at(reader, timing, group.end);
        restart_us = group.continues ? restart_us : group.time_us;
        sound_slice slice = {.sound = notes[first].sound, .start_us = group.time_us - restart_us};
        if (next.continues) {
            /* A length of 0 would mean "to the end". */
            slice.length_us = next.time_us > group.time_us ? next.time_us - group.time_us : 1;
        }
        for (; first < group.end; first++) {
            slice.is_release = notes[first].is_release;
            notes[first].slot = slot_for(reader, &slots, slice);
        }
        group = next;
    }
    reader->placed.failed |= slots.failed;
    bpki_table_free(&slots);
}

/* ---- Puts the notes of a bmson file on their lanes. Where two clash, the one that was read first stays. */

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
    lane_spot *spot = bsearch(&(lane_spot){.key = key_of(note, y)}, map->spots, map->count, sizeof *spot, by_key);
    assert(spot);
    return spot;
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
        note_repair(map->reader->parsed, repair);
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
    const bmson_note *notes = reader->notes.items;
    size_t count = reader->notes.count;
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
