/* Going between time, count and position. */
#include <bmspack/playback.h>

#include "runtime/chart/search.h"

static bool timing_has_begun(const void *points, uint32_t index, const void *time_us) {
    return ((const timing_point *)points)[index].shown.time_us <= *(const int64_t *)time_us;
}

static bool timing_lies_before(const void *points, uint32_t index, const void *count) {
    return ((const timing_point *)points)[index].shown.count < *(const double *)count;
}

static bool bar_has_begun(const void *bars, uint32_t index, const void *time_us) {
    return ((const bpk_bar *)bars)[index].time_us <= *(const int64_t *)time_us;
}

static bool speed_is_reached(const void *points, uint32_t index, const void *count) {
    return ((const speed_point *)points)[index].count <= *(const double *)count;
}

static const timing_point *timing_at(const bpk_chart *chart, int64_t time_us) {
    uint32_t begun = count_reached(chart->timing, chart->info.timing_count, &time_us, timing_has_begun);
    return &chart->timing[begun ? begun - 1 : 0];
}

static double counts_since(const timing_point *point, int64_t time_us) {
    double moving_us = (double)time_us - point->time_us - (time_us < 0 ? 0 : point->stop_us);
    return time_us < 0 || moving_us > 0 ? moving_us / microseconds_per_count(point->shown.bpm) : 0;
}

double bpk_chart_count_at(const bpk_chart *chart, int64_t time_us) {
    const timing_point *point = timing_at(chart, time_us);
    return point->shown.count + counts_since(point, time_us);
}

double bpk_chart_position_at(const bpk_chart *chart, int64_t time_us) {
    const timing_point *point = timing_at(chart, time_us);
    return point->shown.position + counts_since(point, time_us) / COUNTS_PER_BEAT * point->shown.scroll;
}

double bpk_chart_bpm_at(const bpk_chart *chart, int64_t time_us) {
    return timing_at(chart, time_us)->shown.bpm;
}

double bpk_chart_speed_at(const bpk_chart *chart, int64_t time_us) {
    if (chart->speed_count == 0) {
        return 1;
    }
    double count = bpk_chart_count_at(chart, time_us);
    uint32_t reached = count_reached(chart->speeds, chart->speed_count, &count, speed_is_reached);
    if (reached == 0 || reached == chart->speed_count) {
        return chart->speeds[reached ? reached - 1 : 0].factor;
    }
    const speed_point *from = &chart->speeds[reached - 1], *to = from + 1;
    return from->factor + (to->factor - from->factor) * (count - from->count) / (to->count - from->count);
}

uint32_t bpk_chart_bar_at(const bpk_chart *chart, int64_t time_us) {
    uint32_t begun = count_reached(chart->bars, chart->info.bar_count, &time_us, bar_has_begun);
    return begun ? begun - 1 : 0;
}

int64_t bpk_chart_time_at(const bpk_chart *chart, double count) {
    uint32_t passed = count_reached(chart->timing, chart->info.timing_count, &count, timing_lies_before);
    const timing_point *next = passed < chart->info.timing_count ? &chart->timing[passed] : NULL;
    if (passed == 0) {
        return round_time(count * microseconds_per_count(chart->timing[0].shown.bpm));
    }
    const timing_point *point = &chart->timing[passed - 1];
    int64_t time_us = round_time(point->time_us + point->stop_us +
                                 (count - point->shown.count) * microseconds_per_count(point->shown.bpm));
    /* Rounding must not carry a count past the next change. */
    return next && (count == next->shown.count || time_us > next->shown.time_us) ? next->shown.time_us : time_us;
}
