if(NOT (BMSPACK_WITH_FLAC AND BMSPACK_WITH_VORBIS AND BMSPACK_WITH_STB_IMAGE) OR WIN32)
  message(FATAL_ERROR "The packer needs a POSIX system and every codec: set BMSPACK_BUILD_PACKER=OFF to build the runtime alone")
endif()
find_package(Iconv REQUIRED)

bmspack_library(packer
  add.c assemble.c library.c output.c packer.c pipeline.c plan.c report.c selection.c table.c unpack.c
  charts/bms.c charts/bms_control.c charts/bms_data.c charts/bms_headers.c charts/bmson.c charts/bmson_info.c
  charts/bmson_lanes.c charts/bmson_sounds.c charts/compile.c charts/draft.c
  media/bmp.c media/encode.c media/encoded.c media/export.c media/flac.c media/image.c media/png.c media/sndfile.c
  media/sound.c media/trial.c media/vorbis.c media/wav.c
  source/archive.c source/archive_songs.c source/folder.c source/naming.c source/rar.c source/resolve.c
  source/source.c source/survey.c
  text/encoding.c text/names.c text/number.c)
target_link_libraries(bmspack_packer PUBLIC bmspack::runtime PRIVATE Iconv::Iconv)
bmspack_link_modules(packer sndfile flac vorbis ogg libarchive jansson libutf8proc nettle)
target_include_directories(bmspack_packer SYSTEM PRIVATE "${STB_INCLUDE_DIR}")
set_source_files_properties(media/png.c PROPERTIES COMPILE_OPTIONS "-fwrapv;-Wno-unused-function")
bmspack_shared_library(packer runtime chunkspec)

add_executable(bmspack
  cli/arguments.c cli/console.c cli/describe.c cli/json.c cli/main.c cli/subjects.c
  cli/canvas.c cli/plot.c cli/plot_lanes.c cli/plot_layout.c cli/plot_timing.c
  cli/run_chart.c cli/run_check.c cli/run_extract.c cli/run_info.c cli/run_library.c cli/run_list.c cli/run_pack.c
  cli/run_plot.c cli/run_render.c cli/run_verify.c)
add_executable(bmspack::command ALIAS bmspack)
bmspack_configure(bmspack)
bmspack_use_internals(bmspack)
target_include_directories(bmspack SYSTEM PRIVATE "${STB_INCLUDE_DIR}")
# The packer's private headers include those of its libraries.
get_target_property(packer_libraries bmspack_packer LINK_LIBRARIES)
target_link_libraries(bmspack PRIVATE bmspack::packer ${packer_libraries})
set_target_properties(bmspack PROPERTIES EXPORT_NAME command RUNTIME_OUTPUT_DIRECTORY "${bmspack_BINARY_DIR}")
