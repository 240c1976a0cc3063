/* Finding a chart that has been saved twice, even with other line ends, comments or encoding. */
#include "packer/review/checklist/rules.h"

#include "packer/encode/digest.h"

static void add_value(running_digest *digest, const void *value, size_t size) {
    digest_add(digest, cursor_over(value, size));
}

static void add_play(running_digest *digest, const bpk_chart *chart) {
    for (uint32_t i = 0; i < chart->info.object_count; i++) {
        for (const bpk_object *object = &chart->objects[i]; object; object = object->layered) {
            const int64_t whole[] = {object->time_us, object->end_us,  object->id,       object->end_id,
                                     object->kind,    object->channel, object->long_mode};
            const double fractional[] = {object->position, object->value};
            add_value(digest, whole, sizeof whole);
            add_value(digest, fractional, sizeof fractional);
        }
    }
    add_value(digest, chart->speeds, chart->speed_count * sizeof *chart->speeds);
}

/* One draw says nothing of the other branches, so there the bytes have to be the same. */
static bool digest_chart(const song_plan *plan, const compiled_chart *compiled, uint8_t out[DIGEST_SIZE]) {
    if (compiled->summary.draw_count > 0) {
        memcpy(out, compiled->summary.sha256, DIGEST_SIZE);
        return true;
    }
    chart_input input = bpki_compiled_input(compiled, plan->file_count, (bpk_chart_options){0});
    bpk_chart *chart;
    if (bpki_chart_build(&input, NULL, &chart, NULL) != BPK_OK) {
        return false;
    }
    running_digest digest = digest_start();
    digest_add(&digest, input.parts[PART_HEADERS]);
    digest_add(&digest, input.parts[PART_SLOTS]);
    digest_add(&digest, buffer_cursor(&compiled->outline.names));
    add_play(&digest, chart);
    digest_finish(&digest, out);
    bpk_chart_close(chart);
    return true;
}

void bpki_check_duplicates(const song_plan *plan, advice_list *list) {
    lookup_table first_with = {0};
    for (uint32_t i = 0; i < plan->summary.song.chart_count && !list->failed; i++) {
        uint8_t digest[DIGEST_SIZE] = {0};
        list->failed |= !digest_chart(plan, plan->files[i].chart, digest);
        uint32_t first = bpki_table_add(&first_with, digest, sizeof digest, i);
        list->failed |= first_with.failed;
        if (!list->failed && first != i) {
            bpki_advise(list, plan->summary.charts[i].name, 0, 1, "it is the same chart as %s",
                        plan->summary.charts[first].name);
        }
    }
    bpki_table_free(&first_with);
}
