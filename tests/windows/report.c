/* Prints all that the runtime makes of a pack, so that two platforms can be compared. The pack's path comes on standard
 * input, because Windows would not hand it to main() as UTF-8. */
#include <bmspack/bmspack.h>

#include <inttypes.h>
#include <stdio.h>
#include <string.h>

/* As bits, since C libraries print the last digits differently. */
static uint64_t bits_of(double value) {
    uint64_t bits;
    memcpy(&bits, &value, sizeof bits);
    return bits;
}

static void print_tables(const bpk_chart *chart) {
    const bpk_chart_info *info = bpk_chart_get_info(chart);
    printf("chart\t%s\t%s %" PRIu32 " %" PRId64 "\n", info->name, info->title, info->total_notes, info->length_us);
    for (uint32_t i = 0; i < info->bar_count; i++) {
        const bpk_bar *bar = bpk_chart_bar(chart, i);
        printf("bar\t%" PRIu32 "\t%" PRId64 " %" PRIx64 "\n", i, bar->time_us, bits_of(bar->count));
    }
    for (uint32_t i = 0; i < info->timing_count; i++) {
        const bpk_timing *timing = bpk_chart_timing(chart, i);
        printf("timing\t%" PRIu32 "\t%" PRId64 " %" PRId64 " %" PRIx64 "\n", i, timing->time_us, timing->stop_us,
               bits_of(timing->bpm));
    }
    for (uint32_t i = 0; i < info->object_count; i++) {
        const bpk_object *object = bpk_chart_object(chart, i);
        printf("object\t%" PRIu32 "\t%" PRId64 " %" PRId64 " %" PRIx64 " %d %d %" PRIu32 "\n", i, object->time_us,
               object->end_us, bits_of(object->position), object->kind, object->lane, object->id);
    }
}

static void print_loaded_file(const bpk_pack *pack, const bpk_loader *loader, bpk_file_id file) {
    const bpk_file_info *info = bpk_file_get_info(pack, file);
    uint64_t frames = 0;
    const int16_t *samples = bpk_loader_sound(loader, file, &frames);
    const uint8_t *pixels = bpk_loader_image(loader, file, 0);
    if (!samples && !pixels) {
        return;
    }
    printf("%s\t%s\t", samples ? "sound" : "image", info->name);
    uint64_t count = samples ? frames * info->channels : info->decoded_size;
    for (uint64_t i = 0; i < count; i++) {
        printf("%d ", samples ? samples[i] : pixels[i]);
    }
    putchar('\n');
}

static bool print_chart(const bpk_pack *pack, const char *name, bpk_error *error) {
    const bpk_loader_options options = {.struct_size = sizeof options, .threads = 4};
    bpk_chart *chart = NULL;
    bpk_loader *loader = NULL;
    const bpk_chart_options drawing = {.struct_size = sizeof drawing, .seed = &(uint64_t){7}};
    bool loaded = bpk_chart_load(pack, name, &drawing, &chart, error) == BPK_OK &&
                  bpk_loader_start(pack, chart, &options, &loader, error) == BPK_OK &&
                  bpk_loader_wait(loader, BPK_TIME_ALL, error) == BPK_OK;
    if (loaded) {
        print_tables(chart);
        for (bpk_file_id file = 0; file < bpk_pack_summary(pack)->file_count; file++) {
            print_loaded_file(pack, loader, file);
        }
    }
    bpk_loader_close(loader);
    bpk_chart_close(chart);
    return loaded;
}

int main(void) {
    char path[4096];
    path[fread(path, 1, sizeof path - 1, stdin)] = '\0';

    bpk_pack *pack = NULL;
    bpk_error error;
    bool loaded = bpk_pack_open_file(path, NULL, &pack, &error) == BPK_OK;
    for (uint32_t i = 0; loaded && i < bpk_pack_summary(pack)->chart_count; i++) {
        loaded = print_chart(pack, bpk_summary_chart(bpk_pack_summary(pack), i)->name, &error);
    }
    if (!loaded) {
        printf("error\t%d\t%s\n", (int)error.result, error.message);
    }
    bpk_pack_close(pack);
    return loaded ? 0 : 1;
}
