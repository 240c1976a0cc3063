/* One pass over the packs' indexes counts the names that each has for each chart, and keeps the few best. Those are
 * then weighed. The charts' needs are indexed, not the library's files, so that memory does not grow with the library
 * and a hundred charts cost little more than one. */
#include "packer/library/import/homes.h"

#include "packer/input/settings.h"
#include "packer/library/pack_list.h"
#include "packer/song/base/blame.h"
#include "packer/song/base/path.h"
#include "packer/song/text/encoding.h"

/* The best two are a tie unless one has more sounds, or this many more points. */
#define CLEAR_LEAD 1.0
#define POINTS_TO_BE_SURE 5.0

bpk_result bpki_refuse_add_on(add_on *chart, bpk_route_status status, const bpk_error *reason, bpk_error *error) {
    if (reason->result == BPK_ERROR_CANCELLED) {
        return FAIL_IN(error, reason->name, reason->result, "interrupted");
    }
    chart->status = status;
    chart->error = chart->error ? chart->error : malloc(sizeof *chart->error);
    if (!chart->error) {
        return FAIL_MEMORY(error);
    }
    *chart->error = *reason;
    return BPK_OK;
}

static uint32_t count_texts(const byte_buffer *texts) {
    uint32_t count = 0;
    for (byte_cursor rest = buffer_cursor(texts); rest.left > 0; count++) {
        take_text(&rest);
    }
    return count;
}

bpk_result bpki_read_add_on(add_on *chart, song_files *files, uint32_t file, bpk_error *error) {
    *chart = (add_on){.files = files, .file = file, .status = BPK_ROUTE_NO_MATCH};
    bpk_error fault;
    bpk_result result = bpki_traits_of(files, file, &chart->traits, &fault);
    for (size_t i = 0; i < READING_COUNT && result == BPK_OK; i++) {
        result = bpki_list_lacking(files, file, i, &chart->sounds[i], &fault);
    }
    chart->sound_count = result == BPK_OK ? count_texts(&chart->sounds[0]) : 0;
    return result == BPK_OK ? BPK_OK : bpki_refuse_add_on(chart, BPK_ROUTE_FAILED, &fault, error);
}

void bpki_add_on_free(add_on *chart) {
    for (size_t i = 0; i < READING_COUNT; i++) {
        bpki_buffer_free(&chart->sounds[i]);
    }
    free(chart->error);
}

/* A sound's key, and who is looking for it. */
typedef struct sought_sound {
    ARRAY(uint32_t) seekers; /* numbers of charts, rising */
    uint32_t pack_count;     /* that have it */
    size_t last_pack;        /* counted from 1: kick.wav and kick.ogg count once */
} sought_sound;

typedef struct chart_tally {
    bool is_sought;
    uint32_t found_count;    /* in the present pack */
    uint32_t covering_count; /* of the packs that have enough of its sounds */
} chart_tally;

typedef struct home_search {
    library_catalog *catalog;
    const bpk_packer_options *options;
    add_on *charts;
    chart_tally *tallies;
    lookup_table keys; /* to the number of each sought_sound */
    ARRAY(sought_sound) sounds;
    bool seeks_garbled;         /* a name is not ASCII */
    size_t pack;                /* the present one, counted from 1 */
    ARRAY(uint32_t) finders;    /* the charts that have found anything in it */
    ARRAY(chart_traits) traits; /* of its charts */
    bool failed;
} home_search;

static bool has_failed(const home_search *job) {
    return job->failed || job->keys.failed || job->sounds.failed || job->finders.failed || job->traits.failed;
}

static sought_sound *find_sound(home_search *job, const char *name) {
    char *key = bpki_sound_key(name);
    job->failed |= !key;
    uint32_t number = key ? bpki_table_find(&job->keys, key, strlen(key)) : NOT_IN_TABLE;
    free(key);
    return number < job->sounds.count ? &job->sounds.items[number] : NULL;
}

/* ---- Counting names. */

static void seek(home_search *job, const char *name, uint32_t chart) {
    char *key = bpki_sound_key(name);
    uint32_t next = (uint32_t)job->sounds.count, number = key ? bpki_table_add(&job->keys, key, strlen(key), next) : 0;
    job->failed |= !key;
    job->seeks_garbled |= !is_ascii(name);
    free(key);
    if (has_failed(job) || (number == next && !ARRAY_ADD(job->sounds, (sought_sound){0}))) {
        return;
    }
    sought_sound *sound = &job->sounds.items[number];
    if (sound->seekers.count == 0 || sound->seekers.items[sound->seekers.count - 1] != chart) {
        job->failed |= !ARRAY_ADD(sound->seekers, chart);
    }
}

