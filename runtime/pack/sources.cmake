target_sources(bmspack_runtime PRIVATE pack/files.c pack/pack.c)
