/* The sound channels of a bmson file: their notes, and the slice of the sound that each plays. */
#include "packer/charts/bmson.h"

#include <bmspack/playback.h>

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

static void read_note(bmson_reader *reader, const json_t *json, uint8_t kind) {
    double x = bpki_json_number(json, "x", 0),
           length = kind == BPK_OBJECT_NOTE ? fmax(0, round(bpki_json_number(json, "l", 0))) : 0;
    double extra =
        kind == BPK_OBJECT_MINE ? 1000 * bpki_json_number(json, "damage", 0) : bpki_json_number(json, "t", 0);
    bmson_note note = {.sound = (uint32_t)ITEM_COUNT(reader->files, bpk_file_id),
                       .order = (uint32_t)ITEM_COUNT(reader->notes, bmson_note),
                       .extra = (uint32_t)fmax(0, fmin(round(extra), UINT32_MAX)),
                       .lane = lane_of(reader, x),
                       .kind = kind,
                       .continues = kind == BPK_OBJECT_NOTE && bpki_json_number(json, "c", 0) != 0,
                       .is_release = kind == BPK_OBJECT_NOTE && bpki_json_number(json, "up", 0) != 0};
    if (note.lane < 0 && kind != BPK_OBJECT_NOTE) {
        draft_repair(reader->draft, "a mine or invisible note whose x is no lane is dropped");
    } else if (bpki_bmson_position(reader, json, length, &note.y)) {
        if (note.lane < 0 && x != 0) {
            draft_repair(reader->draft, "a note whose x is no lane of the mode_hint is moved to the background");
        }
        note.length = (uint32_t)length;
        put_bytes(&reader->notes, &note, sizeof note);
    }
}

void bpki_bmson_read_notes(bmson_reader *reader, const json_t *channels, uint8_t kind) {
    for (size_t channel = 0; channel < json_array_size(channels); channel++) {
        const json_t *notes = json_object_get(json_array_get(channels, channel), "notes");
        size_t first = ITEM_COUNT(reader->notes, bmson_note);
        for (size_t i = 0; i < json_array_size(notes); i++) {
            read_note(reader, json_array_get(notes, i), kind);
        }
        size_t end = ITEM_COUNT(reader->notes, bmson_note);
        if (end > first) {
            qsort(ITEMS(reader->notes, bmson_note) + first, end - first, sizeof(bmson_note), by_position);
        }
        for (size_t i = first; i < end; i++) {
            ITEMS(reader->notes, bmson_note)[i].order = (uint32_t)i;
        }
        const char *name = bpki_json_text(json_array_get(channels, channel), "name");
        bpk_file_id file = *name ? bpki_draft_file(reader->draft, name, ROLE_SOUND) : BPK_NO_FILE;
        put_bytes(&reader->files, &file, sizeof file);
    }
}

/* The notes of one channel at one y. They play one slice, which starts the sound again if any of them says so. */
typedef struct note_group {
    size_t end;
    int64_t time_us;
    bool continues;
} note_group;

static note_group group_at(const bmson_reader *reader, const bpk_chart *timing, size_t first) {
    const bmson_note *notes = ITEMS(reader->notes, bmson_note);
    size_t count = ITEM_COUNT(reader->notes, bmson_note);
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

/* Each group has a slot of its own, so that a slice plays out even when the sound starts again. */
void bpki_bmson_slice(bmson_reader *reader, const bpk_chart *timing) {
    bmson_note *notes = ITEMS(reader->notes, bmson_note);
    int64_t restart_us = 0;
    note_group group = group_at(reader, timing, 0);
    for (size_t first = 0, id = 1; first < ITEM_COUNT(reader->notes, bmson_note); id++) {
        note_group next = group_at(reader, timing, group.end);
        restart_us = group.continues ? restart_us : group.time_us;
        /* A length of 0 would mean "to the end". */
        int64_t start_us = group.time_us - restart_us;
        int64_t length_us = !next.continues ? 0 : next.time_us > group.time_us ? next.time_us - group.time_us : 1;
        bpki_draft_slot(reader->draft, (slot_record){.kind = SLOT_SOUND,
                                                     .id = (uint32_t)id,
                                                     .file = ITEMS(reader->files, bpk_file_id)[notes[first].sound],
                                                     .value_count = start_us || length_us ? 2 : 0,
                                                     .values = {start_us, length_us}});
        for (; first < group.end; first++) {
            notes[first].slot = (uint32_t)id;
        }
        group = next;
    }
}
