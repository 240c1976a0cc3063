#include "play.h"

#include "animation.h"
#include "audio.h"
#include "field.h"
#include "judge.h"

#include <stdio.h>
#include <time.h>

enum { READY_TO_START_US = 5000000, LEAD_IN_US = 1500000 };

typedef struct game {
    SDL_Renderer *renderer;
    bpk_pack *pack;
    bpk_chart *chart;
    bpk_loader *loader;
    bpk_mixer *mixer;
    bpk_cursor *cursor;
    judge score;
    double speed;
    bool autoplay;
} game;

static bool open_chart(game *state, const char *path, const char *chart_name, bpk_error *error) {
    uint64_t seed = (uint64_t)time(NULL);
    bpk_chart_options drawing = {.struct_size = sizeof drawing, .seed = &seed};
    bpk_loader_options loading = {.struct_size = sizeof loading, .flags = BPK_LOADER_TRANSPARENT_LAYERS};
    bpk_mixer_options mixing = {.struct_size = sizeof mixing,
                                .gain = 0.5,
                                .sample_rate = SAMPLE_RATE,
                                .flags = state->autoplay ? BPK_MIXER_AUTOPLAY : 0};
    return bpk_pack_open_file(path, NULL, &state->pack, error) == BPK_OK &&
           bpk_chart_load(state->pack, chart_name, &drawing, &state->chart, error) == BPK_OK &&
           bpk_loader_start(state->pack, state->chart, &loading, &state->loader, error) == BPK_OK &&
           bpk_mixer_open(state->chart, state->loader, &mixing, &state->mixer, error) == BPK_OK &&
           bpk_cursor_open(state->chart, NULL, &state->cursor, error) == BPK_OK;
}

static void close_chart(game *state) {
    bpk_cursor_close(state->cursor);
    bpk_mixer_close(state->mixer);
    bpk_loader_close(state->loader);
    bpk_chart_close(state->chart);
    bpk_pack_close(state->pack);
}

static bool wants_to_leave(SDL_Event *event) {
    if (event->type == SDL_QUIT) {
        SDL_PushEvent(event); /* so that the song list quits too */
        return true;
    }
    return event->type == SDL_KEYDOWN && event->key.keysym.sym == SDLK_ESCAPE;
}

static void draw_loading_bar(const game *state, SDL_Rect bar) {
    draw_box(state->renderer, bar, DIM);
    bar.w = (int)(bar.w * bpk_loader_progress(state->loader));
    draw_box(state->renderer, bar, BLUE);
}

/* Waits for the first seconds only; the rest loads during play. Returns false if the player leaves. */
static bool show_loading(const game *state) {
    const bpk_chart_info *info = bpk_chart_get_info(state->chart);
    SDL_Texture *stage = texture_from_pack(state->renderer, state->pack, info->stage_image);
    bool left = false;
    do {
        draw_picture(state->renderer, stage, (SDL_Rect){192, 24, 640, 480});
        draw_text(state->renderer, 192, 520, 2, WHITE, "Loading %s", info->title);
        draw_loading_bar(state, (SDL_Rect){192, 552, 640, 16});
        draw_present(state->renderer);
        for (SDL_Event event; !left && SDL_PollEvent(&event);) {
            left = wants_to_leave(&event);
        }
    } while (!left && bpk_loader_ready_us(state->loader) < READY_TO_START_US);
    texture_close(&stage);
    return !left;
}

static void press_lane(game *state, uint32_t lane, int64_t now_us) {
    const bpk_object *note = judge_press(&state->score, lane, now_us);
    for (note = note ? note : bpk_chart_lane_sound(state->chart, lane, now_us); note; note = note->layered) {
        bpk_mixer_trigger(state->mixer, note->id);
    }
}

static void release_lane(game *state, uint32_t lane, int64_t now_us) {
    const bpk_object *held = state->score.lanes[lane].holding;
    if (held && held->end_id) {
        bpk_mixer_trigger(state->mixer, held->end_id);
    }
    judge_release(&state->score, lane, now_us);
}

