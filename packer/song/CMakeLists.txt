# The half of the packer that reads a song, and a library for games. It links no encoder and nothing under the LGPL.
if(NOT (BMSPACK_WITH_FLAC AND BMSPACK_WITH_VORBIS AND BMSPACK_WITH_STB_IMAGE))
  message(FATAL_ERROR "The packer and libbmspack-song need every codec: set BMSPACK_BUILD_PACKER=OFF and "
                      "BMSPACK_BUILD_SONG=OFF to build the runtime alone")
endif()

bmspack_library(song
  open/entries.c open/lazy_pack.c open/listing.c open/plan.c open/single_pack.c open/song.c open/song_rules.c
  charts/bms.c charts/bms_control.c charts/bms_headers.c charts/bmson.c charts/bmson_info.c charts/bmson_notes.c
  charts/candidates.c charts/compile.c charts/other_draws.c charts/parsed_chart.c charts/resolve.c charts/statistics.c
  media/bmp.c media/flac.c media/image.c media/jpeg.c media/jpeg_scan.c media/png.c media/sound.c media/store.c
  media/stored_chunks.c media/stored_file.c media/vorbis.c media/wav.c media/wav_codecs.c
  source/file_kinds.c source/folder.c source/names.c source/source.c source/walk.c source/zip.c
  report/reporter.c text/encoding.c text/json.c text/name_key.c
  os/paths.c base/blame.c base/cancel.c base/path.c base/table.c base/text.c)

target_link_libraries(bmspack_song PUBLIC bmspack::runtime)
if(WIN32)
  target_sources(bmspack_song PRIVATE os/windows/charset.c os/windows/files.c os/windows/system.c)
elseif(CMAKE_SYSTEM_PROCESSOR STREQUAL "wasm32")
  target_sources(bmspack_song PRIVATE os/web/charset.c)
else()
  target_sources(bmspack_song PRIVATE os/posix/charset.c os/posix/files.c)
  find_package(Iconv REQUIRED)
  target_link_libraries(bmspack_song PRIVATE Iconv::Iconv)
endif()
bmspack_link_modules(song flac ogg jansson libutf8proc libmd zlib)

if(BMSPACK_SONG_WITH_LGPL)
  target_sources(bmspack_song PRIVATE ../encode/mp3.c ../encode/sndfile.c)
  target_compile_definitions(bmspack_song PRIVATE BPK_HAVE_SOUND_LIBRARIES)
  bmspack_link_modules(song sndfile libmpg123)
endif()
bmspack_shared_library(song runtime chunkspec)
