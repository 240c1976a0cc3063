/* bulletml_demo: plays a pattern from a pack, and draws its bullets with their trails. */
#include "format/failure.h"
#include "tools/bytes.h"
#include "tools/field.h"

#include <math.h>
#include <stb_image_write.h>
#include <stdio.h>
#include <stdlib.h>

enum { CHANNELS = 3, TRAIL_TURNS = 24, DEFAULT_TURNS = 240, MAX_TURNS = 100000 };

static const uint8_t BACKGROUND[CHANNELS] = {14, 16, 32};
static const uint8_t GENERATION_COLOURS[][CHANNELS] = {
    {255, 255, 255}, {255, 110, 170}, {110, 210, 255}, {255, 215, 110}};

static void draw_bullet(uint8_t *pixels, const field_bullet *bullet, double radius, double opacity) {
    const uint8_t *colour =
        GENERATION_COLOURS[bullet->generation % (sizeof GENERATION_COLOURS / sizeof *GENERATION_COLOURS)];
    int reach = (int)radius + 2;
    for (int y = (int)bullet->y - reach; y <= (int)bullet->y + reach; y++) {
        for (int x = (int)bullet->x - reach; x <= (int)bullet->x + reach; x++) {
            double coverage = fmin(1, radius + 0.5 - hypot(x - bullet->x, y - bullet->y));
            if (coverage <= 0 || x < 0 || y < 0 || x >= FIELD_SIZE || y >= FIELD_SIZE) {
                continue;
            }
            uint8_t *pixel = &pixels[(y * FIELD_SIZE + x) * CHANNELS];
            for (size_t channel = 0; channel < CHANNELS; channel++) {
                pixel[channel] = (uint8_t)(pixel[channel] + (colour[channel] - pixel[channel]) * coverage * opacity);
            }
        }
    }
}

static bpk_result play(field *world, int turns, uint8_t *pixels, bpk_error *error) {
    for (size_t i = 0; i < (size_t)FIELD_SIZE * FIELD_SIZE * CHANNELS; i++) {
        pixels[i] = BACKGROUND[i % CHANNELS];
    }
    for (int turns_left = turns - 1; turns_left >= 0; turns_left--) {
        bpk_result result = field_play_turn(world, error);
        if (result != BPK_OK) {
            return result;
        }
        double freshness = 1 - (double)turns_left / TRAIL_TURNS;
        for (size_t i = 0; freshness > 0 && i < world->bullet_count; i++) {
            draw_bullet(pixels, &world->bullets[i], turns_left ? 1 : 2.5, turns_left ? freshness * 0.4 : 1);
        }
    }
    return BPK_OK;
}

static bpk_result draw_pattern(bml_library *library, const char *name, int turns, const char *path, bpk_error *error) {
    bml_runner *enemy = NULL;
    bpk_result result = bml_runner_start(library, name, &FIELD_HOST, &enemy, error);
    if (result != BPK_OK) {
        return result;
    }
    field *world = field_open(enemy, 0.5, 1);
    if (!world) {
        bml_runner_close(enemy);
    }
    uint8_t *pixels = malloc((size_t)FIELD_SIZE * FIELD_SIZE * CHANNELS);
    result = world && pixels ? play(world, turns, pixels, error) : BML_OUT_OF_MEMORY(error, name);
    if (result == BPK_OK && !stbi_write_png(path, FIELD_SIZE, FIELD_SIZE, CHANNELS, pixels, 0)) {
        result = BML_FAIL(error, BPK_ERROR_IO, path, 0, "cannot write the picture");
    }
    if (result == BPK_OK) {
        printf("%s: %zu bullets after %d turns\n", path, world->bullet_count, turns);
    }
    free(pixels);
    field_close(world);
    return result;
}

int main(int argc, char **argv) {
    char *rest = "";
    long turns = argc == 5 ? strtol(argv[4], &rest, 10) : DEFAULT_TURNS;
    if (argc < 4 || argc > 5 || *rest || turns < 1 || turns > MAX_TURNS) {
        fprintf(stderr, "usage: bulletml_demo PACK.ck PATTERN OUT.png [TURNS]\n  TURNS  1 to %d; default: %d\n",
                MAX_TURNS, DEFAULT_TURNS);
        return 2;
    }
    bpk_error error;
    bml_bytes pack = {0};
    bpk_reader *reader = NULL;
    bml_library *library = NULL;
    bpk_result result = bml_bytes_load(&pack, argv[1], &error);
    if (result == BPK_OK) {
        bpk_error cause;
        result = bpk_reader_open_memory(pack.data, pack.size, NULL, &reader, &cause);
        result = result == BPK_OK ? bml_library_open(reader, &library, &error)
                                  : BML_FAIL(&error, result, argv[1], 0, "%s", cause.message);
    }
    if (result == BPK_OK) {
        result = draw_pattern(library, argv[2], (int)turns, argv[3], &error);
    }
    if (result != BPK_OK) {
        fprintf(stderr, "%s\n", error.message);
    }
    bml_library_close(library);
    bpk_reader_close(reader);
    free(pack.data);
    return result == BPK_OK ? 0 : 1;
}
