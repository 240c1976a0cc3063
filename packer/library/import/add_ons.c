#include "packer/library/import/add_ons.h"

#include "packer/encode/encode.h"
#include "packer/library/import/homes.h"
#include "packer/library/import/merge.h"
#include "packer/song/os/paths.h"

/* ---- Keeping them. */

static void pass_finding(void *user, const bpk_finding *finding) {
    const add_on_list *list = user;
    if (finding->kind == BPK_FINDING_LEFT_OUT && list->listener.left_out) {
        list->listener.left_out(list->listener.user, finding);
    }
    bpki_tell_finding(list->given, finding);
}

static bool goes_on(void *list, uint64_t done, uint64_t total) {
    (void)done;
    (void)total;
    return bpki_tell_progress(((const add_on_list *)list)->given, "", 0, 0, NULL) == BPK_OK;
}

void bpki_add_ons_open(add_on_list *list, const bpk_packer_options *options, add_on_listener listener) {
    *list = (add_on_list){.given = options, .options = *options, .listener = listener};
    list->options.hear = pass_finding;
    list->options.progress = goes_on;
    list->options.user = list;
    bpki_os_mutex_init(&list->lock);
}

static void free_bundle(add_on_bundle *bundle) {
    bpki_song_files_close(&bundle->song.files);
    bpki_source_close(&bundle->source);
    free(bundle->label);
    free(bundle->inner);
    free(bundle->inner_stem);
    free(bundle);
}

void bpki_add_ons_close(add_on_list *list) {
    for (size_t i = 0; i < list->bundles.count; i++) {
        free_bundle(list->bundles.items[i]);
    }
    ARRAY_FREE(list->bundles);
    bpki_source_close(&(song_source){.spool = list->spool});
    bpki_os_mutex_destroy(&list->lock);
}

static bool lies_among_downloads(const library_song *place) {
    if (!place->is_loose || !place->item->disk) {
        return false;
    }
    const song_map *map = &place->item->disk->map;
    const song_site *site = site_at(map, place->item->site);
    bool is_among = site->kind == SITE_CHART_FOLDER && !*site->name;
    for (uint32_t i = place->item->site + 1;
         site->kind == SITE_CHART_FOLDER && i < site_count(map) && lies_in(site_at(map, i)->name, site->name); i++) {
        is_among |= site_at(map, i)->kind != SITE_CHART_FOLDER;
    }
    return is_among;
}

static bpk_result fill_bundle(add_on_list *list, add_on_bundle *bundle, song_files *files, bpk_error *error) {
    bpk_result result = bundle->label && bundle->inner && bundle->inner_stem ? BPK_OK : FAIL_MEMORY(error);
    bpki_os_lock(&list->lock);
    for (uint32_t i = 0; i < source_count(files->source) && result == BPK_OK; i++) {
        result = bpki_copy_file(&bundle->song.files, files, i, source_at(files->source, i)->name, &list->spool, error);
    }
    if (result == BPK_OK && !ARRAY_ADD(list->bundles, bundle)) {
        result = FAIL_MEMORY(error);
    }
    bpki_os_unlock(&list->lock);
    return result;
}

bpk_result bpki_keep_add_ons(add_on_list *list, const library_song *place, incoming_song *song, bpk_error *error) {
    add_on_bundle *bundle = malloc(sizeof *bundle);
    if (!bundle) {
        return FAIL_MEMORY(error);
    }
    *bundle = (add_on_bundle){
        .label = bpki_disk_join(place->source->label, place->wrapping ? place->wrapping : ""),
        .inner = bpki_copy_text(place->inner),
        .inner_stem = bpki_copy_text(place->inner_stem),
        .item = {.number = place->item->number, .disk = place->item->disk, .site = place->item->site},
        .song = {{.source = &bundle->source, .listener = listener_of(&list->options)}, song->state, song->lead},
        .is_among_downloads = lies_among_downloads(place),
        .is_asked_for = !place->item->disk};
    bundle->source = empty_source(bundle->label, &list->options);
    bundle->source.is_tree = place->is_loose;
    bpk_result result = fill_bundle(list, bundle, &song->files, error);
    if (result != BPK_OK) {
        free_bundle(bundle);
    }
    return result;
}

/* ---- Putting them into one pack. */

