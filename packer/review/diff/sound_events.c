#include "packer/review/diff/sound_events.h"

#include <bmspack/playback.h>

#include "packer/song/base/path.h"
#include "packer/song/text/name_key.h"

#include <stdlib.h>

#define SILENT NOT_IN_TABLE

void bpki_sound_names_free(sound_names *names) {
    bpki_table_free(&names->numbers);
    bpki_buffer_free(&names->starts);
    bpki_buffer_free(&names->texts);
}

static uint32_t number_of(sound_names *names, const char *key, size_t key_size, const char *shown) {
    uint32_t next = (uint32_t)names->numbers.count;
    uint32_t number = bpki_table_add(&names->numbers, key, key_size, next);
    if (number == next) {
        put_bytes(&names->starts, &names->texts.size, sizeof(size_t));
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

typedef struct play_list {
    const bpk_chart *chart;
    const uint32_t *sound_of_slot;
    byte_buffer *played;
} play_list;

static void add_sound(const play_list *list, uint32_t id, int64_t time_us) {
    const bpk_sound_slot *slot = bpk_chart_sound_slot(list->chart, id);
    /* A later slice of a bmson sound only goes on with what is playing, wherever the chart has cut it. */
    if (!slot || slot->start_us > 0 || list->sound_of_slot[id] == SILENT) {
        return;
    }
    played_sound sound = {time_us, list->sound_of_slot[id], bpk_chart_bar_at(list->chart, time_us)};
    put_bytes(list->played, &sound, sizeof sound);
}

static void add_object(const play_list *list, const bpk_object *object) {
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
                            const bool *live, sound_names *names, byte_buffer *played, bpk_error *error) {
    uint32_t *sound_of_slot = bpki_allocate_zeroed(NULL, chart->info.sound_slot_count, sizeof *sound_of_slot, error);
    if (!sound_of_slot) {
        return BPK_ERROR_MEMORY;
    }
    for (size_t i = 0; i < ITEM_COUNT(outline->slots, written_slot); i++) {
        const written_slot *slot = &ITEMS(outline->slots, written_slot)[i];
        if (slot->kind == SLOT_SOUND && live[slot->branch]) {
            sound_of_slot[slot->id] = number_of_slot(source, outline, slot, names);
        }
    }
    for (uint32_t i = 0; i < chart->info.object_count; i++) {
        add_object(&(play_list){chart, sound_of_slot, played}, &chart->objects[i]);
    }
    free(sound_of_slot);
    if (played->failed || names->numbers.failed || names->starts.failed || names->texts.failed) {
        return FAIL_MEMORY(error);
    }
    if (played->size > 0) {
        qsort(played->data, ITEM_COUNT(*played, played_sound), sizeof(played_sound), by_sound_and_time);
    }
    return BPK_OK;
}
