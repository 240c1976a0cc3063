#include "field.h"

enum { FIELD_LEFT = 16, FIELD_WIDTH = 480, JUDGE_LINE_Y = 540, GAUGE_Y = 576, NOTE_HEIGHT = 10, MAX_LANE_WIDTH = 48 };

/* By channel, so that one table serves the modes with five and with seven keys to a side. */
static const struct {
    const char *channel, *key;
} BEAT_KEYS[] = {
    {"16", "Left Shift"}, {"11", "Z"}, {"12", "S"}, {"13", "X"},           {"14", "D"}, {"15", "C"},
    {"18", "F"},          {"19", "V"}, {"21", "M"}, {"22", "K"},           {"23", ","}, {"24", "L"},
    {"25", "."},          {"28", ";"}, {"29", "/"}, {"26", "Right Shift"},
};
static const char *const NINE_KEYS[] = {"Z", "S", "X", "D", "C", "F", "V", "G", "B"};

static const char *key_name(const bpk_chart_info *info, uint32_t lane) {
    if (info->mode == BPK_MODE_9K) {
        return NINE_KEYS[lane];
    }
    for (size_t i = 0; info->mode <= BPK_MODE_14K && i < SDL_arraysize(BEAT_KEYS); i++) {
        if (info->lane_channels[lane] == BPK_CHANNEL(BEAT_KEYS[i].channel[0], BEAT_KEYS[i].channel[1])) {
            return BEAT_KEYS[i].key;
        }
    }
    return "";
}

int field_lane_of_key(const bpk_chart_info *info, SDL_Scancode key) {
    for (uint32_t lane = 0; key != SDL_SCANCODE_UNKNOWN && lane < info->lane_count; lane++) {
        if (SDL_GetScancodeFromName(key_name(info, lane)) == key) {
            return (int)lane;
        }
    }
    return -1;
}

typedef struct lane_look {
    int x, width;
    uint32_t color;
} lane_look;

static lane_look look_of(const bpk_chart_info *info, int lane) {
    bool is_double = info->mode == BPK_MODE_10K || info->mode == BPK_MODE_14K || info->mode == BPK_MODE_48K;
    int side_lanes = (int)info->lane_count / (is_double ? 2 : 1);
    int width = SDL_min(FIELD_WIDTH / (int)info->lane_count, MAX_LANE_WIDTH);
    /* A turntable is the last lane of its side, but the left side has it on its left. */
    bool has_turntable = info->scratch_lanes >> (side_lanes - 1) & 1;
    int place = has_turntable && lane < side_lanes ? (lane + 1) % side_lanes : lane;
    uint32_t color = info->scratch_lanes >> lane & 1 ? RED : lane % side_lanes % 2 ? BLUE : WHITE;
    return (lane_look){FIELD_LEFT + place * width, width - 1, color};
}

static int y_of(double beats_ahead, double pixels_per_beat) {
    return (int)SDL_clamp(JUDGE_LINE_Y - beats_ahead * pixels_per_beat, 0, JUDGE_LINE_Y);
}

static void draw_objects(SDL_Renderer *renderer, const bpk_chart *chart, int64_t now_us, double speed, int width) {
    const bpk_chart_info *info = bpk_chart_get_info(chart);
    double beats_shown = info->bpm / 60 / SDL_max(speed * bpk_chart_speed_at(chart, now_us), 0.01);
    double position = bpk_chart_position_at(chart, now_us);
    const bpk_object *objects[2048];
    size_t count = bpk_chart_window(chart, position, position + beats_shown, objects, SDL_arraysize(objects));
    for (size_t i = 0; i < SDL_min(count, SDL_arraysize(objects)); i++) {
        const bpk_object *object = objects[i];
        int y = y_of(object->position - position, JUDGE_LINE_Y / beats_shown);
        int end_y = y_of(object->end_position - position, JUDGE_LINE_Y / beats_shown);
        if (object->end_us < now_us) {
            continue;
        }
        if (object->kind == BPK_OBJECT_BAR) {
            draw_box(renderer, (SDL_Rect){FIELD_LEFT, y, width, 1}, GREY);
            continue;
        }
        lane_look lane = look_of(info, object->lane);
        uint32_t color = object->kind == BPK_OBJECT_MINE ? PINK : lane.color;
        if (end_y < y) {
            draw_box(renderer, (SDL_Rect){lane.x + lane.width / 4, end_y, lane.width / 2, y - end_y}, color);
            draw_box(renderer, (SDL_Rect){lane.x, end_y - NOTE_HEIGHT, lane.width, NOTE_HEIGHT}, color);
        }
        draw_box(renderer, (SDL_Rect){lane.x, y - NOTE_HEIGHT, lane.width, NOTE_HEIGHT}, color);
    }
}

void field_draw(SDL_Renderer *renderer, const judge *score, int64_t now_us, double speed) {
    const bpk_chart_info *info = bpk_chart_get_info(score->chart);
    int width = 0;
    for (uint32_t i = 0; i < info->lane_count; i++) {
        lane_look lane = look_of(info, (int)i);
        const char *key = key_name(info, i);
        bool lit = score->lanes[i].key_down || score->lanes[i].holding;
        draw_box(renderer, (SDL_Rect){lane.x, 0, lane.width, JUDGE_LINE_Y}, lit ? DIM : BLACK);
        draw_text(renderer, lane.x + lane.width / 2 - 5, JUDGE_LINE_Y + 8, TEXT_SMALL, lane.color, "%s",
                  SDL_strlen(key) > 1 ? "^" : key);
        width += lane.width + 1;
    }
    draw_objects(renderer, score->chart, now_us, speed, width);
    draw_box(renderer, (SDL_Rect){FIELD_LEFT, JUDGE_LINE_Y, width, 3}, YELLOW);

    uint32_t gauge_color = score->gauge >= CLEAR_GAUGE ? GREEN : BLUE;
    draw_box(renderer, (SDL_Rect){FIELD_LEFT, GAUGE_Y, width, 14}, DIM);
    draw_box(renderer, (SDL_Rect){FIELD_LEFT, GAUGE_Y, (int)(width * score->gauge / 100), 14}, gauge_color);
    draw_box(renderer, (SDL_Rect){FIELD_LEFT + width * CLEAR_GAUGE / 100, GAUGE_Y, 2, 14}, WHITE);

    static const char *const names[GRADE_COUNT] = {"GREAT", "GOOD", "MISS", "MINE"};
    static const uint32_t colors[GRADE_COUNT] = {YELLOW, BLUE, RED, PINK};
    if (now_us >= 0 && now_us < score->shown_until_us) {
        draw_text(renderer, FIELD_LEFT + width / 2 - 90, 380, TEXT_HUGE, colors[score->last_grade],
                  score->combo ? "%s %u" : "%s", names[score->last_grade], score->combo);
    }
}
