/* Reading a chart's records from a pack, and running the builder over them. */
#include "runtime/chart/build.h"
#include "runtime/chart/first_use.h"
#include "runtime/pack/pack.h"

bpk_result bpki_chart_build(const chart_input *input, const memory_heap *heap, bpk_chart **chart, bpk_error *error) {
    static bpk_result (*const stages[])(chart_builder *) = {
        bpki_draw_branches,          bpki_read_headers,   bpki_read_slots,      bpki_read_events,
        bpki_choose_lanes,           bpki_sort_and_merge, bpki_join_runs,       bpki_pair_long_notes,
        bpki_make_room_for_channels, bpki_walk_timeline,  bpki_index_positions,
    };
    *chart = NULL;
    chart_builder builder = {.input = input, .error = error};
    builder.chart = bpki_allocate_zeroed(heap, 1, sizeof *builder.chart, error);
    if (!builder.chart) {
        return BPK_ERROR_MEMORY;
    }
    builder.chart->heap = heap ? *heap : (memory_heap){0};
    bpk_result result = BPK_OK;
    for (size_t i = 0; i < COUNT_OF(stages) && result == BPK_OK; i++) {
        result = stages[i](&builder);
    }
    bpki_release(heap, builder.live);

    for (size_t i = 0; i < TABLE_COUNT; i++) {
        bpki_release(heap, builder.tables[i].numbers);
    }
    if (result != BPK_OK) {
        bpk_chart_close(builder.chart);
        return result;
    }
    *chart = builder.chart;
    return BPK_OK;
}

void bpk_chart_close(bpk_chart *chart) {
    if (!chart) {
        return;
    }
    void *owned[] = {chart->text,       chart->headers,     chart->draws,  chart->sound_slots, chart->image_slots,
                     chart->bars,       chart->timing,      chart->speeds, chart->objects,     chart->layered,
                     chart->by_channel, chart->window_tree, chart};
    for (size_t i = 0; i < COUNT_OF(owned); i++) {
        bpki_release(&chart->heap, owned[i]);
    }
}

/* The parts may be read into `scratch`. */
static bpk_result view_parts(const bpk_pack *pack, const char *name, byte_cursor parts[PART_COUNT],
                             byte_buffer scratch[PART_COUNT], bpk_error *error) {
    bpk_file_id id = bpk_file_find(pack, name);
    if (id != BPK_NO_FILE && pack->supplier) {
        return pack->supplier->chart_parts(pack, id, parts, error);
    }
    if (id == BPK_NO_FILE || pack->files[id].info.kind != BPK_FILE_CHART) {
        return FAIL_NO_SUCH_CHART(error, name);
    }
    bpk_result result = BPK_OK;
    for (uint32_t i = 0; i < PART_COUNT && result == BPK_OK; i++) {
        const index_entry *entry = bpki_reader_find_ours(pack->reader, (uint16_t)(CHUNK_BRANCHES + i), name);
        scratch[i].heap = &pack->heap;
        result = entry
                     ? bpki_blocks_view(pack->reader, entry, 0, entry->block_count, &scratch[i], &parts[i], error)
                     : FAIL_CHUNK(error, pack->files[id].entry, BPK_ERROR_CORRUPT, "the chart lacks one of its chunks");
    }
    return result;
}

static uint64_t add_to_hash(uint64_t hash, const void *data, size_t size) {
    for (size_t i = 0; i < size; i++) {
        hash = (hash ^ ((const uint8_t *)data)[i]) * 0x100000001B3u; /* FNV-1a */
    }
    return hash;
}

static void set_identity(bpk_chart *chart, const bpk_pack *pack) {
    const bpk_chart_info *info = &chart->info;
    uint64_t hash = add_to_hash(0xCBF29CE484222325u, info->name, strlen(info->name) + 1);
    chart->identity.name_and_draws = add_to_hash(hash, info->draws, info->draw_count * sizeof *info->draws);
    chart->identity.file_count = pack->summary->file_count;
    memcpy(chart->identity.fingerprint, pack->summary->fingerprint, sizeof chart->identity.fingerprint);
}

