#include "runtime/loader/needs.h"

#include "runtime/chart/first_use.h"

#include <math.h>

typedef struct needs_finder {
    const bpk_pack *pack;
    const bpk_loader_options *options;
    chart_needs *needs;
    struct {
        uint16_t channel;
        size_t showing; /* the latest on it */
    } layers[4];
    size_t layer_count;
} needs_finder;

typedef struct kept_use {
    file_use use;
    uint32_t previous; /* of the same file, as in file_need */
} kept_use;

static const file_need no_need = {.needed_us = NEEDED_LAST, .origin_us = NEEDED_LAST, .first_frame = UINT64_MAX};

bpk_result bpki_loader_options_choose(const bpk_loader_options *given, bpk_loader_options *chosen, bpk_error *error) {
    const uint32_t known_flags = BPK_LOADER_NO_THREADS | BPK_LOADER_NO_IMAGES | BPK_LOADER_NO_TRANSPARENT_LAYERS;
    bpk_result result = COPY_OPTIONS(bpk_loader_options, chosen, given, error);
    if (result == BPK_OK) {
        result = require_known_flags(chosen->flags, known_flags, "BPK_LOADER_", error);
    }
    if (chosen->memory_limit == 0) {
        chosen->memory_limit = BPK_DEFAULT_MEMORY_LIMIT;
    }
    if (chosen->start_us < 0) {
        chosen->start_us = 0; /* A lead-in needs nothing. */
    }
    if (chosen->end_us == 0) {
        chosen->end_us = BPK_TIME_ALL;
    }
    if (result == BPK_OK && (chosen->end_us < chosen->start_us || chosen->image_window_us < 0)) {
        return FAIL(error, BPK_ERROR_ARGUMENT, "end_us lies before start_us, or image_window_us is negative");
    }
    return result;
}

static int64_t earlier(int64_t a_us, int64_t b_us) {
    return a_us < b_us ? a_us : b_us;
}

/* Notes a use that lasts from `from_us` to `until_us`. Returns whether play comes to it. */
static bool note_span(const bpk_loader_options *options, file_need *need, int64_t from_us, double until_us) {
    bool is_played =
        from_us <= options->end_us && (from_us >= options->start_us || until_us > (double)options->start_us);
    if (is_played) {
        need->needed_us = earlier(need->needed_us, from_us > options->start_us ? from_us : options->start_us);
    }
    need->is_needed |= is_played || options->end_us == BPK_TIME_ALL;
    return is_played;
}

/* Within the sound. */
static uint64_t frame_near(const bpk_file_info *sound, double frame) {
    return (uint64_t)fmax(0, fmin(frame, (double)sound->frame_count));
}

static double slice_end_us(const file_use *use) {
    return use->length_us ? (double)use->heard_us + (double)use->length_us : HUGE_VAL;
}

static void note_sound(const bpk_loader_options *options, const file_use *use, const bpk_file_info *sound,
                       file_need *need) {
    uint32_t rate = use->sample_rate ? use->sample_rate : sound->sample_rate;
    double until_us = (double)use->time_us + (double)sound->frame_count * 1e6 / rate;
    if (!note_span(options, need, use->heard_us, fmin(until_us, slice_end_us(use)))) {
        return;
    }
    need->origin_us = earlier(need->origin_us, use->time_us);
    need->sample_rate = rate > need->sample_rate ? rate : need->sample_rate;
    int64_t start_us = options->start_us;
    double skipped_us = start_us > 0 ? fmax((double)start_us, (double)use->heard_us) - (double)use->time_us : 0;
    uint64_t first_frame = frame_near(sound, skipped_us * rate / 1e6 - MARGIN_FRAMES);
    need->first_frame = first_frame < need->first_frame ? first_frame : need->first_frame;
}

static void note_image(needs_finder *finder, const file_use *use, bpk_file_id content) {
    byte_buffer *showings = &finder->needs->showings;
    size_t layer = 0;
    while (layer < finder->layer_count && finder->layers[layer].channel != use->channel) {
        layer++;
    }
    if (layer == finder->layer_count) {
        finder->layers[finder->layer_count++].channel = use->channel;
    } else if (!showings->failed) {
        ITEMS(*showings, image_showing)[finder->layers[layer].showing].until_us = use->time_us;
    }
    finder->layers[layer].showing = ITEM_COUNT(*showings, image_showing);
    put_bytes(showings, &(image_showing){use->time_us, BPK_TIME_ALL, content}, sizeof(image_showing));
    if (use->channel == CHANNEL_LAYER || use->channel == CHANNEL_LAYER_2) {
        finder->needs->files[content].wants_transparent = !(finder->options->flags & BPK_LOADER_NO_TRANSPARENT_LAYERS);
    }
}