static void count_name(home_search *job, const char *name) {
    sought_sound *sound = find_sound(job, name);
    if (!sound || sound->last_pack == job->pack) {
        return;
    }
    sound->last_pack = job->pack;
    sound->pack_count++;
    for (size_t i = 0; i < sound->seekers.count; i++) {
        if (job->tallies[sound->seekers.items[i]].found_count++ == 0) {
            ARRAY_ADD(job->finders, sound->seekers.items[i]);
        }
    }
}

static void count_file(home_search *job, const char *name, bool is_sound) {
    if (!is_sound && !bpki_has_extension(name, bpki_sound_extensions)) {
        return;
    }
    count_name(job, name);
    for (unsigned garbling = 0; job->seeks_garbled && garbling < GARBLING_COUNT && !is_ascii(name); garbling++) {
        byte_buffer meant = {0};
        if (bpki_ungarble(text_cursor(bpki_base_name(name)), garbling, &meant)) {
            count_name(job, (const char *)meant.data);
        }
        job->failed |= meant.failed;
        bpki_buffer_free(&meant);
    }
}

static bool is_better(const chart_fit *one, const chart_fit *other) {
    bool covers_one = covers(one->found_count, one->sound_count),
         covers_other = covers(other->found_count, other->sound_count);
    if (one->fits != other->fits || covers_one != covers_other) {
        return one->fits != other->fits ? one->fits : covers_one;
    }
    return (covers_one || one->fits) && one->points != other->points ? one->points > other->points
                                                                     : one->found_count > other->found_count;
}

static void rank(add_on *chart, const home_candidate *candidate) {
    uint32_t place = chart->candidate_count;
    if (place < BPK_ROUTE_CANDIDATES) {
        chart->candidate_count++;
    } else if (!is_better(&candidate->fit, &chart->candidates[--place].fit)) {
        return;
    }
    for (; place > 0 && is_better(&candidate->fit, &chart->candidates[place - 1].fit); place--) {
        chart->candidates[place] = chart->candidates[place - 1];
    }
    chart->candidates[place] = *candidate;
}

/* Only a pack that has enough of some chart's sounds is worth this. */
static void list_traits(home_search *job, const catalog_entry *entry, const bpk_pack *pack) {
    for (uint32_t i = 0; pack && i < bpk_pack_summary(pack)->chart_count; i++) {
        chart_traits traits;
        job->failed |= !bpki_traits_of_summary(bpk_summary_chart(bpk_pack_summary(pack), i), &traits);
        ARRAY_ADD(job->traits, traits);
    }
    for (size_t i = 0; i < entry->foreseen.facts.count; i++) {
        if (entry->foreseen.facts.items[i].traits) {
            ARRAY_ADD(job->traits, *entry->foreseen.facts.items[i].traits);
        }
    }
}

static void rank_pack(home_search *job, catalog_entry *entry, const bpk_pack *pack) {
    job->traits.count = 0;
    for (size_t i = 0; i < job->finders.count; i++) {
        add_on *chart = &job->charts[job->finders.items[i]];
        chart_tally *tally = &job->tallies[job->finders.items[i]];
        uint32_t found_count = tally->found_count < chart->sound_count ? tally->found_count : chart->sound_count;
        home_candidate candidate = {entry, {.sound_count = chart->sound_count, .found_count = found_count}};
        tally->found_count = 0;
        if (covers(found_count, chart->sound_count)) {
            header_evidence headers = NO_HEADER_EVIDENCE;
            if (job->traits.count == 0) {
                list_traits(job, entry, pack);
            }
            for (size_t j = 0; j < job->traits.count; j++) {
                bpki_compare_headers(&headers, &chart->traits, &job->traits.items[j]);
            }
            candidate.fit.points = bpki_header_points(&headers) + 5.0 * found_count / chart->sound_count;
            tally->covering_count++;
        }
        rank(chart, &candidate);
    }
    job->finders.count = 0;
}

static void count_pack(home_search *job, catalog_entry *entry) {
    bpk_pack *pack = NULL;
    bpk_error fault;
    if (entry->is_on_disk && bpk_pack_open_file(entry->path, NULL, &pack, &fault) != BPK_OK) {
        job->failed |= fault.result == BPK_ERROR_MEMORY;
        bpki_report_passed_over(job->options, entry->path, fault.message);
        return;
    }
    for (bpk_file_id id = 0; pack && id < bpk_pack_summary(pack)->file_count; id++) {
        const bpk_file_info *file = bpk_file_get_info(pack, id);
        count_file(job, file->name, file->kind == BPK_FILE_SOUND);
    }
    for (uint32_t i = 0; i < source_count(&entry->foreseen_source); i++) {
        count_file(job, source_at(&entry->foreseen_source, i)->name, false);
    }
    rank_pack(job, entry, pack);
    bpk_pack_close(pack);
}

