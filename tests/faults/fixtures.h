/* Tiny files of every kind that the packer tells apart, and packs of them. The bytes are the same on every run. Each
 * byte_buffer that is returned is the caller's to free. */
#ifndef FAULTS_FIXTURES_H
#define FAULTS_FIXTURES_H

#include "tests/support/support.h"

enum fixture_group {
    WITH_CHARTS = 1, /* a BMS chart with branches, a bmson chart, and a game's chunks */
    WITH_SOUNDS = 2, /* PCM and FLAC */
    WITH_VORBIS = 4,
    WITH_IMAGES = 8,
    WITH_LONG_SOUNDS = 16, /* of several blocks each */
    WITH_MODELS = 32,      /* and lanes; only in the linear layout, and with no other group */
    WITH_EVERY_CODEC = WITH_CHARTS | WITH_SOUNDS | WITH_VORBIS | WITH_IMAGES
};

typedef struct fixture {
    const char *name;
    byte_buffer (*make)(int variant);
    int variant;
    unsigned group; /* 0 for what every song has */
} fixture;

/* In the byte order of their names. NULL past the last. */
const fixture *fixture_at(size_t index);
byte_buffer fixture_file(const char *name);

typedef struct pack_recipe {
    unsigned groups;
    bpk_profile profile;
    bpk_layout layout;
} pack_recipe;

byte_buffer fixture_pack(pack_recipe recipe);

/* Between them, these have every codec, and each profile in each layout. They are several small packs and not one,
 * since a sweep takes time as the square of a pack's size. NULL past the last. */
const pack_recipe *swept_recipe(size_t index);

#endif