/* A bundle on its way. */
typedef struct shipment {
    add_on_bundle *bundle;
    add_on *charts;
    uint32_t chart_count;
    bool is_song;      /* after all */
    bool *has_arrived; /* for each file */
} shipment;

typedef struct placing {
    const bpk_packer_options *options;
    ARRAY(add_on) charts;
    ARRAY(shipment) shipments;
    /* The delivery in hand. */
    catalog_entry *home;
    size_t first, end; /* of the shipments that may have something for it */
} placing;

static bool is_bound_for(const add_on *chart, const catalog_entry *home) {
    return chart->status != BPK_ROUTE_NO_MATCH && chart->status != BPK_ROUTE_TIE && chart->candidate_count > 0 &&
           chart->candidates[0].entry == home;
}

static bool has_arrived(const add_on *chart) {
    return chart->status == BPK_ROUTE_ADDED || chart->status == BPK_ROUTE_PRESENT;
}

typedef struct loading {
    const shipment *goods;
    song_files *song;
    song_reporter *reporter;
    merge_order order;
    bool *is_named; /* for each file of the bundle, like the order's roles */
    bpk_error *error;
} loading;

static void note_arrivals(const loading *job) {
    for (uint32_t i = 0; i < source_count(job->order.files->source); i++) {
        job->goods->has_arrived[i] |= job->order.roles[i] != MERGE_NOT;
    }
}

static bpk_result load_chart(loading *job, add_on *chart) {
    uint32_t count = source_count(chart->files->source);
    memset(job->is_named, 0, count * sizeof *job->is_named);
    bpk_result result = bpki_reach_of(chart->files, chart->file, &(chart_reach){0}, job->is_named, job->error);
    if (result != BPK_OK) {
        return result;
    }
    for (uint32_t i = 0; i < count; i++) {
        job->order.roles[i] = i == chart->file ? MERGE_OTHER : job->is_named[i] ? MERGE_NAMED : MERGE_NOT;
    }
    job->order.folder = chart->candidates[0].fit.folder;
    merge_outcome outcome;
    result = bpki_merge(job->song, &job->order, job->reporter, &outcome, job->error);
    if (result != BPK_OK || outcome.clash != BPK_NO_FILE) {
        return result == BPK_OK ? bpki_refuse_add_on(chart, BPK_ROUTE_CLASH, &outcome.reason, job->error) : result;
    }
    if (job->order.roles[chart->file] == MERGE_NOT) {
        chart->status = BPK_ROUTE_REMOVED;
    } else {
        chart->status = outcome.added_count > 0 ? BPK_ROUTE_ADDED : BPK_ROUTE_PRESENT;
    }
    note_arrivals(job);
    return BPK_OK;
}

/* A file that no chart names is known to belong to a song only if all the charts beside it do. */
static bpk_result load_the_rest(loading *job) {
    song_files *files = job->order.files;
    for (uint32_t i = 0; i < source_count(files->source); i++) {
        bool comes = !job->goods->has_arrived[i] && !is_chart_at(files, i);
        job->order.roles[i] = comes ? MERGE_OTHER : MERGE_NOT;
    }
    job->order.overwrites = false;
    for (;;) {
        merge_outcome outcome;
        bpk_result result = bpki_merge(job->song, &job->order, job->reporter, &outcome, job->error);
        if (result != BPK_OK) {
            return result;
        }
        if (outcome.clash == BPK_NO_FILE) {
            job->goods->charts[0].status = outcome.added_count > 0 ? BPK_ROUTE_ADDED : job->goods->charts[0].status;
            note_arrivals(job);
            return BPK_OK;
        }
        job->order.roles[outcome.clash] = MERGE_NOT;
    }
}

static bpk_result load_shipment(loading *job, const catalog_entry *home) {
    const shipment *goods = job->goods;
    bool is_all_for_home = !goods->bundle->is_among_downloads;
    for (uint32_t i = 0; i < goods->chart_count; i++) {
        bool is_for_home = is_bound_for(&goods->charts[i], home);
        bpk_result result = is_for_home ? load_chart(job, &goods->charts[i]) : BPK_OK;
        if (result != BPK_OK) {
            return result;
        }
        is_all_for_home &= is_for_home && has_arrived(&goods->charts[i]);
    }
    return is_all_for_home ? load_the_rest(job) : BPK_OK;
}

