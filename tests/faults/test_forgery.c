/* Packs that are damaged behind checksums that are right. Such a pack may be valid and say something else, so what is
 * required is that every call keeps its promises, and that nothing claims much memory. */
#include "chunkspec/base/deflate.h"
#include "chunkspec/reader.h"
#include "tests/faults/exercise.h"
#include "tests/faults/fixtures.h"
#include "tests/faults/forge.h"

#define MAX_ALLOCATION (4u << 20)
#define CHANGES_PER_BYTE 3u

typedef struct forgery_sweep {
    byte_buffer pack;
    pack_trial undamaged, forged;
    size_t refused, accepted; /* of the forgeries that bpk_reader_verify() passed */
    uint64_t seed;
} forgery_sweep;

static forgery_sweep start_sweep(const pack_recipe *recipe) {
    forgery_sweep sweep = {.pack = fixture_pack(*recipe), .forged.options.max_allocation = MAX_ALLOCATION, .seed = 2};
    sweep.undamaged.bytes = buffer_cursor(&sweep.pack);
    exercise_pack(&sweep.undamaged);
    return sweep;
}

static void try_pack(forgery_sweep *sweep, const byte_buffer *pack) {
    sweep->forged.bytes = buffer_cursor(pack);
    sweep->forged.use_callback = random_below(&sweep->seed, 4) > 0;
    exercise_pack(&sweep->forged);
    assert_int_equal(trial_failures(&sweep->forged, BPK_ERROR_MEMORY), 0);
    assert_int_equal(trial_failures(&sweep->forged, BPK_ERROR_IO), 0);
    if (trial_verified(&sweep->forged)) {
        *(trial_failures(&sweep->forged, BPK_OK) ? &sweep->refused : &sweep->accepted) += 1;
    }
}

static void try_loose(forgery_sweep *sweep, const uint8_t *loose, size_t size) {
    byte_buffer pack = forge_seal(cursor_over(loose, size));
    try_pack(sweep, &pack);
    bpki_buffer_free(&pack);
}

static void end_sweep(forgery_sweep *sweep) {
    bpki_buffer_free(&sweep->pack);
    bpki_buffer_free(&sweep->undamaged.outcomes);
    bpki_buffer_free(&sweep->forged.outcomes);
}

/* Sizes and counts go wrong at their edges, so those come up more often than chance would have it. */
static uint8_t changed_byte(uint8_t byte, uint64_t *seed) {
    const uint8_t choices[] = {0, 0x7F, 0xFF, byte ^ 0x80, byte + 1, byte - 1, (uint8_t)random_below(seed, 256)};
    uint8_t chosen = choices[random_below(seed, COUNT_OF(choices))];
    return chosen == byte ? byte ^ 1 : chosen;
}

static void change_each_byte(forgery_sweep *sweep, byte_buffer *loose, size_t from, size_t to) {
    for (size_t place = from; place < to; place++) {
        uint8_t byte = loose->data[place], tried[CHANGES_PER_BYTE] = {0};
        for (unsigned i = 0; i < CHANGES_PER_BYTE; i++) {
            loose->data[place] = tried[i] = changed_byte(byte, &sweep->seed);
            if (!memchr(tried, tried[i], i)) {
                try_loose(sweep, loose->data, loose->size);
            }
        }
        loose->data[place] = byte;
    }
}

static size_t index_offset_of(const byte_buffer *loose) {
    return (size_t)load_little_endian(loose->data + AT_INDEX_OFFSET, 8);
}

static void a_forged_head_is_refused(void **state) {
    (void)state;
    forgery_sweep sweep = start_sweep(swept_recipe(0));
    for (size_t bit = 0; bit < 8 * AT_HEAD_CRC; bit++) {
        sweep.pack.data[bit / 8] ^= 1u << bit % 8;
        forge_head_checksum(sweep.pack.data);
        try_pack(&sweep, &sweep.pack);
        const char *wrong = trial_wrong_call(&sweep.forged, &sweep.undamaged);
        if (wrong || trial_verified(&sweep.forged)) {
            fail_msg("with bit %zu of the head changed, %s gave a wrong answer", bit, wrong ? wrong : "verify");
        }
        sweep.pack.data[bit / 8] ^= 1u << bit % 8;
    }
    end_sweep(&sweep);
}

static void an_index_that_is_cut_short_is_refused(void **state) {
    (void)state;
    const pack_recipe *recipe;
    for (size_t i = 0; (recipe = swept_recipe(i)); i++) {
        forgery_sweep sweep = start_sweep(recipe);
        byte_buffer loose = forge_loosen(buffer_cursor(&sweep.pack), false);
        for (size_t size = index_offset_of(&loose); size < loose.size; size++) {
            try_loose(&sweep, loose.data, size);
            assert_false(trial_verified(&sweep.forged));
        }
        try_loose(&sweep, loose.data, loose.size);
        assert_int_equal(sweep.accepted, 1);
        assert_null(trial_wrong_call(&sweep.forged, &sweep.undamaged));
        bpki_buffer_free(&loose);
        end_sweep(&sweep);
    }
}

/* A model is tens of thousands of bytes that are nearly all alike, and these codecs have a fuzzer each. */
static uint32_t stride_in(const pack_recipe *recipe, const bpk_chunk *chunk) {
    return recipe->groups == WITH_MODELS ? (uint32_t)chunk->size / 40 + 1 : 1;
}

