/* The charts' needs are indexed, not the library's files, so that memory does not grow with the library and a hundred
 * charts cost little more than one. */
#include "packer/library/import/match.h"

#include "packer/song/base/path.h"
#include "packer/song/source/file_kinds.h"

#include <stdlib.h>

#define GOOD_PERCENT 80u
#define NO_PACK UINT32_MAX

/* A sound's key or a chart's digest, and who is looking for it. */
typedef struct sought_thing {
    byte_buffer seekers; /* of uint32_t: numbers of charts, rising */
    uint32_t last_pack;  /* in which it was found: kick.wav and kick.ogg count once */
} sought_thing;

typedef struct library_match {
    const pack_list *packs;
    add_on *charts;
    lookup_table sounds, digests; /* the number of each sought_thing */
    byte_buffer things;
    route_candidate *tallies; /* what each chart has found in the last pack that had anything for it */
    uint32_t *finders;        /* the charts that have found anything in the present pack */
    uint32_t finder_count;
} library_match;

/* Returns false for lack of memory. */
static bool seek(library_match *job, lookup_table *table, byte_cursor key, uint32_t chart) {
    uint32_t next = (uint32_t)ITEM_COUNT(job->things, sought_thing);
    uint32_t number = bpki_table_add(table, key.at, key.left, next);
    if (number == next) {
        put_bytes(&job->things, &(sought_thing){.last_pack = NO_PACK}, sizeof(sought_thing));
    }
    if (table->failed || job->things.failed) {
        return false;
    }
    byte_buffer *seekers = &ITEMS(job->things, sought_thing)[number].seekers;
    size_t count = ITEM_COUNT(*seekers, uint32_t);
    if (count == 0 || ITEMS(*seekers, uint32_t)[count - 1] != chart) {
        put_bytes(seekers, &chart, sizeof chart);
    }
    return !seekers->failed;
}

static bool index_needs(library_match *job, uint32_t number) {
    const add_on *chart = &job->charts[number];
    job->tallies[number].pack = NO_PACK;
    bool has_memory = seek(job, &job->digests, cursor_over(chart->digest.bytes, DIGEST_SIZE), number);
    for (byte_cursor keys = buffer_cursor(&chart->sound_keys); keys.left > 0 && has_memory;) {
        has_memory = seek(job, &job->sounds, text_cursor(take_text(&keys)), number);
    }
    return has_memory;
}

static void note_found(library_match *job, const lookup_table *table, byte_cursor key, uint32_t pack) {
    uint32_t number = bpki_table_find(table, key.at, key.left);
    sought_thing *thing = number == NOT_IN_TABLE ? NULL : &ITEMS(job->things, sought_thing)[number];
    if (!thing || thing->last_pack == pack) {
        return;
    }
    thing->last_pack = pack;
    bool is_sound = table == &job->sounds;
    for (size_t i = 0; i < ITEM_COUNT(thing->seekers, uint32_t); i++) {
        uint32_t chart = ITEMS(thing->seekers, uint32_t)[i];
        route_candidate *tally = &job->tallies[chart];
        if (tally->pack != pack) {
            *tally = (route_candidate){.pack = pack};
            job->finders[job->finder_count++] = chart;
        }
        tally->found_count += is_sound;
        tally->holds_chart |= !is_sound;
    }
}

static bool is_better(const route_candidate *one, const route_candidate *other) {
    return one->holds_chart != other->holds_chart ? one->holds_chart : one->found_count > other->found_count;
}

static void rank_candidate(add_on *chart, route_candidate candidate) {
    if (candidate.found_count > chart->sound_count) {
        candidate.found_count = chart->sound_count;
    }
    uint32_t place = chart->candidate_count;
    if (place < BPK_ROUTE_CANDIDATES) {
        chart->candidate_count++;
    } else if (!is_better(&candidate, &chart->candidates[--place])) {
        return;
    }
    for (; place > 0 && is_better(&candidate, &chart->candidates[place - 1]); place--) {
        chart->candidates[place] = chart->candidates[place - 1];
    }
    chart->candidates[place] = candidate;
}

/* Returns false for lack of memory. */
static bool tally_pack(library_match *job, const bpk_pack *pack, uint32_t number) {
    const bpk_summary *song = bpk_pack_summary(pack);
    for (uint32_t i = 0; i < song->chart_count; i++) {
        note_found(job, &job->digests, cursor_over(bpk_summary_chart(song, i)->sha256, DIGEST_SIZE), number);
    }
    for (bpk_file_id id = 0; id < song->file_count; id++) {
        const bpk_file_info *file = bpk_file_get_info(pack, id);
        if (file->kind != BPK_FILE_SOUND && !bpki_has_extension(file->name, bpki_sound_extensions)) {
            continue;
        }
        char *key = bpki_sound_key(file->name);
        if (!key) {
            return false;
        }
        note_found(job, &job->sounds, text_cursor(key), number);
        free(key);
    }
    return true;
}

static bpk_result visit_pack(void *user, uint32_t number, bpk_error *fault) {
    library_match *job = user;
    bpk_pack *pack;
    bpk_result result = bpk_pack_open_file(pack_at(job->packs, number), NULL, &pack, fault);
    if (result != BPK_OK) {
        return result;
    }
    job->finder_count = 0;
    bool has_memory = tally_pack(job, pack, number);
    bpk_pack_close(pack);
    for (uint32_t i = 0; i < job->finder_count; i++) {
        rank_candidate(&job->charts[job->finders[i]], job->tallies[job->finders[i]]);
    }
    return has_memory ? BPK_OK : FAIL_MEMORY(fault);
}

static bpk_route_status judge(const add_on *chart) {
    const route_candidate *best = &chart->candidates[0];
    if (chart->candidate_count == 0) {
        return BPK_ROUTE_NO_MATCH;
    }
    if (best->holds_chart) {
        return BPK_ROUTE_ADDED;
    }
    if (100 * (uint64_t)best->found_count < GOOD_PERCENT * (uint64_t)chart->sound_count) {
        return BPK_ROUTE_NO_MATCH;
    }
    return chart->candidate_count > 1 && !is_better(best, &chart->candidates[1]) ? BPK_ROUTE_TIE : BPK_ROUTE_ADDED;
}

static void close_match(library_match *job) {
    for (size_t i = 0; i < ITEM_COUNT(job->things, sought_thing); i++) {
        bpki_buffer_free(&ITEMS(job->things, sought_thing)[i].seekers);
    }
    bpki_buffer_free(&job->things);
    bpki_table_free(&job->sounds);
    bpki_table_free(&job->digests);
    free(job->tallies);
    free(job->finders);
}

bpk_result bpki_match_add_ons(add_on *charts, uint32_t chart_count, pack_list *packs, const bpk_packer_options *options,
                              bpk_error *error) {
    library_match job = {.packs = packs, .charts = charts};
    job.tallies = bpki_allocate(NULL, chart_count, sizeof *job.tallies, NULL);
    job.finders = bpki_allocate(NULL, chart_count, sizeof *job.finders, NULL);
    bool has_memory = job.tallies && job.finders;
    for (uint32_t i = 0; i < chart_count && has_memory; i++) {
        has_memory = index_needs(&job, i);
    }
    bpk_result result = has_memory ? bpki_visit_packs(packs, options, visit_pack, &job, error) : FAIL_MEMORY(error);
    for (uint32_t i = 0; i < chart_count; i++) {
        charts[i].status = judge(&charts[i]);
    }
    close_match(&job);
    return result;
}