bpk_result bpki_chart_check_pack(const bpk_chart *chart, const bpk_pack *pack, bpk_error *error) {
    const chart_identity *identity = &chart->identity;
    if (identity->file_count != pack->summary->file_count ||
        memcmp(identity->fingerprint, pack->summary->fingerprint, sizeof identity->fingerprint) != 0) {
        return FAIL_IN(error, chart->info.name, BPK_ERROR_ARGUMENT, "the chart and the loader are of different packs");
    }
    return BPK_OK;
}

static bpk_result load_named(const bpk_pack *pack, const char *name, bpk_chart_options options, bpk_chart **chart,
                             bpk_error *error) {
    *chart = NULL;
    chart_input input = {.name = name, .file_count = pack->summary->file_count, .options = options};
    byte_buffer scratch[PART_COUNT] = {0};
    bpk_result result = view_parts(pack, name, input.parts, scratch, error);
    if (result == BPK_OK) {
        const index_entry *entry = pack->files[bpk_file_find(pack, name)].entry;
        result = blame_chunk(bpki_chart_build(&input, &pack->heap, chart, error), entry, error);
    }
    for (uint32_t i = 0; i < PART_COUNT; i++) {
        bpki_buffer_free(&scratch[i]);
    }
    if (result == BPK_OK) {
        set_identity(*chart, pack);
    }
    return result;
}

/* The first of those that play the most. */
static bpk_result load_default(const bpk_pack *pack, bpk_chart_options options, bpk_chart **chart, bpk_error *error) {
    for (uint32_t place = 0; !*chart || bpki_chart_worth(*chart) < HAS_SOUND;) {
        const char *name;
        bpk_result result = bpki_pack_next_chart(pack, &place, &name, error);
        if (result == BPK_OK && !name) {
            return *chart ? BPK_OK : FAIL(error, BPK_ERROR_NOT_FOUND, "the pack holds no song");
        }
        bpk_chart *other = NULL;
        result = result == BPK_OK ? load_named(pack, name, options, &other, error) : result;
        bool replaces = result != BPK_OK || !*chart || bpki_chart_worth(other) > bpki_chart_worth(*chart);
        bpk_chart_close(replaces ? *chart : other);
        *chart = replaces ? other : *chart;
        if (result != BPK_OK) {
            return result;
        }
    }
    return BPK_OK;
}

bpk_result bpki_chart_load_fixed(const bpk_pack *pack, const char *name, const bpk_chart_options *options,
                                 bpk_chart **chart, bpk_error *error) {
    *chart = NULL;
    bpk_chart_options chosen;
    bpk_result result = COPY_OPTIONS(bpk_chart_options, &chosen, options, error);
    if (result != BPK_OK) {
        return result;
    }
    if ((unsigned)chosen.long_mode > BPK_LONG_HCN) {
        return FAIL(error, BPK_ERROR_ARGUMENT, "long_mode is %u, which is no bpk_long_mode",
                    (unsigned)chosen.long_mode);
    }
    return name ? load_named(pack, name, chosen, chart, error) : load_default(pack, chosen, chart, error);
}

bpk_result bpk_chart_load(const bpk_pack *pack, const char *name, const bpk_chart_options *options, bpk_chart **chart,
                          bpk_error *error) {
    *chart = NULL;
    bpk_chart_options chosen;
    bpk_result result = COPY_OPTIONS(bpk_chart_options, &chosen, options, error);
    if (result != BPK_OK) {
        return result;
    }
    uint64_t fresh_seed = bpki_os_fresh_seed();
    chosen.struct_size = sizeof chosen;
    chosen.seed = chosen.seed ? chosen.seed : &fresh_seed;
    return bpki_chart_load_fixed(pack, name, &chosen, chart, error);
}
