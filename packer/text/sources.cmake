target_sources(bmspack_packer PRIVATE text/encoding.c text/garbled.c text/name_key.c source/chart_spelling.c)
