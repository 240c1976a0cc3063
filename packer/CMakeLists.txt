if(WIN32)
  set(os os/windows)
else()
  set(os os/posix)
endif()

bmspack_library(packer)
target_sources(bmspack_packer PRIVATE
  mount/cache.c mount/connect.c mount/folder_sources.c mount/launchers.c mount/listing.c mount/mount.c
  mount/open_packs.c mount/server.c mount/tree.c)

target_sources(bmspack_packer PRIVATE
  review/check.c review/load_chart.c review/render.c review/review.c review/checklist/advice.c
  review/checklist/checklist.c review/checklist/drawn_chart.c review/checklist/file_rules.c
  review/checklist/header_rules.c review/checklist/note_rules.c review/checklist/slot_rules.c review/diff/diff.c
  review/diff/sound_events.c)

target_sources(bmspack_packer PRIVATE
  library/add.c library/add_to_pack.c library/history.c library/log.c library/pack.c
  library/pack_list.c library/run.c library/song_files.c library/sources_file.c library/unpack.c
  library/import/add_ons.c library/import/catalog.c library/import/homes.c library/import/kinship.c
  library/import/match.c library/import/merge.c library/import/pack_names.c
  library/proof/comparer.c library/proof/digest_set.c library/proof/proof.c library/scan/archive_map.c
  library/scan/disk_map.c library/scan/song_map.c library/search/duplicates.c library/search/search.c library/search/table.c)

target_sources(bmspack_packer PRIVATE
  pack/carry_added.c pack/create.c pack/edit.c pack/lock.c pack/losses.c pack/new_pack.c
  pack/history/contents.c pack/history/history.c pack/history/replace.c pack/history/version.c
  pack/options.c pack/verify.c pack/unpack/names.c pack/unpack/to_folder.c pack/unpack/to_zip.c pack/unpack/unpack.c)

target_sources(bmspack_packer PRIVATE
  export/list.c export/marked_file.c export/render.c)

target_sources(bmspack_packer PRIVATE
  build/assemble.c build/fingerprint.c build/loudness.c build/models.c build/pipeline.c build/prepare.c
  build/provenance.c build/spares.c build/stream.c)

target_sources(bmspack_packer PRIVATE
  encode/encode.c encode/flac.c encode/lanes.c encode/paletted.c
  encode/symbols.c encode/taps.c encode/training.c encode/vorbis.c)
if(NOT BMSPACK_SONG_WITH_LGPL)
  target_sources(bmspack_packer PRIVATE encode/mp3.c encode/sndfile.c)
endif()

target_sources(bmspack_packer PRIVATE
  input/archive.c input/archive_reader.c input/archive_songs.c input/open.c input/packed_file.c input/png_writer.c
  input/rar.c input/salvage/lost_index.c input/salvage/salvage.c)

target_sources(bmspack_packer PRIVATE
  os/output.c os/valid_names.c ${os}/atomic_file.c ${os}/entry_names.c ${os}/folder.c ${os}/locks.c
  ${os}/programs.c)

target_link_libraries(bmspack_packer PUBLIC bmspack::song)
bmspack_link_modules(packer sndfile libmpg123 flac ogg libarchive jansson libutf8proc nettle)
find_package(PkgConfig REQUIRED)
pkg_check_modules(EBUR128 QUIET libebur128)
option(BMSPACK_WITH_EBUR128 "Let the packer measure loudness through libebur128" ${EBUR128_FOUND})
if(BMSPACK_WITH_EBUR128)
  bmspack_link_modules(packer libebur128)
  target_compile_definitions(bmspack_packer PRIVATE BPK_HAVE_EBUR128)
endif()
if(CMAKE_SYSTEM_NAME STREQUAL "Linux")
  pkg_check_modules(FUSE3 QUIET fuse3)
endif()
option(BMSPACK_WITH_FUSE "Let the packer mount packs through libfuse 3" ${FUSE3_FOUND})
if(BMSPACK_WITH_FUSE)
  bmspack_link_modules(packer fuse3)
  target_sources(bmspack_packer PRIVATE os/posix/fuse_mount.c)
else()
  target_sources(bmspack_packer PRIVATE os/no_mount.c)
endif()
target_include_directories(bmspack_packer SYSTEM PRIVATE "${STB_INCLUDE_DIR}")
set_source_files_properties(input/png_writer.c PROPERTIES COMPILE_OPTIONS "-fwrapv;-Wno-unused-function")
bmspack_shared_library(packer song runtime chunkspec)

add_executable(bmspack)
target_sources(bmspack PRIVATE
  cli/console.c cli/describe.c cli/help.c cli/json.c cli/main.c cli/operands.c cli/options.c cli/output.c cli/watch.c
  cli/commands/add.c cli/commands/chart.c cli/commands/check.c cli/commands/diff.c cli/commands/extract.c
  cli/commands/find.c cli/commands/history.c cli/commands/info.c cli/commands/list.c cli/commands/mount.c cli/commands/pack.c
  cli/commands/plot.c cli/commands/remove.c cli/commands/render.c cli/commands/unpack.c cli/commands/verify.c
  cli/commands/connect.c cli/commands/serve.c
  cli/plot/canvas.c cli/plot/heading.c cli/plot/layout.c cli/plot/plot.c ${os}/console.c ${os}/fonts.c)
add_executable(bmspack::command ALIAS bmspack)
bmspack_configure(bmspack)
bmspack_use_internals(bmspack)
target_include_directories(bmspack SYSTEM PRIVATE "${STB_INCLUDE_DIR}")
target_link_libraries(bmspack PRIVATE bmspack::packer PkgConfig::bmspack_libutf8proc)
if(WIN32)
  target_link_libraries(bmspack PRIVATE gdi32 shlwapi)
else()
  pkg_check_modules(FONTS QUIET IMPORTED_TARGET fontconfig freetype2)
  option(BMSPACK_WITH_FONTS "Let plot draw text in the system's fonts, through fontconfig and FreeType" ${FONTS_FOUND})
  if(BMSPACK_WITH_FONTS)
    pkg_check_modules(FONTS REQUIRED IMPORTED_TARGET fontconfig freetype2)
    target_link_libraries(bmspack PRIVATE PkgConfig::FONTS)
    target_compile_definitions(bmspack PRIVATE BPK_HAVE_FONTS)
  endif()
endif()
set_target_properties(bmspack PROPERTIES EXPORT_NAME command RUNTIME_OUTPUT_DIRECTORY "${bmspack_BINARY_DIR}")

add_subdirectory(mount/agent)
