target_sources(bmspack_packer PRIVATE text/encoding.c text/name_key.c)