static bool has_any_for(const shipment *goods, const catalog_entry *home) {
    for (uint32_t i = 0; i < goods->chart_count && !goods->is_song; i++) {
        if (is_bound_for(&goods->charts[i], home)) {
            return true;
        }
    }
    return false;
}

static bpk_result load_song(song_files *song, song_reporter *reporter, void *user, bpk_error *error) {
    const placing *job = user;
    bpk_result result = BPK_OK;
    for (size_t i = job->first; i < job->end && result == BPK_OK; i++) {
        const shipment *goods = &job->shipments.items[i];
        if (!has_any_for(goods, job->home)) {
            continue;
        }
        uint32_t count = source_count(&goods->bundle->source);
        merge_order order = {.files = &goods->bundle->song.files,
                             .roles = bpki_allocate(NULL, count, sizeof(merge_role), error),
                             .overwrites = job->options->flags & BPK_PACKER_OVERWRITE,
                             .brings_back = goods->bundle->is_asked_for};
        loading load = {goods, song, reporter, order, bpki_allocate(NULL, count, sizeof(bool), error), error};
        result = order.roles && load.is_named ? load_shipment(&load, job->home) : BPK_ERROR_MEMORY;
        free(order.roles);
        free(load.is_named);
    }
    return result;
}

/* If the pack cannot take them all, each bundle is tried alone, so that a bad one stops no other. */
static bpk_result deliver(placing *job, size_t first, size_t end, bpk_error *error) {
    job->first = first;
    job->end = end;
    bpk_error fault;
    if (bpki_change_song(job->home, job->options, load_song, job, &fault) == BPK_OK) {
        return BPK_OK;
    }
    bool tries_again = end - first > 1 && fault.result != BPK_ERROR_CANCELLED;
    bpk_result result = BPK_OK;
    for (size_t i = first; i < end && result == BPK_OK; i++) {
        const shipment *goods = &job->shipments.items[i];
        if (!has_any_for(goods, job->home)) {
            continue;
        }
        memset(goods->has_arrived, 0, source_count(&goods->bundle->source) * sizeof(bool));
        result = tries_again ? deliver(job, i, i + 1, error) : BPK_OK;
        for (uint32_t j = 0; j < goods->chart_count && !tries_again && result == BPK_OK; j++) {
            result = is_bound_for(&goods->charts[j], job->home)
                         ? bpki_refuse_add_on(&goods->charts[j], BPK_ROUTE_FAILED, &fault, error)
                         : BPK_OK;
        }
    }
    return result;
}

/* ---- Placing them all. */

static bpk_result deliver_all(placing *job, bpk_error *error) {
    lookup_table visited = {0};
    bpk_result result = BPK_OK;
    for (size_t i = 0; i < job->shipments.count && result == BPK_OK; i++) {
        const shipment *goods = &job->shipments.items[i];
        for (uint32_t j = 0; j < goods->chart_count && !goods->is_song && result == BPK_OK; j++) {
            job->home = goods->charts[j].candidates[0].entry;
            if (is_bound_for(&goods->charts[j], job->home) && table_add_is_new(&visited, job->home->path)) {
                result = visited.failed ? FAIL_MEMORY(error) : deliver(job, i, job->shipments.count, error);
            }
        }
    }
    bpki_table_free(&visited);
    return result;
}

static const char *why_unmatched(const bpk_route *route) {
    if (route->status == BPK_ROUTE_TIE) {
        return "it fits several packs equally";
    }
    if (route->sound_count == 0) {
        return "it names no sounds to tell its song by";
    }
    if (route->candidate_count == 0) {
        return "no pack has any of its sounds";
    }
    return covers(route->found_counts[0], route->sound_count)
               ? "a pack has sounds of the same names, but nothing else says that it is the song"
               : "no pack has enough of its sounds";
}

