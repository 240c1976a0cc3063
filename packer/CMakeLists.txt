if(NOT (BMSPACK_WITH_FLAC AND BMSPACK_WITH_VORBIS AND BMSPACK_WITH_STB_IMAGE))
  message(FATAL_ERROR "The packer needs every codec: set BMSPACK_BUILD_PACKER=OFF to build the runtime alone")
endif()
if(WIN32)
  set(os os/windows)
else()
  set(os os/posix)
endif()

bmspack_library(packer
  jobs/add.c jobs/additions.c jobs/compare_pack.c jobs/edit_pack.c jobs/find_packs.c jobs/library_run.c jobs/losses.c
  jobs/merge.c jobs/old_pack.c jobs/options.c jobs/pack.c jobs/pack_library.c jobs/pack_list.c jobs/pack_lock.c
  jobs/remove.c jobs/up_to_date.c jobs/verify.c jobs/verify_against.c jobs/write_pack.c
  jobs/library/archive_map.c jobs/library/archive_run.c jobs/library/disk_map.c jobs/library/folder_verdict.c
  jobs/library/item_stems.c jobs/library/new_record.c jobs/library/pack_names.c jobs/library/record.c
  jobs/library/song_map.c jobs/library/song_run.c jobs/library/stamps.c
  jobs/mount/cache.c jobs/mount/folders.c jobs/mount/listing.c jobs/mount/makeup.c jobs/mount/mount.c jobs/mount/piece.c
  jobs/mount/shelf.c jobs/mount/tree.c
  jobs/proof/compare_file.c jobs/proof/holdings.c
  jobs/routing/add_on.c jobs/routing/bundles.c jobs/routing/delivery.c jobs/routing/gather.c jobs/routing/match.c
  jobs/routing/route.c
  jobs/search/duplicates.c jobs/search/find.c jobs/search/query.c jobs/search/search.c jobs/search/table.c
  jobs/search/table_file.c
  jobs/unpack/library.c jobs/unpack/names.c jobs/unpack/to_folder.c jobs/unpack/to_zip.c jobs/unpack/unpack.c
  charts/named_files.c
  build/assemble.c build/deduplicate.c build/fingerprint.c build/loudness.c build/pipeline.c build/plan.c
  build/prepare.c build/provenance.c build/selection.c build/spares.c build/stream.c
  source/archive.c source/archive_fetch.c source/archive_kinds.c source/archive_reader.c source/archive_songs.c
  source/decode_names.c source/exclusion.c source/file_kind.c source/folder.c source/gzip_check.c source/only_song.c
  source/open.c source/rar.c source/read.c source/songs.c source/source.c source/survey.c source/unique_names.c
  source/walk.c source/zip_comment.c
  source/salvage/landmarks.c source/salvage/lost_index.c source/salvage/mend_byte.c source/salvage/salvage.c
  report/listener.c report/log.c report/reporter.c
  os/output.c os/paths.c os/valid_names.c
  ${os}/charset.c ${os}/draft.c ${os}/entry_names.c ${os}/files.c ${os}/folder.c ${os}/glob.c ${os}/locks.c
  base/blame.c base/number.c base/path.c base/png_writer.c base/table.c base/text.c)
include(jobs/review/sources.cmake)
include(charts/sources.cmake)
include(codecs/sources.cmake)
include(export/sources.cmake)
include(text/sources.cmake)
target_link_libraries(bmspack_packer PUBLIC bmspack::runtime)
if(WIN32)
  target_sources(bmspack_packer PRIVATE os/windows/system.c)
else()
  find_package(Iconv REQUIRED)
  target_link_libraries(bmspack_packer PRIVATE Iconv::Iconv)
endif()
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
  target_sources(bmspack_packer PRIVATE os/posix/fuse_mount.c os/posix/fuse_requests.c)
else()
  target_sources(bmspack_packer PRIVATE os/no_mount.c)
endif()
target_include_directories(bmspack_packer SYSTEM PRIVATE "${STB_INCLUDE_DIR}")
set_source_files_properties(base/png_writer.c PROPERTIES COMPILE_OPTIONS "-fwrapv;-Wno-unused-function")
bmspack_shared_library(packer runtime chunkspec)

add_executable(bmspack
  cli/arguments.c cli/completion.c cli/console.c cli/describe.c cli/destination.c cli/help.c cli/json.c cli/left_out.c
  cli/main.c cli/operands.c cli/options.c cli/outcome.c cli/watch.c
  cli/commands/add.c cli/commands/add_to_library.c cli/commands/chart.c cli/commands/check.c cli/commands/diff.c
  cli/commands/drop.c cli/commands/extract.c cli/commands/find.c cli/commands/info.c cli/commands/library.c
  cli/commands/list.c cli/commands/mount.c cli/commands/pack.c cli/commands/plot.c cli/commands/remove.c
  cli/commands/render.c cli/commands/unpack.c cli/commands/verify.c cli/commands/verify_against.c
  ${os}/console.c)
include(cli/plot/sources.cmake)
add_executable(bmspack::command ALIAS bmspack)
bmspack_configure(bmspack)
bmspack_use_internals(bmspack)
target_include_directories(bmspack SYSTEM PRIVATE "${STB_INCLUDE_DIR}")
target_link_libraries(bmspack PRIVATE bmspack::packer PkgConfig::bmspack_libutf8proc)
if(WIN32)
  target_sources(bmspack PRIVATE os/windows/relay.c)
  target_link_libraries(bmspack PRIVATE shlwapi)
endif()
set_target_properties(bmspack PROPERTIES EXPORT_NAME command RUNTIME_OUTPUT_DIRECTORY "${bmspack_BINARY_DIR}")