static void keep_use(const needs_finder *finder, const file_use *use, file_need *need) {
    byte_buffer *uses = &finder->needs->uses;
    put_bytes(uses, &(kept_use){*use, need->last_use}, sizeof(kept_use));
    need->last_use = (uint32_t)ITEM_COUNT(*uses, kept_use);
    note_span(finder->options, need, use->heard_us, slice_end_us(use));
    need->is_heard = need->is_needed;
}

static void note_use(void *user, const file_use *use) {
    needs_finder *finder = user;
    const pack_file *file;
    if (bpki_pack_content(finder->pack, use->file, &file, NULL) != BPK_OK) {
        return;
    }
    bool is_unread = finder->needs->files[file->info.content].is_unread;
    if (!is_unread && file->info.kind != (use->is_image ? BPK_FILE_IMAGE : BPK_FILE_SOUND)) {
        return;
    }
    if (use->is_image) {
        if (!(finder->options->flags & BPK_LOADER_NO_IMAGES)) {
            note_image(finder, use, file->info.content);
        }
    } else if (is_unread) {
        keep_use(finder, use, &finder->needs->files[file->info.content]);
    } else {
        note_sound(finder->options, use, &file->info, &finder->needs->files[file->info.content]);
    }
}

static void settle_frames(const bpk_file_info *sound, int64_t end_us, file_need *need) {
    if (need->needed_us == NEEDED_LAST) {
        need->first_frame = 0;
        need->sample_rate = sound->sample_rate;
    }
    need->end_frame = sound->frame_count;
    if (end_us != BPK_TIME_ALL) {
        double played_us = (double)end_us - (double)need->origin_us;
        need->end_frame = frame_near(sound, played_us * need->sample_rate / 1e6 + 2 * MARGIN_FRAMES);
    }
}

bpk_result bpki_needs_find(const bpk_pack *pack, const bpk_chart *chart, const bpk_loader_options *options,
                           chart_needs *needs, bpk_error *error) {
    uint32_t file_count = pack->summary->file_count;
    *needs = (chart_needs){.showings.heap = &pack->heap, .uses.heap = &pack->heap};
    bpk_result result = bpki_chart_check_pack(chart, pack, error);
    if (result != BPK_OK) {
        return result;
    }
    needs->files = bpki_allocate(&pack->heap, file_count, sizeof *needs->files, error);
    if (!needs->files) {
        return BPK_ERROR_MEMORY;
    }
    for (uint32_t id = 0; id < file_count; id++) {
        needs->files[id] = no_need;
        needs->files[id].is_unread = pack->files[id].is_unread;
    }
    needs_finder finder = {.pack = pack, .options = options, .needs = needs};
    bpki_chart_visit_uses(chart, note_use, &finder);
    for (size_t i = 0; i < ITEM_COUNT(needs->showings, image_showing); i++) {
        const image_showing *showing = &ITEMS(needs->showings, image_showing)[i];
        file_need *need = &needs->files[showing->content];
        note_span(options, need, showing->from_us, (double)showing->until_us);
        need->is_shown = need->is_needed;
    }
    for (uint32_t id = 0; id < file_count; id++) {
        if (needs->files[id].is_needed && !needs->files[id].is_unread && pack->files[id].info.kind == BPK_FILE_SOUND) {
            settle_frames(&pack->files[id].info, options->end_us, &needs->files[id]);
        }
    }
    return needs->uses.failed ? FAIL_MEMORY(error) : buffer_result(&needs->showings, error);
}

void bpki_need_settle(chart_needs *needs, const bpk_loader_options *options, const bpk_file_info *file) {
    file_need *need = &needs->files[file->content];
    if (!need->is_unread) {
        return;
    }
    need->is_unread = false;
    if (file->kind != BPK_FILE_SOUND) {
        need->is_needed = file->kind == BPK_FILE_IMAGE && need->is_shown;
        return;
    }
    uint32_t number = need->last_use;
    *need = no_need;
    for (const kept_use *kept; number > 0; number = kept->previous) {
        kept = &ITEMS(needs->uses, kept_use)[number - 1];
        note_sound(options, &kept->use, file, need);
    }
    settle_frames(file, options->end_us, need);
}

void bpki_needs_free(chart_needs *needs) {
    bpki_release(needs->showings.heap, needs->files);
    bpki_buffer_free(&needs->showings);
    bpki_buffer_free(&needs->uses);
    needs->files = NULL;
}
