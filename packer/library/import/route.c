/* Adding charts to a library: read them all, find their packs, and then deliver them bundle by bundle. */
#include "packer/library/import/bundles.h"
#include "packer/library/import/delivery.h"
#include "packer/library/import/match.h"
#include "packer/pack/options.h"
#include "packer/song/os/paths.h"
#include "packer/song/source/file_kinds.h"

#include <stdlib.h>

typedef struct routing {
    bpk_packer_options options;
    bpk_route_fn routed;
    pack_list packs;
    bundle_list bundles;
    byte_buffer charts; /* of add_on, in the order of the bundles and of their files */
} routing;

/* A bundle on its way. */
typedef struct shipment {
    const chart_bundle *bundle;
    add_on *charts;
    uint32_t chart_count;
    add_on **batch;            /* room for the charts that go to one pack */
    bool *is_extra, *is_taken; /* for each file */
} shipment;

static uint32_t count_charts(const song_source *files) {
    uint32_t count = 0;
    for (uint32_t i = 0; i < source_count(files); i++) {
        count += bpki_is_chart_name(source_at(files, i)->name);
    }
    return count;
}

static bpk_result read_charts(routing *job, const chart_bundle *bundle, bpk_error *error) {
    name_index index;
    bpki_name_index_open(&index, &bundle->files);
    bpk_result result = index.failed ? FAIL_MEMORY(error) : BPK_OK;
    for (uint32_t i = 0; i < source_count(&bundle->files) && result == BPK_OK; i++) {
        if (!bpki_is_chart_name(source_at(&bundle->files, i)->name)) {
            continue;
        }
        put_bytes(&job->charts, &(add_on){0}, sizeof(add_on));
        result = buffer_result(&job->charts, error);
        if (result == BPK_OK) {
            add_on *chart = &ITEMS(job->charts, add_on)[ITEM_COUNT(job->charts, add_on) - 1];
            result = bpki_read_add_on(chart, &index, i, error);
        }
    }
    bpki_name_index_close(&index);
    return result == BPK_OK ? bpki_tell_progress(&job->options, bundle->label, 0, 0, error) : result;
}

static bool has_a_pack(const add_on *chart) {
    return chart->status != BPK_ROUTE_NO_MATCH && chart->status != BPK_ROUTE_TIE;
}

static bool go_to_one_pack(const add_on *one, const add_on *other) {
    return has_a_pack(one) && has_a_pack(other) && one->candidates[0].pack == other->candidates[0].pack;
}

static void mark_files_of(const add_on *chart, bool *marks, bool mark) {
    marks[chart->file] = mark;
    for (size_t i = 0; i < ITEM_COUNT(chart->companions, uint32_t); i++) {
        marks[ITEMS(chart->companions, uint32_t)[i]] = mark;
    }
}

/* A file that no chart names is known to belong to a song only if all the charts beside it do. */
static void mark_extras(const shipment *goods) {
    bool is_for_one_song = !goods->bundle->is_among_downloads;
    for (uint32_t i = 0; i < goods->chart_count; i++) {
        is_for_one_song &= go_to_one_pack(&goods->charts[0], &goods->charts[i]);
    }
    const song_source *files = &goods->bundle->files;
    for (uint32_t i = 0; i < source_count(files); i++) {
        goods->is_extra[i] = is_for_one_song && !bpki_is_sidecar(source_at(files, i)->name);
    }
    for (uint32_t i = 0; i < goods->chart_count; i++) {
        mark_files_of(&goods->charts[i], goods->is_extra, false);
    }
}

/* Does nothing unless the chart is the first of those that go to its pack. */
static bpk_result deliver_with_its_kin(const routing *job, const shipment *goods, uint32_t first, bpk_error *error) {
    bundle_delivery delivery = {.bundle = goods->bundle, .charts = goods->batch, .is_extra = goods->is_extra};
    for (uint32_t i = 0; i < goods->chart_count; i++) {
        if (go_to_one_pack(&goods->charts[first], &goods->charts[i])) {
            if (i < first) {
                return BPK_OK;
            }
            goods->batch[delivery.chart_count++] = &goods->charts[i];
        }
    }
    if (delivery.chart_count == 0) {
        return BPK_OK;
    }
    return bpki_deliver(&delivery, pack_at(&job->packs, goods->charts[first].candidates[0].pack), &job->options, error);
}

static bpk_result tell_route(const routing *job, const chart_bundle *bundle, const add_on *chart, bpk_error *error) {
    const source_file *file = source_at(&bundle->files, chart->file);
    char *path = file->path ? bpki_copy_text(file->path) : bpki_disk_join(bundle->label, file->name);
    if (!path) {
        return FAIL_MEMORY(error);
    }
    bpk_route route = {.chart = path,
                       .error = chart->status == BPK_ROUTE_FAILED ? &chart->error : NULL,
                       .status = chart->status,
                       .sound_count = chart->sound_count,
                       .candidate_count = chart->candidate_count};
    for (uint32_t i = 0; i < chart->candidate_count; i++) {
        route.packs[i] = pack_at(&job->packs, chart->candidates[i].pack);
        route.found_counts[i] = chart->candidates[i].found_count;
    }
    job->routed(job->options.user, &route);
    free(path);
    return BPK_OK;
}

