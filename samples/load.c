/* Loads a pack's first chart with its sounds and images, and prints its first notes. */
#include <bmspack/bmspack.h>
#include <stdio.h>

static void print_chart(const bpk_pack *pack, const bpk_chart *chart, const bpk_loader *loader, bpk_cursor *cursor) {
    const bpk_chart_info *info = bpk_chart_get_info(chart);
    printf("%s: %s by %s, %dK, %g BPM, %u notes, %.1f s\n", info->name, info->title, info->artist, (int)info->mode,
           info->bpm, info->total_notes, (double)info->length_us / 1e6);

    const bpk_object *note; /* a game passes the current time, and gets what has come due since its last frame */
    for (int printed = 0; printed < 8 && (note = bpk_cursor_next(cursor, info->end_us));) {
        const bpk_sound_slot *slot = bpk_chart_sound_slot(chart, note->id);
        uint64_t frames;
        if (note->kind == BPK_OBJECT_NOTE && slot && bpk_loader_sound(loader, slot->file, &frames)) {
            printf("%7.3f s  lane %d  %s, %llu frames\n", (double)note->time_us / 1e6, note->lane,
                   bpk_file_get_info(pack, slot->file)->name, (unsigned long long)frames);
            printed++;
        }
    }
}

int main(int argc, char **argv) {
    if (argc != 2) {
        fprintf(stderr, "usage: %s PACK\n", argv[0]);
        return 2;
    }
    bpk_pack *pack = NULL;
    bpk_chart *chart = NULL;
    bpk_loader *loader = NULL;
    bpk_cursor *cursor = NULL;
    bpk_error error;
    bool loaded = bpk_pack_open_file(argv[1], NULL, &pack, &error) == BPK_OK &&
                  bpk_chart_load(pack, NULL, NULL, &chart, &error) == BPK_OK &&
                  bpk_loader_start(pack, chart, NULL, &loader, &error) == BPK_OK &&
                  bpk_loader_wait(loader, BPK_TIME_ALL, &error) == BPK_OK &&
                  bpk_cursor_open(chart, NULL, &cursor, &error) == BPK_OK;
    if (loaded) {
        print_chart(pack, chart, loader, cursor);
    } else {
        fprintf(stderr, "%s: error: %s\n", argv[1], error.message);
    }
    bpk_cursor_close(cursor);
    bpk_loader_close(loader);
    bpk_chart_close(chart);
    bpk_pack_close(pack);
    return loaded ? 0 : 1;
}
