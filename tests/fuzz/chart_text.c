#include "packer/encode/encode.h"
#include "tests/faults/exercise_chart.h"
#include "tests/fuzz/target.h"

static void check_finding(void *user, const bpk_finding *finding) {
    (void)user;
    require(strlen(finding->source) > 0 && strlen(finding->message) > 0);
}

uint32_t fixture_count(void) {
    uint32_t count = 0;
    while (fixture_at(count)) {
        count++;
    }
    return count;
}

bool compile_chart_text(const char *name, byte_cursor text, compiled_chart *compiled) {
    bpk_packer_options options = {.struct_size = sizeof options, .hear = check_finding};
    song_source source = empty_source("song", &options);
    for (uint32_t i = 0; fixture_at(i); i++) {
        source_file file = {
            .name = (char *)fixture_at(i)->name, .encoding = "", .read = bpki_read_entry, .packed = BPK_NO_FILE};
        ARRAY_ADD(source.files, file);
    }
    song_reporter reporter = {.listener = listener_of(&options), .source = source.label};
    file_resolver resolver;
    assert_ok(bpki_resolver_open(&resolver, &source, &reporter, &error));
    source_file file = {.name = (char *)name, .encoding = "", .read = bpki_read_entry, .packed = BPK_NO_FILE};
    bpk_chart *chart;
    bpk_error refusal;
    bpk_result result = bpki_compile_chart(&resolver, &file, text, compiled, &chart, &refusal);
    if (result == BPK_OK) {
        uint64_t digest = 0;
        exercise_chart(chart, source_count(&source), &digest);
        assert_ok(exercise_cursor(chart, &digest, &error));
    } else if (result != BPK_ERROR_SOURCE && result != BPK_ERROR_LIMIT) {
        fail_msg("the chart fails the whole song: %s", refusal.message);
    }
    bpk_chart_close(chart);
    bpki_resolver_close(&resolver);
    ARRAY_FREE(source.files);
    return result == BPK_OK;
}
