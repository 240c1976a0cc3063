/* The Nth allocation, read or write fails, for every N. */
#include "chunkspec/writer.h"
#include "tests/faults/exercise.h"
#include "tests/faults/fixtures.h"

typedef struct counted_heap {
    failure_plan plan;
    size_t live, largest;
} counted_heap;

static void *allocate(void *user, size_t size) {
    counted_heap *heap = user;
    if (fails_now(&heap->plan)) {
        return NULL;
    }
    heap->live++;
    heap->largest = size > heap->largest ? size : heap->largest;
    return malloc(size);
}

static void release(void *user, void *memory) {
    counted_heap *heap = user;
    require(memory && heap->live > 0);
    heap->live--;
    free(memory);
}

static bpk_allocator allocator_of(counted_heap *heap) {
    return (bpk_allocator){sizeof(bpk_allocator), allocate, release, heap};
}

/* Makes each read or allocation fail in turn: alone, and then together with all that follow it. */
static void sweep_runtime(pack_recipe recipe, bpk_result expected) {
    byte_buffer pack = fixture_pack(recipe);
    counted_heap heap = {0};
    bpk_allocator allocator = allocator_of(&heap);
    pack_trial undamaged = {.bytes = buffer_cursor(&pack)}, trial = undamaged;
    trial.options.allocator = &allocator;
    trial.use_callback = expected == BPK_ERROR_IO || recipe.profile == BPK_PROFILE_COMPACT;
    failure_plan *plan = expected == BPK_ERROR_IO ? &trial.reads : &heap.plan;
    exercise_pack(&undamaged);
    exercise_pack(&trial);
    assert_int_equal(trial_failures(&trial, BPK_OK), 0);
    for (size_t run = 0, total = plan->count; run < 2 * total; run++) {
        *plan = (failure_plan){.first = run / 2 + 1, .lasts = run % 2};
        exercise_pack(&trial);
        size_t failures = trial_failures(&trial, expected);
        const char *wrong = trial_wrong_call(&trial, &undamaged);
        if (wrong || failures == 0 || failures != trial_failures(&trial, BPK_OK) || heap.live > 0) {
            fail_msg("failure %zu: %zu calls report it of %zu that fail, %zu allocations leak, wrong answer from %s",
                     plan->first, failures, trial_failures(&trial, BPK_OK), heap.live, wrong ? wrong : "none");
        }
    }
    bpki_buffer_free(&undamaged.outcomes);
    bpki_buffer_free(&trial.outcomes);
    bpki_buffer_free(&pack);
}

static void sweep_every_recipe(bpk_result expected) {
    for (size_t i = 0; swept_recipe(i); i++) {
        sweep_runtime(*swept_recipe(i), expected);
    }
    sweep_runtime((pack_recipe){WITH_LONG_SOUNDS, BPK_PROFILE_COMPACT, BPK_LAYOUT_NESTED}, expected);
}

static void a_failed_allocation_is_reported_and_leaks_nothing(void **state) {
    (void)state;
    sweep_every_recipe(BPK_ERROR_MEMORY);
}

static void a_failed_read_is_reported_and_leaks_nothing(void **state) {
    (void)state;
    sweep_every_recipe(BPK_ERROR_IO);
}

static void no_allocation_passes_max_allocation(void **state) {
    (void)state;
    byte_buffer pack = fixture_pack((pack_recipe){WITH_EVERY_CODEC, BPK_PROFILE_COMPACT, BPK_LAYOUT_NESTED});
    counted_heap heap = {0};
    bpk_allocator allocator = allocator_of(&heap);
    pack_trial undamaged = {.bytes = buffer_cursor(&pack), .use_callback = true, .options.allocator = &allocator};
    pack_trial trial = undamaged;
    exercise_pack(&undamaged);
    size_t needed = heap.largest;
    for (size_t limit = 1; limit < 2 * needed; limit += limit / 4 + 1) {
        heap.largest = 0;
        trial.options.max_allocation = limit;
        exercise_pack(&trial);
        assert_true(heap.largest <= limit && heap.live == 0);
        assert_int_equal(trial_failures(&trial, BPK_ERROR_MEMORY) > 0, limit < needed);
        assert_null(trial_wrong_call(&trial, &undamaged));
    }
    bpki_buffer_free(&undamaged.outcomes);
    bpki_buffer_free(&trial.outcomes);
    bpki_buffer_free(&pack);
}

