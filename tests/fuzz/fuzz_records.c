/* A chart's records, through the builder and the playback calls. An input is one byte that seeds the draws, and then
 * the parts. A mark ends each, since a length would go wrong whenever a mutation resized the part. */
#include "tests/faults/exercise_chart.h"
#include "tests/fuzz/target.h"

static const char part_end[4] = "|END";

/* In memory of its own, where the sanitizers see its end. */
static byte_buffer take_record(byte_cursor *in) {
    const uint8_t *end = in->left ? memmem(in->at, in->left, part_end, sizeof part_end) : NULL;
    size_t size = end ? (size_t)(end - in->at) : in->left;
    byte_buffer part = {.data = bpki_allocate(NULL, size, 1, NULL), .capacity = size};
    put_bytes(&part, in->at, size);
    take_bytes(in, size + sizeof part_end);
    return part;
}

bool fuzz_one(byte_cursor input) {
    uint64_t seed = take_u8(&input), digest = 0;
    chart_input records = {.name = "chart", .file_count = fixture_count(), .options.seed = seed ? &seed : NULL};
    byte_buffer parts[PART_COUNT];
    for (size_t i = 0; i < PART_COUNT; i++) {
        parts[i] = take_record(&input);
        records.parts[i] = buffer_cursor(&parts[i]);
    }
    bpk_chart *chart;
    bpk_result result = bpki_chart_build(&records, NULL, &chart, NULL);
    require(result == BPK_OK || result == BPK_ERROR_CORRUPT || result == BPK_ERROR_LIMIT ||
            result == BPK_ERROR_VERSION);
    for (size_t i = 0; i < PART_COUNT; i++) {
        bpki_buffer_free(&parts[i]);
    }
    if (result == BPK_OK) {
        exercise_chart(chart, records.file_count, &digest);
        assert_ok(exercise_cursor(chart, &digest, &error));
    }
    bpk_chart_close(chart);
    return result == BPK_OK;
}

void fuzz_seeds(seed_taker take) {
    static const char *const names[] = {"a.bms", "b.bms", "c.bmson"};
    for (size_t i = 0; i < COUNT_OF(names); i++) {
        byte_buffer text = fixture_file(names[i]), seed = {0};
        compiled_chart compiled = {0};
        require(compile_chart_text(names[i], buffer_cursor(&text), &compiled));
        put_u8(&seed, 0);
        for (size_t part = 0; part < PART_COUNT; part++) {
            put_buffer(&seed, &compiled.parts[part]);
            put_bytes(&seed, part_end, sizeof part_end);
        }
        take(seed);
        bpki_compiled_chart_free(&compiled);
        bpki_buffer_free(&text);
    }
}
