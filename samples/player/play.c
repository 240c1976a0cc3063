#include "play.h"

#include "animation.h"
#include "field.h"
#include "judge.h"
#include "terminal.h"

enum { READY_TO_START_US = 5000000, LEAD_IN_US = 1500000, IMAGE_WINDOW_US = 1000000 };

typedef struct game {
    SDL_Renderer *renderer;
    audio *output;
    const char *chart_name;
    bpk_pack *pack;
    bpk_chart *chart;
    bpk_loader *loader;
    bpk_cursor *cursor;
    judge score;
    double speed, rate;
    bool autoplay, paused, wants_retry;
} game;

static void close_chart(game *state) {
    audio_stop(state->output);
    bpk_cursor_close(state->cursor);
    bpk_chart_close(state->chart);
    state->cursor = NULL;
    state->chart = NULL;
}

/* Each try has new draws. The loader stays from one to the next, so a retry decodes no sound again. */
static bool open_chart(game *state, bpk_error *error) {
    bpk_loader_options loading = {.struct_size = sizeof loading, .image_window_us = IMAGE_WINDOW_US};
    if (bpk_chart_load(state->pack, state->chart_name, NULL, &state->chart, error) != BPK_OK ||
        bpk_cursor_open(state->chart, NULL, &state->cursor, error) != BPK_OK) {
        return false;
    }
    if (state->loader) {
        return bpk_loader_restart(state->loader, state->chart, &loading, error) == BPK_OK;
    }
    return bpk_loader_start(state->pack, state->chart, &loading, &state->loader, error) == BPK_OK;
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
        draw_text(state->renderer, 192, 514, TEXT_LARGE, WHITE, "Loading %s", info->title);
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
    const bpk_object *hit = judge_press(&state->score, lane, now_us);
    bpk_mixer_trigger_note(state->output->mixer, hit ? hit : bpk_chart_pressed_note(state->chart, lane, now_us), NULL);
}

static void release_lane(game *state, uint32_t lane, int64_t now_us) {
    const bpk_object *held = state->score.lanes[lane].holding;
    if (held && held->end_id) {
        bpk_mixer_trigger(state->output->mixer, held->end_id);
    }
    judge_release(&state->score, lane, now_us);
}

static void handle_command(game *state, SDL_Keycode key) {
    if (key == SDLK_UP || key == SDLK_DOWN) {
        state->speed = SDL_clamp(state->speed + (key == SDLK_UP ? 0.25 : -0.25), 0.25, 4);
    } else if (key == SDLK_LEFT || key == SDLK_RIGHT) {
        state->rate = SDL_clamp(state->rate + (key == SDLK_RIGHT ? 0.125 : -0.125), 0.5, 2);
        bpk_mixer_set_rate(state->output->mixer, state->rate);
    } else if (key == SDLK_SPACE) {
        state->paused = !state->paused;
        bpk_mixer_set_paused(state->output->mixer, state->paused);
    } else if (key == SDLK_BACKSPACE) {
        state->wants_retry = true;
    }
}

static void handle_key(game *state, const SDL_KeyboardEvent *key) {
    bool down = key->state == SDL_PRESSED;
    int lane = field_lane_of_key(bpk_chart_get_info(state->chart), key->keysym.scancode);
    if (lane < 0 && down) {
        handle_command(state, key->keysym.sym);
    } else if (lane >= 0 && !key->repeat && !state->autoplay && !state->paused) {
        state->score.lanes[lane].key_down = down;
        (down ? press_lane : release_lane)(state, (uint32_t)lane, audio_time_of_event(state->output, key->timestamp));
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
    if (bpk_loader_progress(state->loader) < 1) {
        draw_loading_bar(state, (SDL_Rect){528, 498, 480, 4});
    }
    draw_text(state->renderer, 528, 504, TEXT_LARGE, WHITE, "%s", bpk_chart_get_info(state->chart)->title);
    draw_text(state->renderer, 528, 544, TEXT_SMALL, GREY, "%g BPM    speed %g    rate %g    %s",
              bpk_chart_bpm_at(state->chart, now_us), state->speed, state->rate, state->autoplay ? "autoplay" : "");
    draw_text(state->renderer, 528, 570, TEXT_SMALL, GREY, "%s", score_text);
    if (state->paused) {
        draw_text(state->renderer, 48, 200, TEXT_HUGE, YELLOW, "Paused");
        draw_text(state->renderer, 48, 250, TEXT_SMALL, WHITE, "Space goes on");
    }
    draw_present(state->renderer);
}

static void run(game *state) {
    animation movie = {.chart = state->chart, .loader = state->loader};
    state->score = (judge){.chart = state->chart, .gauge = FIRST_GAUGE};
    bpk_mixer_set_rate(state->output->mixer, state->rate);
    for (bool over = false; !over && !state->wants_retry;) {
        over = bpk_mixer_ended(state->output->mixer);
        for (SDL_Event event; !over && SDL_PollEvent(&event);) {
            over = wants_to_leave(&event);
            if (event.type == SDL_KEYDOWN || event.type == SDL_KEYUP) {
                handle_key(state, &event.key);
            }
        }
        int64_t now_us = audio_now_us(state->output);
        handle_due_objects(state, now_us);
        bpk_loader_set_time(state->loader, now_us, NULL);
        draw_frame(state, &movie, now_us);
    }
    animation_close(&movie);

    char score_text[96];
    format_score(score_text, sizeof score_text, &state->score);
    print_line(stdout, "%s: %s; gauge %.0f%%", state->chart_name, score_text, state->score.gauge);
}

static bool play_once(game *state, bpk_error *error) {
    state->paused = state->wants_retry = false;
    bool opened = open_chart(state, error);
    if (opened && show_loading(state)) {
        opened = audio_start(state->output, state->chart, state->loader, state->autoplay, -LEAD_IN_US, error);
        if (opened) {
            run(state);
        }
    }
    close_chart(state);
    return opened;
}

/* Only a song that is not packed has these. The loader's threads call it too. */
static void print_finding(void *user, const bpk_finding *finding) {
    (void)user;
    print_line(stderr, "%s/%s: warning: %s", finding->source, finding->file, finding->message);
}

bool play_chart(SDL_Renderer *renderer, audio *output, const char *path, const char *chart_name, bool autoplay) {
    game state = {
        .renderer = renderer, .output = output, .chart_name = chart_name, .speed = 1, .rate = 1, .autoplay = autoplay};
    bpk_song_options options = {.struct_size = sizeof options, .hear = print_finding};
    bpk_error error;
    bool played = bpk_song_open(path, &options, &state.pack, &error) == BPK_OK && play_once(&state, &error);
    while (played && state.wants_retry) {
        played = play_once(&state, &error);
    }
    if (!played) {
        print_line(stderr, "%s: error: %s", path, error.message);
    } else if (bpk_loader_wait(state.loader, -1, &error) != BPK_OK) {
        print_line(stderr, "%s: warning: %s: %s", path, error.name, error.message);
    }
    bpk_loader_close(state.loader);
    bpk_pack_close(state.pack);
    return played;
}
