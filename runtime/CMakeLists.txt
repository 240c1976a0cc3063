bmspack_library(runtime
  chart/branches.c chart/channels.c chart/clock.c chart/cursor.c chart/events.c chart/first_use.c chart/headers.c
  chart/load.c chart/long_notes.c chart/mode.c chart/order.c chart/runs.c chart/slots.c chart/timeline.c
  chart/window.c
  codecs/codec.c codecs/pcm.c codecs/raster.c codecs/rgba.c codecs/samples.c
  loader/assets.c loader/loader.c loader/piece.c
  media/image.c media/restore.c media/stream.c media/view.c
  mixer/mixer.c mixer/voice.c)
include(pack/sources.cmake)
target_link_libraries(bmspack_runtime PUBLIC bmspack::chunkspec)

if(WIN32)
  target_sources(bmspack_runtime PRIVATE os/windows.c)
else()
  find_package(Threads REQUIRED)
  target_sources(bmspack_runtime PRIVATE os/posix.c)
  target_link_libraries(bmspack_runtime PRIVATE Threads::Threads m)
endif()

if(BMSPACK_WITH_FLAC)
  bmspack_link_modules(runtime flac)
  target_sources(bmspack_runtime PRIVATE codecs/flac.c)
  target_compile_definitions(bmspack_runtime PRIVATE BPK_HAVE_FLAC)
endif()

if(BMSPACK_WITH_VORBIS)
  include(codecs/vorbis/sources.cmake)
endif()

if(BMSPACK_WITH_STB_IMAGE)
  find_path(STB_INCLUDE_DIR stb_image.h PATH_SUFFIXES stb REQUIRED)
  target_sources(bmspack_runtime PRIVATE codecs/image_file.c codecs/png.c)
  target_include_directories(bmspack_runtime SYSTEM PRIVATE "${STB_INCLUDE_DIR}")
  target_compile_definitions(bmspack_runtime PRIVATE BPK_HAVE_STB_IMAGE)
  # stb_image's arithmetic wraps on damaged files, which -fwrapv makes defined.
  set_source_files_properties(codecs/image_file.c PROPERTIES COMPILE_OPTIONS
                              "$<$<NOT:$<C_COMPILER_ID:MSVC>>:-fwrapv;-Wno-unused-function>")
endif()

bmspack_shared_library(runtime chunkspec)
