/* Packing a chart's text and loading it back. Unless a test says otherwise, the tempo is 120, so a measure lasts 2 s.
 */
#ifndef TEST_CHARTS_H
#define TEST_CHARTS_H

#include "tests/support/support.h"

/* Each returns a chart that lives until the next call. The song also has a.wav, b.wav and i.bmp. */
const bpk_chart *load_named(const char *name, const char *text, const bpk_chart_options *options);
const bpk_chart *load_bms(const char *text);

/* Of the latest of those. */
const char *last_warnings(void);
const char *last_file_name(bpk_file_id file);

/* The warning that a chart earns for being unreadable. */
const char *refusal_of(const char *name, const char *text);

/* The notes, mines and background sounds, as "channel:id@ms" in chart order. A long note adds "-ms", and "/id" for a
 * release sound; a layered sound adds "+id". The id is decimal, and a mine's is its damage. */
const char *notes_of(const bpk_chart *chart);

#define assert_notes(text, expected) assert_string_equal(notes_of(load_bms(text)), expected)
#define assert_warned(part) assert_non_null(strstr(last_warnings(), part))
#define assert_quiet() assert_string_equal(last_warnings(), "")

/* A cmocka group tear-down. */
int forget_chart(void **state);

#endif
