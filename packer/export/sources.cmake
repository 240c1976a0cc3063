target_sources(bmspack_packer PRIVATE
  export/file.c export/level.c export/list.c export/ogg_writer.c export/preview_start.c export/render.c
  export/wav_header.c)
