bmspack_library(runtime
  animation/draw.c
  chart/branches.c chart/channels.c chart/clock.c chart/cursor.c chart/events.c chart/first_use.c chart/headers.c
  chart/load.c chart/long_notes.c chart/mode.c chart/order.c chart/runs.c chart/slots.c chart/timeline.c
  chart/window.c
  codecs/codec.c codecs/model.c codecs/palette.c codecs/pcm.c codecs/raster.c codecs/rgba.c codecs/samples.c
  codecs/shared.c codecs/paletted/picture.c
  codecs/lanes/block.c codecs/lanes/codec.c codecs/lanes/plain.c codecs/lanes/vector.c
  loader/assets.c loader/image_window.c loader/loader.c loader/needs.c loader/piece.c loader/queue.c loader/ranges.c
  loader/unread.c
  media/image.c media/restore.c media/stream.c media/view.c
  mixer/bus.c mixer/clock.c mixer/control.c mixer/cues.c mixer/kernel.c mixer/limiter.c mixer/mixer.c
  mixer/own_sounds.c mixer/resampler.c mixer/song.c mixer/source.c
  pack/files.c pack/pack.c)
target_link_libraries(bmspack_runtime PUBLIC bmspack::chunkspec)

if(WIN32)
  target_sources(bmspack_runtime PRIVATE os/windows.c)
elseif(CMAKE_SYSTEM_PROCESSOR STREQUAL "wasm32")
  target_sources(bmspack_runtime PRIVATE os/none.c)
else()
  find_package(Threads REQUIRED)
  target_sources(bmspack_runtime PRIVATE os/posix.c)
  target_link_libraries(bmspack_runtime PRIVATE Threads::Threads m)
endif()

include(codecs/avx2.cmake)
bmspack_avx2_source(codecs/lanes/avx2.c)
bmspack_avx2_source(codecs/paletted/avx2.c)

if(BMSPACK_WITH_FLAC)
  bmspack_link_modules(runtime flac)
  target_sources(bmspack_runtime PRIVATE codecs/flac.c)
  target_compile_definitions(bmspack_runtime PRIVATE BPK_HAVE_FLAC)
endif()

if(BMSPACK_WITH_VORBIS)
  include(codecs/vorbis/sources.cmake)
endif()

if(BMSPACK_WITH_STB_IMAGE)
  include(codecs/image_file/sources.cmake)
endif()

bmspack_shared_library(runtime chunkspec)
