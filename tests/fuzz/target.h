/* What each fuzz target defines, and what several of them share. */
#ifndef FUZZ_TARGET_H
#define FUZZ_TARGET_H

#include "packer/song/charts/compile.h"
#include "tests/faults/fixtures.h"

/* Runs one input, and fails as a test does if that breaks a promise. Returns whether the parser accepted it. */
bool fuzz_one(byte_cursor input);

/* Takes a valid input, and frees it. */
typedef void (*seed_taker)(byte_buffer seed);

void fuzz_seeds(seed_taker take);

/* ---- For the targets. */

/* Gives every fixture whose name has this extension. */
void seed_with_fixtures(const char *extension, seed_taker take);

/* Compiles and plays a chart of a song that has the fixtures for its files. The caller frees `compiled`. */
bool compile_chart_text(const char *name, byte_cursor text, compiled_chart *compiled);
uint32_t fixture_count(void);

/* Stores a sound or an image in both profiles, and requires that it restores byte for byte and decodes alike from
 * both. `expected` is as for bpki_store_file(). Returns whether it was taken for media. */
bool store_media_file(byte_cursor bytes, unsigned expected);

/* Opens a song that is not packed, plays its default chart, and requires that what the loader has is what each file
 * decodes to. Returns whether a sound was loaded. */
bool play_song(const char *path);

/* The seed of both such targets: a small song, as a text and a blob for each file. */
byte_buffer list_seed_song(void);

#endif