static void any_byte_of_the_summary_records_media_or_index_may_be_forged(void **state) {
    (void)state;
    const pack_recipe *recipe;
    for (size_t i = 0; (recipe = swept_recipe(i)); i++) {
        forgery_sweep sweep = start_sweep(recipe);
        byte_buffer loose = forge_loosen(buffer_cursor(&sweep.pack), true);
        byte_buffer sealed = forge_seal(buffer_cursor(&loose));
        bpk_reader *reader;
        assert_ok(bpk_reader_open_memory(sealed.data, sealed.size, NULL, &reader, &error));
        for (const bpk_chunk *chunk = bpk_reader_first(reader); chunk; chunk = chunk->next_sibling) {
            for (size_t place = 0; place < chunk->stored_size; place += place < 32 ? 1 : stride_in(recipe, chunk)) {
                change_each_byte(&sweep, &loose, chunk->offset + place, chunk->offset + place + 1);
            }
        }
        change_each_byte(&sweep, &loose, index_offset_of(&loose), loose.size);
        bpk_reader_close(reader);
        bpki_buffer_free(&sealed);
        /* Else the forgeries never got past the checksums. */
        assert_true(sweep.refused > 10 && sweep.accepted > 10);
        bpki_buffer_free(&loose);
        end_sweep(&sweep);
    }
}

static void any_byte_of_a_deflated_block_may_be_forged(void **state) {
    (void)state;
    forgery_sweep sweep = start_sweep(swept_recipe(0));
    byte_buffer loose = forge_loosen(buffer_cursor(&sweep.pack), false);
    bpk_reader *reader;
    assert_ok(bpk_reader_open_memory(sweep.pack.data, sweep.pack.size, NULL, &reader, &error));
    for (uint32_t i = 0; i < reader->index.entry_count; i++) {
        const index_entry *entry = &reader->index.entries[i];
        if (!bpki_blocks_are_plain(entry, 0, entry->block_count)) {
            change_each_byte(&sweep, &loose, entry->data_offset, entry->chunk.offset + entry->chunk.stored_size);
        }
    }
    assert_true(sweep.refused > 100);
    bpk_reader_close(reader);
    bpki_buffer_free(&loose);
    end_sweep(&sweep);
}

/* The pack again, with the first block of one leaf cut to `size` bytes and all else made to agree. */
static byte_buffer cut_leaf(const bpk_reader *reader, uint32_t number, uint32_t size) {
    const index_entry *cut = &reader->index.entries[number];
    size_t start = cut->data_offset + size, end = cut->data_offset + cut->blocks[0].size;
    byte_buffer loose = {0}, entries = {0};
    put_bytes(&loose, reader->input.memory, start);
    put_bytes(&loose, reader->input.memory + end, reader->head.index_offset - end);
    require(loose.data);
    store_little_endian(loose.data + AT_INDEX_OFFSET, loose.size, 8);
    for (const bpk_chunk *chunk = &cut->chunk; chunk; chunk = chunk->parent) {
        bpki_chunk_header(loose.data + chunk->offset, chunk->stored_size - (end - start), chunk->type, chunk->name);
    }
    if (cut->chunk.type == CHUNK_SUMMARY) {
        store_little_endian(loose.data + AT_SUMMARY_SIZE, size, 4);
    }
    data_block *first = (data_block *)cut->blocks, whole = *first;
    first->size = first->stored_size = size;
    uint32_t block_count = 0;
    for (uint32_t i = 0; i < reader->index.entry_count; i++) {
        bpki_index_entry_encode(&entries, &reader->index.entries[i]);
        block_count += reader->index.entries[i].block_count;
    }
    *first = whole;
    bpki_index_encode(&loose, &entries, reader->index.entry_count, block_count);
    bpki_buffer_free(&entries);
    return loose;
}

static void a_block_that_is_cut_short_never_reads_as_something_else(void **state) {
    (void)state;
    const pack_recipe *recipe;
    for (size_t i = 0; (recipe = swept_recipe(i)); i++) {
        /* An instant pack's padding would move. */
        if (recipe->profile != BPK_PROFILE_COMPACT) {
            continue;
        }
        forgery_sweep sweep = start_sweep(recipe);
        byte_buffer loose = forge_loosen(buffer_cursor(&sweep.pack), true), pack = forge_seal(buffer_cursor(&loose));
        bpk_reader *reader;
        assert_ok(bpk_reader_open_memory(pack.data, pack.size, NULL, &reader, &error));
        for (uint32_t number = 0; number < reader->index.entry_count; number++) {
            const index_entry *entry = &reader->index.entries[number];
            uint32_t whole_size =
                entry->block_count && !(entry->chunk.type & BPK_TYPE_GAME) ? entry->blocks[0].size : 0;
            for (uint32_t size = 1; size < whole_size; size += stride_in(recipe, &entry->chunk)) {
                byte_buffer cut = cut_leaf(reader, number, size);
                try_loose(&sweep, cut.data, cut.size);
                bpki_buffer_free(&cut);
                const char *wrong = trial_wrong_call(&sweep.forged, &sweep.undamaged);
                if (wrong) {
                    fail_msg("with chunk %u cut to %u bytes, %s gave a wrong answer", number, size, wrong);
                }
            }
        }
        assert_true(sweep.refused > 100);
        bpk_reader_close(reader);
        bpki_buffer_free(&pack);
        bpki_buffer_free(&loose);
        end_sweep(&sweep);
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_forged_head_is_refused),
        cmocka_unit_test(an_index_that_is_cut_short_is_refused),
        cmocka_unit_test(any_byte_of_the_summary_records_media_or_index_may_be_forged),
        cmocka_unit_test(any_byte_of_a_deflated_block_may_be_forged),
        cmocka_unit_test(a_block_that_is_cut_short_never_reads_as_something_else),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
