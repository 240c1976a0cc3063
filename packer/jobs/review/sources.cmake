target_sources(bmspack_packer PRIVATE jobs/review/check.c)
