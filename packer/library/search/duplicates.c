/* Grouping the packs that hold the same charts. */
#include "chunkspec/base/array.h"
#include "packer/library/search/search.h"
#include "packer/song/base/table.h"

#include <stdlib.h>

/* One chart of one pack. */
typedef struct held_chart {
    uint32_t text; /* the number of its distinct_text */
    uint32_t missing_files;
} held_chart;

/* All the charts that have one SHA-256. */
typedef struct distinct_text {
    uint32_t first_pack;
    bool fits_query, is_shared;
    bool is_in_best_pack;
} distinct_text;

typedef struct pack_facts {
    uint32_t number;
    uint32_t group;       /* an earlier pack of its group, or its own number for the first */
    uint32_t first_chart; /* among the held charts */
    uint32_t chart_count, file_count, missing_files;
    uint64_t source_size;
} pack_facts;

typedef struct duplicate_search {
    library_search search;
    pack_facts *packs;
    lookup_table hashes; /* the number of each distinct_text */
    ARRAY(distinct_text) texts;
    ARRAY(held_chart) held;
} duplicate_search;

static uint32_t first_of_group(pack_facts *packs, uint32_t pack) {
    while (packs[pack].group != pack) {
        /* Halving the path keeps the next search short. */
        packs[pack].group = packs[packs[pack].group].group;
        pack = packs[pack].group;
    }
    return pack;
}

static void join_groups(pack_facts *packs, uint32_t one, uint32_t other) {
    one = first_of_group(packs, one);
    other = first_of_group(packs, other);
    packs[one].group = packs[other].group = one < other ? one : other;
}

/* Returns false for lack of memory. */
static bool note_chart(duplicate_search *job, uint32_t pack, const bpk_chart_summary *chart) {
    uint32_t new_number = (uint32_t)job->hashes.count;
    uint32_t number = bpki_table_add(&job->hashes, chart->sha256, sizeof chart->sha256, new_number);
    if (number == new_number) {
        chart_labels labels = bpki_labels_of(chart);
        distinct_text text = {.first_pack = pack, .fits_query = bpki_query_fits(&job->search.query, &labels)};
        ARRAY_ADD(job->texts, text);
    }
    ARRAY_ADD(job->held, (held_chart){number, chart->missing_files});
    if (job->hashes.failed || job->texts.failed || job->held.failed) {
        return false;
    }
    distinct_text *text = &job->texts.items[number];
    if (text->fits_query && text->first_pack != pack) {
        text->is_shared = true;
        join_groups(job->packs, text->first_pack, pack);
    }
    return true;
}

static bool note_pack(void *user, uint32_t number, const bpk_summary *song) {
    duplicate_search *job = user;
    pack_facts *pack = &job->packs[number];
    pack->first_chart = (uint32_t)job->held.count;
    pack->chart_count = song->chart_count;
    pack->file_count = song->file_count;
    pack->source_size = song->source_size;
    bool has_memory = true;
    for (uint32_t i = 0; i < song->chart_count && has_memory; i++) {
        has_memory = note_chart(job, number, bpk_summary_chart(song, i));
    }
    return has_memory;
}

static const held_chart *chart_of(const duplicate_search *job, const pack_facts *pack, uint32_t index) {
    return &job->held.items[pack->first_chart + index];
}

static distinct_text *text_of(const duplicate_search *job, const pack_facts *pack, uint32_t index) {
    return &job->texts.items[chart_of(job, pack, index)->text];
}

/* Only shared charts count, or a broken add-on chart would make the fuller pack look the poorer. */
static uint32_t fewest_missing_files(const duplicate_search *job, const pack_facts *pack) {
    uint32_t fewest = UINT32_MAX;
    for (uint32_t i = 0; i < pack->chart_count; i++) {
        uint32_t missing_files = chart_of(job, pack, i)->missing_files;
        if (text_of(job, pack, i)->is_shared && missing_files < fewest) {
            fewest = missing_files;
        }
    }
    return fewest;
}

/* By group, and then the most complete first. */
static int compare_packs(const void *left, const void *right) {
    const pack_facts *a = left, *b = right;
    const uint64_t lower_first[][2] = {
        {a->group, b->group},           {a->missing_files, b->missing_files}, {b->chart_count, a->chart_count},
        {b->file_count, a->file_count}, {b->source_size, a->source_size},     {a->number, b->number}};
    for (size_t i = 0; i < COUNT_OF(lower_first); i++) {
        if (lower_first[i][0] != lower_first[i][1]) {
            return lower_first[i][0] < lower_first[i][1] ? -1 : 1;
        }
    }
    return 0;
}

static void mark_best_pack(const duplicate_search *job, const pack_facts *pack, bool is_best) {
    for (uint32_t i = 0; i < pack->chart_count; i++) {
        text_of(job, pack, i)->is_in_best_pack = is_best;
    }
}

static void tell_group(const duplicate_search *job, const pack_facts *group, uint32_t size, bpk_duplicate_fn found) {
    mark_best_pack(job, &group[0], true);
    for (uint32_t rank = 0; rank < size; rank++) {
        const pack_facts *pack = &group[rank];
        bpk_duplicate duplicate = {.pack = pack_at(&job->search.packs, pack->number),
                                   .rank = rank,
                                   .group_size = size,
                                   .chart_count = pack->chart_count,
                                   .file_count = pack->file_count,
                                   .missing_files = pack->missing_files};
        for (uint32_t i = 0; i < pack->chart_count; i++) {
            duplicate.own_charts += !text_of(job, pack, i)->is_in_best_pack;
        }
        found(job->search.options.user, &duplicate);
    }
    mark_best_pack(job, &group[0], false);
}

static void tell_groups(duplicate_search *job, uint32_t count, bpk_duplicate_fn found) {
    pack_facts *packs = job->packs;
    for (uint32_t i = 0; i < count; i++) {
        packs[i].group = first_of_group(packs, i);
        packs[i].missing_files = fewest_missing_files(job, &packs[i]);
    }
    qsort(packs, count, sizeof *packs, compare_packs);
    for (uint32_t start = 0, end = 0; start < count; start = end) {
        while (end < count && packs[end].group == packs[start].group) {
            end++;
        }
        if (end - start > 1) {
            tell_group(job, &packs[start], end - start, found);
        }
    }
}

static bpk_result group_packs(duplicate_search *job, bpk_duplicate_fn found, bpk_error *error) {
    uint32_t count = (uint32_t)pack_count(&job->search.packs);
    job->packs = bpki_allocate(NULL, count, sizeof *job->packs, error);
    if (!job->packs) {
        return BPK_ERROR_MEMORY;
    }
    for (uint32_t i = 0; i < count; i++) {
        job->packs[i] = (pack_facts){.number = i, .group = i};
    }
    bpk_result result = bpki_search_summaries(&job->search, note_pack, job, error);
    if (result == BPK_OK) {
        tell_groups(job, count, found);
    }
    return result;
}

bpk_result bpk_library_find_duplicates(const char *library, const bpk_query *query, const bpk_packer_options *options,
                                       bpk_duplicate_fn found, bpk_error *error) {
    duplicate_search job = {0};
    bpk_result result = bpki_search_open(&job.search, library, query, options, error);
    if (result == BPK_OK) {
        result = group_packs(&job, found, error);
    }
    free(job.packs);
    bpki_table_free(&job.hashes);
    ARRAY_FREE(job.texts);
    ARRAY_FREE(job.held);
    bpki_search_close(&job.search);
    return result;
}