/* A chart's own outcome speaks for it and, if it is left out with all the others, for the files beside it too. */
static void report_files_left(const routing *job, const shipment *goods) {
    bool has_arrived = false;
    for (uint32_t i = 0; i < goods->chart_count; i++) {
        const add_on *chart = &goods->charts[i];
        if (chart->status == BPK_ROUTE_ADDED || chart->status == BPK_ROUTE_PRESENT) {
            has_arrived = true;
            mark_files_of(chart, goods->is_taken, true);
        }
    }
    const song_source *files = &goods->bundle->files;
    song_reporter reporter = reporter_for(&job->options, goods->bundle->label);
    reporter.muted = !has_arrived;
    for (uint32_t i = 0; i < source_count(files); i++) {
        const char *name = source_at(files, i)->name;
        if (!goods->is_taken[i] && !(goods->is_extra[i] && has_arrived) && !bpki_is_chart_name(name)) {
            bpki_report_not_added(&reporter, name, "no chart that was added names it");
        }
    }
    bpki_report_repeats(&reporter, "");
}

static bpk_result ship(const routing *job, const shipment *goods, bpk_error *error) {
    mark_extras(goods);
    bpk_result result = BPK_OK;
    for (uint32_t i = 0; i < goods->chart_count && result == BPK_OK; i++) {
        result = deliver_with_its_kin(job, goods, i, error);
        if (result == BPK_OK && job->routed) {
            result = tell_route(job, goods->bundle, &goods->charts[i], error);
        }
    }
    if (result == BPK_OK) {
        report_files_left(job, goods);
    }
    return result;
}

static bpk_result ship_bundles(const routing *job, bpk_error *error) {
    add_on *charts = ITEMS(job->charts, add_on);
    bpk_result result = BPK_OK;
    for (uint32_t i = 0; i < bundle_count(&job->bundles) && result == BPK_OK; i++) {
        const chart_bundle *bundle = bundle_at(&job->bundles, i);
        shipment goods = {.bundle = bundle, .charts = charts, .chart_count = count_charts(&bundle->files)};
        goods.batch = bpki_allocate(NULL, goods.chart_count, sizeof(add_on *), NULL);
        goods.is_extra = bpki_allocate(NULL, source_count(&bundle->files), sizeof(bool), NULL);
        goods.is_taken = bpki_allocate_zeroed(NULL, source_count(&bundle->files), sizeof(bool), NULL);
        result = goods.batch && goods.is_extra && goods.is_taken ? ship(job, &goods, error) : FAIL_MEMORY(error);
        free(goods.batch);
        free(goods.is_extra);
        free(goods.is_taken);
        charts += goods.chart_count;
    }
    return result;
}

static bpk_result route_bundles(routing *job, bpk_error *error) {
    bpk_result result = BPK_OK;
    for (uint32_t i = 0; i < bundle_count(&job->bundles) && result == BPK_OK; i++) {
        result = read_charts(job, bundle_at(&job->bundles, i), error);
    }
    uint32_t count = (uint32_t)ITEM_COUNT(job->charts, add_on);
    if (result == BPK_OK && count == 0) {
        return FAIL_IN(error, job->packs.library, BPK_ERROR_SOURCE,
                       "there is " NO_CHART
                       " to tell which song the files are for: name its pack in place of the library");
    }
    if (result == BPK_OK) {
        result = bpki_match_add_ons(ITEMS(job->charts, add_on), count, &job->packs, &job->options, error);
    }
    return result == BPK_OK ? ship_bundles(job, error) : result;
}

bpk_result bpk_library_add(const char *library, const char *const *paths, size_t path_count,
                           const bpk_packer_options *options, bpk_route_fn routed, bpk_error *error) {
    routing job = {.routed = routed};
    bpk_result result = bpki_take_options(&job.options, options, BPK_PACKER_OVERWRITE | BPK_PACKER_DRY_RUN, error);
    if (result == BPK_OK) {
        result = bpki_list_packs(&job.packs, library, &job.options, error);
    }
    if (result == BPK_OK) {
        result = bpki_gather_bundles(&job.bundles, paths, path_count, &job.options, error);
    }
    if (result == BPK_OK) {
        result = route_bundles(&job, error);
    }
    for (size_t i = 0; i < ITEM_COUNT(job.charts, add_on); i++) {
        bpki_add_on_free(&ITEMS(job.charts, add_on)[i]);
    }
    bpki_buffer_free(&job.charts);
    bpki_bundle_list_free(&job.bundles);
    bpki_pack_list_free(&job.packs);
    return result;
}
