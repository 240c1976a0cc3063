/* The whole runtime. A game goes through it in this order:
 *
 *     bpk_summary_open_file()  what a song list shows                 pack.h, summary.h
 *     bpk_pack_open_file()     the song's files                       pack.h
 *     bpk_chart_load()         one chart's notes, bars and timing     chart.h
 *     bpk_loader_start()       its sounds and images, on threads      loader.h (one at a time: media.h)
 *     bpk_mixer_open()         its audio                              mixer.h
 *     bpk_cursor_next()        what has come due, and what to draw    playback.h
 *     bpk_animation_draw()     its background picture                 animation.h
 *
 * common.h has the rules that hold for every call. */
#ifndef BMSPACK_H
#define BMSPACK_H

#include <bmspack/animation.h>
#include <bmspack/chart.h>
#include <bmspack/chunks.h>
#include <bmspack/loader.h>
#include <bmspack/media.h>
#include <bmspack/mixer.h>
#include <bmspack/pack.h>
#include <bmspack/playback.h>
#include <bmspack/summary.h>

#endif