static bpk_result tell_route(add_on_listener listener, const add_on_bundle *bundle, const add_on *chart,
                             bpk_error *error) {
    const source_file *file = source_at(&bundle->source, chart->file);
    char *path = file->path ? bpki_copy_text(file->path) : bpki_disk_join(bundle->label, file->name);
    if (!path) {
        return FAIL_MEMORY(error);
    }
    bool has_home = has_arrived(chart) || chart->status == BPK_ROUTE_REMOVED;
    bpk_route route = {.source = path,
                       .pack = has_home ? chart->candidates[0].entry->path : NULL,
                       .error = has_home ? NULL : chart->error,
                       .status = chart->status,
                       .is_add_on = true,
                       .is_sure = has_home && chart->is_sure,
                       .sound_count = chart->sound_count,
                       .candidate_count = chart->candidate_count};
    for (uint32_t i = 0; i < chart->candidate_count; i++) {
        route.packs[i] = chart->candidates[i].entry->path;
        route.found_counts[i] = chart->candidates[i].fit.found_count;
    }
    bpk_error unmatched;
    if (!has_home && !route.error) {
        (void)FAIL_HINTING(&unmatched,
                           route.candidate_count > 0 && covers(route.found_counts[0], route.sound_count)
                               ? BPK_HINT_ADD
                               : BPK_HINT_NONE,
                           path, BPK_ERROR_NOT_FOUND, "%s", why_unmatched(&route));
        route.error = &unmatched;
    }
    listener.routed(listener.user, bundle, &route);
    free(path);
    return BPK_OK;
}

static bpk_result tell_shipment(const placing *job, add_on_listener listener, const shipment *goods, bpk_error *error) {
    bool has_any_arrived = false;
    for (uint32_t i = 0; i < goods->chart_count; i++) {
        has_any_arrived |= has_arrived(&goods->charts[i]);
        bpk_result result = tell_route(listener, goods->bundle, &goods->charts[i], error);
        if (result != BPK_OK) {
            return result;
        }
    }
    /* If no chart has arrived, their outcomes speak for the files beside them too. */
    song_reporter reporter = {.listener = listener_of(job->options),
                              .source = goods->bundle->label,
                              .full_list = BPK_HINT_SEE_LEFT_OUT,
                              .muted = !has_any_arrived,
                              .accounts = true};
    const char *reason = has_any_arrived ? "no chart that was added names it" : "no chart beside it was added";
    reason = goods->bundle->is_among_downloads ? OUTSIDE_SONGS : reason;
    for (uint32_t i = 0; i < source_count(&goods->bundle->source); i++) {
        const char *name = source_at(&goods->bundle->source, i)->name;
        if (goods->has_arrived[i] || bpki_is_chart_name(name)) {
            continue;
        }
        if (!bpki_is_sidecar(name) && !goods->bundle->is_among_downloads) {
            bpki_report(&reporter, BPK_FINDING_ODD_FILE, name, 0, "is left out: %s", reason);
        }
        bpki_report_left_out(&reporter, name, reason);
    }
    bpki_report_repeats(&reporter, "");
    return BPK_OK;
}

static bpk_result read_bundle(placing *job, add_on_bundle *bundle, bpk_error *error) {
    shipment goods = {.bundle = bundle,
                      .has_arrived = bpki_allocate_zeroed(NULL, source_count(&bundle->source), sizeof(bool), NULL)};
    if (!goods.has_arrived || !ARRAY_ADD(job->shipments, goods)) {
        free(goods.has_arrived);
        return FAIL_MEMORY(error);
    }
    bpk_result result = bpki_tell_progress(job->options, bundle->label, 0, 0, error);
    for (uint32_t i = 0; i < source_count(&bundle->source) && result == BPK_OK; i++) {
        if (is_chart_at(&bundle->song.files, i)) {
            job->shipments.items[job->shipments.count - 1].chart_count++;
            result = ARRAY_ADD(job->charts, (add_on){0})
                         ? bpki_read_add_on(&job->charts.items[job->charts.count - 1], &bundle->song.files, i, error)
                         : FAIL_MEMORY(error);
        }
    }
    return result;
}

static add_on *lead_of(const shipment *goods) {
    assert(goods->charts && goods->chart_count > 0);
    add_on *lead = goods->charts;
    while (lead->file != goods->bundle->song.lead) {
        lead++;
    }
    return lead;
}