static bpk_result count_packs(home_search *job, bpk_error *error) {
    const entry_list *entries = &job->catalog->entries;
    bpk_result result = BPK_OK;
    for (size_t i = 0; i < entries->count && job->sounds.count > 0 && result == BPK_OK && !has_failed(job); i++) {
        job->pack = i + 1;
        if (entries->items[i]->path) {
            count_pack(job, entries->items[i]);
        }
        result = bpki_tell_progress(job->options, job->catalog->library, 0, 0, error);
    }
    return has_failed(job) ? FAIL_MEMORY(error) : result;
}

/* ---- Weighing. */

typedef struct weighing {
    home_search *job;
    uint32_t chart;
    chart_fit *fit;
} weighing;

static bpk_result weigh_readings(song_files *song, song_reporter *reporter, void *user, bpk_error *error) {
    (void)reporter;
    const weighing *scales = user;
    const add_on *chart = &scales->job->charts[scales->chart];
    uint32_t covering_count = scales->job->tallies[scales->chart].covering_count;
    /* This pack is no stranger, at any rate. */
    covering_count += covering_count == 0;
    ARRAY(uint32_t) stranger_counts = {0};
    bpk_result result = BPK_OK;
    for (size_t i = 0; i < READING_COUNT && result == BPK_OK && (i == 0 || chart->sounds[i].size > 0); i++) {
        stranger_counts.count = 0;
        for (byte_cursor names = buffer_cursor(&chart->sounds[i]); names.left > 0;) {
            const sought_sound *sound = find_sound(scales->job, take_text(&names));
            ARRAY_ADD(stranger_counts,
                      sound && sound->pack_count > covering_count ? sound->pack_count - covering_count : 0);
        }
        chart_needs needs = {source_at(chart->files->source, chart->file)->name, &chart->traits,
                             buffer_cursor(&chart->sounds[i]), stranger_counts.items};
        chart_fit fit = {0};
        result = stranger_counts.failed ? FAIL_MEMORY(error) : bpki_weigh_chart(song, &needs, &fit, error);
        *scales->fit = i == 0 || is_better(&fit, scales->fit) ? fit : *scales->fit;
    }
    ARRAY_FREE(stranger_counts);
    return result;
}

/* A pack that cannot be read suits no chart. */
static bpk_result weigh(home_search *job, uint32_t chart, home_candidate *candidate, bpk_error *error) {
    bpk_error fault;
    bpk_result result = bpki_look_at_song(candidate->entry, job->options, weigh_readings,
                                          &(weighing){job, chart, &candidate->fit}, &fault);
    if (is_fatal(result)) {
        return FAIL_IN(error, fault.name, result, "%s", fault.message);
    }
    if (result != BPK_OK) {
        candidate->fit = (chart_fit){0};
        bpki_report_passed_over(job->options, candidate->entry->path, fault.message);
    }
    return bpki_tell_progress(job->options, job->catalog->library, 0, 0, error);
}

static void settle_on(add_on *chart, const home_candidate *home) {
    chart->candidates[0] = *home;
    chart->candidate_count = 1;
    chart->sound_count = home->fit.sound_count;
    chart->status = BPK_ROUTE_ADDED;
    chart->is_sure = true;
}

/* A pack that holds the chart is its home if that plays there. As a last resort any sound will do, but a pack with none
 * is no song. */
static bpk_result try_holders(home_search *job, uint32_t number, bool is_last_resort, bpk_error *error) {
    add_on *chart = &job->charts[number];
    entry_list holders = {0};
    bpki_list_holders(job->catalog, &chart->traits.digest, &holders);
    bpk_result result = holders.failed ? FAIL_MEMORY(error) : BPK_OK;
    for (size_t i = 0; i < holders.count && result == BPK_OK && chart->status != BPK_ROUTE_ADDED; i++) {
        home_candidate holder = {.entry = holders.items[i]};
        result = weigh(job, number, &holder, error);
        const chart_fit *fit = &holder.fit;
        if (fit->holds_chart && (fit->fits || fit->sound_count == 0 || (is_last_resort && fit->found_count > 0))) {
            settle_on(chart, &holder);
        }
    }
    ARRAY_FREE(holders);
    return result;
}

static bool holds(const home_search *job, const catalog_entry *entry, const file_digest *chart) {
    entry_list holders = {0};
    bpki_list_holders(job->catalog, chart, &holders);
    bool is_among = false;
    for (size_t i = 0; i < holders.count; i++) {
        is_among |= holders.items[i] == entry;
    }
    ARRAY_FREE(holders);
    return is_among;
}

