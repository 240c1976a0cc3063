if(NOT (BMSPACK_WITH_FLAC AND BMSPACK_WITH_VORBIS AND BMSPACK_WITH_STB_IMAGE) OR WIN32)
  message(FATAL_ERROR "The packer needs a POSIX system and every codec: set BMSPACK_BUILD_PACKER=OFF to build the runtime alone")
endif()
find_package(Iconv REQUIRED)

bmspack_library(packer
  selection.c base/number.c base/png_writer.c base/table.c export/export.c os/output.c report/reporter.c
  build/assemble.c build/pipeline.c build/plan.c
  charts/bms.c charts/bms_control.c charts/bms_data.c charts/bms_headers.c charts/bmson.c charts/bmson_info.c
  charts/bmson_lanes.c charts/bmson_sounds.c charts/compile.c charts/draft.c charts/resolve.c
  codecs/bmp.c codecs/flac.c codecs/image.c codecs/sndfile.c codecs/sound.c
  codecs/store.c codecs/stored_file.c codecs/trial.c codecs/vorbis.c codecs/wav.c
  jobs/add.c jobs/library.c jobs/pack.c jobs/unpack.c
  source/archive.c source/archive_songs.c source/folder.c source/decode_names.c source/rar.c source/source.c source/survey.c
  text/encoding.c text/names.c)
target_link_libraries(bmspack_packer PUBLIC bmspack::runtime PRIVATE Iconv::Iconv)
bmspack_link_modules(packer sndfile flac vorbis ogg libarchive jansson libutf8proc nettle)
target_include_directories(bmspack_packer SYSTEM PRIVATE "${STB_INCLUDE_DIR}")
set_source_files_properties(base/png_writer.c PROPERTIES COMPILE_OPTIONS "-fwrapv;-Wno-unused-function")
bmspack_shared_library(packer runtime chunkspec)

add_executable(bmspack
  cli/arguments.c cli/console.c cli/describe.c cli/json.c cli/main.c cli/subjects.c
  cli/commands/chart.c cli/commands/check.c cli/commands/extract.c cli/commands/info.c cli/commands/library.c
  cli/commands/list.c cli/commands/pack.c cli/commands/plot.c cli/commands/render.c cli/commands/verify.c
  cli/plot/canvas.c cli/plot/lanes.c cli/plot/layout.c cli/plot/plot.c cli/plot/timing.c)
add_executable(bmspack::command ALIAS bmspack)
bmspack_configure(bmspack)
bmspack_use_internals(bmspack)
target_include_directories(bmspack SYSTEM PRIVATE "${STB_INCLUDE_DIR}")
# The packer's private headers include those of its libraries.
get_target_property(packer_libraries bmspack_packer LINK_LIBRARIES)
target_link_libraries(bmspack PRIVATE bmspack::packer ${packer_libraries})
set_target_properties(bmspack PROPERTIES EXPORT_NAME command RUNTIME_OUTPUT_DIRECTORY "${bmspack_BINARY_DIR}")