/* A chart that needs nothing goes with the lead, and so does one that cannot choose among copies of that one's song. */
static void follow_lead(add_on *chart, const add_on *lead) {
    uint32_t same = 0;
    while (same < chart->candidate_count && chart->candidates[same].entry != lead->candidates[0].entry) {
        same++;
    }
    bool is_torn = chart->status == BPK_ROUTE_TIE && same < chart->candidate_count && chart->candidates[same].fit.fits;
    if (is_torn || (chart->status == BPK_ROUTE_NO_MATCH && chart->sound_count == 0)) {
        chart->candidates[0] = is_torn ? chart->candidates[same] : lead->candidates[0];
        chart->candidates[0].fit.found_count *= is_torn;
        chart->candidate_count = 1;
        chart->status = BPK_ROUTE_ADDED;
    }
}

/* What could stand alone is an add-on only if its lead chart is one. */
static void follow_leads(placing *job, bool keeps_copies) {
    add_on *next = job->charts.items;
    for (size_t i = 0; i < job->shipments.count; i++) {
        shipment *goods = &job->shipments.items[i];
        goods->charts = next;
        next += goods->chart_count;
        if (goods->bundle->song.state == SONG_IS_ADD_ON) {
            continue;
        }
        const add_on *lead = lead_of(goods);
        goods->is_song = lead->status != BPK_ROUTE_ADDED || (keeps_copies && lead->candidates[0].fit.owns_chart);
        for (add_on *chart = goods->charts; chart < next && !goods->is_song; chart++) {
            follow_lead(chart, lead);
        }
    }
}

static bpk_result finish_shipment(const placing *job, add_on_listener listener, const shipment *goods,
                                  bpk_error *error) {
    add_on_bundle *bundle = goods->bundle;
    if (!goods->is_song && !(bundle->song.state == SONG_IS_WHOLE && lead_of(goods)->status == BPK_ROUTE_CLASH)) {
        return tell_shipment(job, listener, goods, error);
    }
    song_reporter reporter = {.listener = listener_of(job->options), .source = bundle->label, .accounts = true};
    library_song song = {&bundle->source, &reporter, &bundle->item, bundle->inner, bundle->inner_stem, false, NULL};
    return listener.make_song(listener.user, bundle, &song, error);
}

static bpk_result place(placing *job, add_on_listener listener, bpk_error *error) {
    library_catalog *catalog;
    bpk_result result = listener.catalog(listener.user, &catalog, error);
    if (result != BPK_OK) {
        return result;
    }
    result = bpki_find_homes(catalog, job->charts.items, (uint32_t)job->charts.count, job->options, error);
    if (result != BPK_OK) {
        return result;
    }
    follow_leads(job, listener.keeps_copies);
    result = deliver_all(job, error);
    for (size_t i = 0; i < job->shipments.count && result == BPK_OK; i++) {
        result = finish_shipment(job, listener, &job->shipments.items[i], error);
    }
    return result;
}

static bpk_result place_some(const add_on_list *list, bool takes_add_ons, bpk_error *error) {
    placing job = {.options = &list->options};
    bpk_result result = BPK_OK;
    for (size_t i = 0; i < list->bundles.count && result == BPK_OK; i++) {
        add_on_bundle *bundle = list->bundles.items[i];
        result = (bundle->song.state == SONG_IS_ADD_ON) == takes_add_ons ? read_bundle(&job, bundle, error) : BPK_OK;
    }
    if (result == BPK_OK && job.charts.items) {
        result = place(&job, list->listener, error);
    }
    for (size_t i = 0; i < job.charts.count; i++) {
        bpki_add_on_free(&job.charts.items[i]);
    }
    for (size_t i = 0; i < job.shipments.count; i++) {
        free(job.shipments.items[i].has_arrived);
    }
    ARRAY_FREE(job.charts);
    ARRAY_FREE(job.shipments);
    return result;
}

static int compare_bundles(const void *left, const void *right) {
    const add_on_bundle *a = *(add_on_bundle *const *)left, *b = *(add_on_bundle *const *)right;
    if (a->item.number != b->item.number) {
        return a->item.number < b->item.number ? -1 : 1;
    }
    return strcmp(a->label, b->label);
}

/* Those that may be songs go first, since the others may be for them. */
bpk_result bpki_place_add_ons(add_on_list *list, bpk_error *error) {
    ARRAY_SORT(list->bundles, compare_bundles); /* NOLINT(bugprone-sizeof-expression) */
    bpk_result result = place_some(list, false, error);
    return result == BPK_OK ? place_some(list, true, error) : result;
}
