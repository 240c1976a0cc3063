target_sources(bmspack_packer PRIVATE export/file.c export/list.c export/render.c export/wav_header.c)
