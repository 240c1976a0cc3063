/* bmson text, through the compiler and the builder. */
#include "tests/fuzz/target.h"

bool fuzz_one(byte_cursor input) {
    compiled_chart compiled = {0};
    bool accepted = compile_chart_text("chart.bmson", input, &compiled);
    bpki_compiled_chart_free(&compiled);
    return accepted;
}

void fuzz_seeds(seed_taker take) {
    seed_with_fixtures(".bmson", take);
}
