/* FFmpeg's Vorbis decoder, as a yardstick. */
#ifndef BENCH_FFMPEG_VORBIS_H
#define BENCH_FFMPEG_VORBIS_H

#include "tests/vorbis/decoders.h"

any_decoder *open_ffmpeg(const test_stream *stream);

#endif