static void handle_key(game *state, const SDL_KeyboardEvent *key, int64_t now_us) {
    bool down = key->state == SDL_PRESSED;
    int lane = field_lane_of_key(bpk_chart_get_info(state->chart), key->keysym.scancode);
    if (down && (key->keysym.sym == SDLK_UP || key->keysym.sym == SDLK_DOWN)) {
        state->speed = SDL_clamp(state->speed + (key->keysym.sym == SDLK_UP ? 0.25 : -0.25), 0.25, 4);
    } else if (lane >= 0 && !key->repeat && !state->autoplay) {
        state->score.lanes[lane].key_down = down;
        (down ? press_lane : release_lane)(state, (uint32_t)lane, now_us);
    }
}

static void handle_due_objects(game *state, int64_t now_us) {
    for (const bpk_object *object; (object = bpk_cursor_next(state->cursor, now_us));) {
        if (object->kind == BPK_OBJECT_MINE) {
            judge_mine(&state->score, object);
        } else if (state->autoplay && (object->kind == BPK_OBJECT_NOTE || object->kind == BPK_OBJECT_LONG)) {
            judge_press(&state->score, (uint32_t)object->lane, object->time_us); /* the mixer sounds it */
        }
    }
    judge_advance(&state->score, now_us);
}

static void format_score(char *text, size_t size, const judge *score) {
    const uint32_t *counts = score->counts;
    snprintf(text, size, "%u great, %u good, %u missed, %u mines", counts[GREAT], counts[GOOD], counts[MISS],
             counts[MINE]);
}

static void draw_frame(const game *state, animation *movie, int64_t now_us) {
    const judge *score = &state->score;
    bool missed = score->last_grade >= MISS && now_us < score->shown_until_us;
    char score_text[96];
    format_score(score_text, sizeof score_text, score);
    field_draw(state->renderer, score, now_us, state->speed);
    animation_draw(movie, state->renderer, (SDL_Rect){528, 16, 480, 480}, now_us, missed);
    if (bpk_loader_ready_us(state->loader) != BPK_TIME_ALL) {
        draw_loading_bar(state, (SDL_Rect){528, 498, 480, 4});
    }
    draw_text(state->renderer, 528, 512, 2, WHITE, "%s", bpk_chart_get_info(state->chart)->title);
    draw_text(state->renderer, 528, 540, 2, GREY, "%g BPM    speed %g    %s", bpk_chart_bpm_at(state->chart, now_us),
              state->speed, state->autoplay ? "autoplay" : "");
    draw_text(state->renderer, 528, 568, 2, GREY, "%s", score_text);
    draw_present(state->renderer);
}

/* Returns false if there is no audio device. */
static bool run(game *state) {
    audio output;
    bpk_mixer_seek(state->mixer, -LEAD_IN_US);
    if (!audio_start(&output, state->mixer)) {
        return false;
    }
    animation movie = {.pack = state->pack, .chart = state->chart, .loader = state->loader};
    state->score = (judge){.chart = state->chart};
    for (bool over = false; !over;) {
        over = bpk_mixer_ended(state->mixer);
        int64_t now_us = audio_now_us(&output);
        for (SDL_Event event; !over && SDL_PollEvent(&event);) {
            over = wants_to_leave(&event);
            if (event.type == SDL_KEYDOWN || event.type == SDL_KEYUP) {
                handle_key(state, &event.key, now_us);
            }
        }
        handle_due_objects(state, now_us);
        draw_frame(state, &movie, now_us);
    }
    audio_stop(&output);
    animation_close(&movie);

    char score_text[96];
    format_score(score_text, sizeof score_text, &state->score);
    printf("%s: %s\n", bpk_chart_get_info(state->chart)->name, score_text);
    return true;
}

bool play_chart(SDL_Renderer *renderer, const char *path, const char *chart_name, bool autoplay) {
    game state = {.renderer = renderer, .speed = 1, .autoplay = autoplay};
    bpk_error error;
    bool played = false;
    if (!open_chart(&state, path, chart_name, &error)) {
        fprintf(stderr, "%s: error: %s\n", path, error.message);
    } else if (show_loading(&state) && !run(&state)) {
        fprintf(stderr, "error: cannot play audio: %s\n", SDL_GetError());
    } else {
        played = true;
        /* Once loading is over, waiting takes no time, and tells of a file that could not be decoded. */
        if (bpk_loader_ready_us(state.loader) == BPK_TIME_ALL &&
            bpk_loader_wait(state.loader, BPK_TIME_ALL, &error) != BPK_OK) {
            fprintf(stderr, "%s: warning: %s: %s\n", path, error.name, error.message);
        }
    }
    close_chart(&state);
    return played;
}
