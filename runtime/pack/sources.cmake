target_sources(bmspack_runtime PRIVATE pack/features.c pack/files.c pack/pack.c)