static int compare_wholeness(const chart_fit *a, const chart_fit *b) {
    if (a->usable_count != b->usable_count) {
        return a->usable_count > b->usable_count ? 1 : -1;
    }
    return (a->file_count > b->file_count) - (a->file_count < b->file_count);
}

/* Among packs of one song, such as a damaged download's, the most complete goes first. Returns whether there is one. */
static bool break_tie(const home_search *job, add_on *chart) {
    home_candidate *best = &chart->candidates[0];
    const chart_fit top = best->fit;
    bool has_equal = false;
    for (uint32_t i = 1; i < chart->candidate_count; i++) {
        home_candidate other = chart->candidates[i];
        if (!other.fit.fits || top.points - other.fit.points >= CLEAR_LEAD || top.found_count > other.fit.found_count) {
            continue;
        }
        if (!holds(job, other.entry, &best->fit.first_chart) && !holds(job, best->entry, &other.fit.first_chart)) {
            return false;
        }
        int order = compare_wholeness(&other.fit, &best->fit);
        has_equal = order == 0 || (order < 0 && has_equal);
        if (order > 0) {
            chart->candidates[i] = *best;
            *best = other;
        }
    }
    return !has_equal;
}

static void judge(const home_search *job, add_on *chart) {
    const chart_fit *best = &chart->candidates[0].fit;
    if (chart->candidate_count == 0 || !best->fits) {
        return;
    }
    chart->status = break_tie(job, chart) ? BPK_ROUTE_ADDED : BPK_ROUTE_TIE;
    chart->sound_count = best->sound_count;
    bool has_rival = chart->candidate_count > 1 && chart->candidates[1].fit.fits;
    chart->is_sure = !has_rival && best->points >= POINTS_TO_BE_SURE &&
                     20 * (uint64_t)best->found_count >= 19 * (uint64_t)best->sound_count;
}

static bpk_result weigh_candidates(home_search *job, uint32_t number, bpk_error *error) {
    add_on *chart = &job->charts[number];
    home_candidate candidates[BPK_ROUTE_CANDIDATES];
    uint32_t count = chart->candidate_count;
    memcpy(candidates, chart->candidates, sizeof candidates);
    chart->candidate_count = 0;
    for (uint32_t i = 0; i < count; i++) {
        bool may_suit = 10 * (uint64_t)candidates[i].fit.found_count >= chart->sound_count;
        bpk_result result = may_suit ? weigh(job, number, &candidates[i], error) : BPK_OK;
        if (result != BPK_OK) {
            return result;
        }
        rank(chart, &candidates[i]);
    }
    judge(job, chart);
    return chart->status == BPK_ROUTE_NO_MATCH ? try_holders(job, number, true, error) : BPK_OK;
}

static bpk_result search(home_search *job, uint32_t count, bpk_error *error) {
    bpk_result result = BPK_OK;
    for (uint32_t i = 0; i < count && result == BPK_OK; i++) {
        result = job->charts[i].status == BPK_ROUTE_NO_MATCH ? try_holders(job, i, false, error) : BPK_OK;
        job->tallies[i].is_sought = job->charts[i].status == BPK_ROUTE_NO_MATCH;
        for (size_t reading = 0; reading < READING_COUNT && job->tallies[i].is_sought; reading++) {
            for (byte_cursor names = buffer_cursor(&job->charts[i].sounds[reading]); names.left > 0;) {
                seek(job, take_text(&names), i);
            }
        }
    }
    result = result == BPK_OK ? count_packs(job, error) : result;
    for (uint32_t i = 0; i < count && result == BPK_OK; i++) {
        result = job->tallies[i].is_sought ? weigh_candidates(job, i, error) : BPK_OK;
    }
    return result == BPK_OK && has_failed(job) ? FAIL_MEMORY(error) : result;
}

bpk_result bpki_find_homes(library_catalog *catalog, add_on *charts, uint32_t count, const bpk_packer_options *options,
                           bpk_error *error) {
    home_search job = {.catalog = catalog, .options = options, .charts = charts};
    job.tallies = bpki_allocate_zeroed(NULL, count, sizeof *job.tallies, error);
    bpk_result result = job.tallies ? search(&job, count, error) : BPK_ERROR_MEMORY;
    for (size_t i = 0; i < job.sounds.count; i++) {
        ARRAY_FREE(job.sounds.items[i].seekers);
    }
    ARRAY_FREE(job.sounds);
    ARRAY_FREE(job.finders);
    ARRAY_FREE(job.traits);
    bpki_table_free(&job.keys);
    free(job.tallies);
    return result;
}
