# The half of the packer that reads a song. It links no archive reader, no encoder and nothing under the LGPL.
bmspack_library(song)
target_sources(bmspack_song PRIVATE
  open/listing.c open/plan.c open/song_rules.c charts/bms.c charts/bms_control.c charts/bms_headers.c charts/bmson.c
  charts/bmson_info.c charts/bmson_notes.c charts/candidates.c charts/compile.c charts/other_draws.c
  charts/parsed_chart.c charts/resolve.c charts/statistics.c media/bmp.c media/flac.c media/image.c media/jpeg.c
  media/jpeg_scan.c media/png.c media/sound.c media/store.c media/stored_file.c media/vorbis.c media/wav.c source/file_kinds.c
  source/folder.c source/names.c source/source.c source/walk.c report/reporter.c text/encoding.c text/json.c text/name_key.c
  os/paths.c base/blame.c base/cancel.c base/path.c base/table.c base/text.c ${os}/charset.c ${os}/files.c)

target_link_libraries(bmspack_song PUBLIC bmspack::runtime)
if(WIN32)
  target_sources(bmspack_song PRIVATE os/windows/system.c)
else()
  find_package(Iconv REQUIRED)
  target_link_libraries(bmspack_song PRIVATE Iconv::Iconv)
endif()
bmspack_link_modules(song flac ogg jansson libutf8proc libmd)
bmspack_dll_objects(song)
