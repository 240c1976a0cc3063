target_sources(bmspack_packer PRIVATE text/encoding.c text/garbled.c text/name_key.c text/shift_jis.c source/chart_spelling.c)