static void a_growing_buffer_can_use_all_of_max_allocation(void **state) {
    (void)state;
    memory_heap heap = {.max_allocation = 1000};
    byte_buffer buffer = {.heap = &heap};
    for (size_t i = 0; i <= heap.max_allocation; i++) {
        put_u8(&buffer, 0);
    }
    assert_true(buffer.failed);
    assert_int_equal(buffer.size, 1000);
    bpki_buffer_free(&buffer);
}

typedef struct writer_trial {
    const bpk_reader *song;
    counted_heap heap;
    failure_plan writes;
    byte_buffer output;
} writer_trial;

static bool write_or_fail(void *user, uint64_t offset, const void *data, size_t size) {
    writer_trial *trial = user;
    return !fails_now(&trial->writes) && bpki_write_to_buffer(&trial->output, offset, data, size);
}

/* Carries on after a failure, as a careless caller would. Returns the first, and requires that finishing fails too. */
static bpk_result write_song_and_stage(writer_trial *trial) {
    static const uint8_t zeroes[300] = {0};
    bpk_allocator allocator = allocator_of(&trial->heap);
    bpk_writer_options options = {.struct_size = sizeof options, .allocator = &allocator};
    bpk_writer *writer;
    trial->output.size = 0;
    bpk_result first = bpk_writer_open(write_or_fail, trial, &options, &writer, NULL);
    if (first != BPK_OK) {
        assert_null(writer);
        return first;
    }
    bpk_result results[5];
    results[0] = bpk_writer_copy(writer, trial->song, NULL, NULL);
    results[1] = bpk_writer_begin(writer, BPK_GAME_CONTAINER(1), "more", NULL);
    results[2] = bpk_writer_add(writer, BPK_GAME_LEAF(1), "zeroes", zeroes, sizeof zeroes, BPK_WRITE_DEFLATE, NULL);
    results[3] = bpk_writer_end(writer, NULL);
    results[4] = bpk_writer_finish(writer, NULL);
    bpk_writer_close(writer);
    for (size_t i = 0; i < COUNT_OF(results) && first == BPK_OK; i++) {
        first = results[i];
    }
    assert_int_equal(first == BPK_OK, results[4] == BPK_OK);
    return first;
}

static void sweep_writer(bpk_result expected) {
    byte_buffer pack = fixture_pack((pack_recipe){WITH_EVERY_CODEC, BPK_PROFILE_COMPACT, BPK_LAYOUT_NESTED});
    bpk_reader *song, *written;
    assert_ok(bpk_reader_open_memory(pack.data, pack.size, NULL, &song, &error));
    writer_trial trial = {.song = song};
    failure_plan *plan = expected == BPK_ERROR_IO ? &trial.writes : &trial.heap.plan;
    assert_int_equal(write_song_and_stage(&trial), BPK_OK);
    assert_true(plan->count > 50);
    for (size_t first = plan->count; first > 0; first--) {
        *plan = (failure_plan){.first = first};
        assert_int_equal(write_song_and_stage(&trial), expected);
        assert_int_equal(trial.heap.live, 0);
        assert_int_equal(bpk_reader_open_memory(trial.output.data, trial.output.size, NULL, &written, NULL),
                         BPK_ERROR_NOT_A_PACK);
    }
    bpk_reader_close(song);
    bpki_buffer_free(&trial.output);
    bpki_buffer_free(&pack);
}

static void a_writer_that_runs_out_of_memory_leaves_no_pack(void **state) {
    (void)state;
    sweep_writer(BPK_ERROR_MEMORY);
}

static void a_writer_whose_write_fails_leaves_no_pack(void **state) {
    (void)state;
    sweep_writer(BPK_ERROR_IO);
}

static void a_writer_needs_somewhere_to_write(void **state) {
    (void)state;
    bpk_writer *writer;
    assert_int_equal(bpk_writer_open(NULL, NULL, NULL, &writer, NULL), BPK_ERROR_ARGUMENT);
    assert_null(writer);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_failed_allocation_is_reported_and_leaks_nothing),
        cmocka_unit_test(a_failed_read_is_reported_and_leaks_nothing),
        cmocka_unit_test(no_allocation_passes_max_allocation),
        cmocka_unit_test(a_growing_buffer_can_use_all_of_max_allocation),
        cmocka_unit_test(a_writer_that_runs_out_of_memory_leaves_no_pack),
        cmocka_unit_test(a_writer_whose_write_fails_leaves_no_pack),
        cmocka_unit_test(a_writer_needs_somewhere_to_write),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
