bmspack_library(chunkspec
  blocks.c format.c input.c payload.c reader.c writer.c
  base/buffer.c base/deflate.c base/error.c base/heap.c
  records/chart.c records/file.c records/file_check.c records/head.c records/index.c records/summary.c)

if(BMSPACK_WITH_LIBDEFLATE)
  bmspack_link_modules(chunkspec libdeflate)
  target_compile_definitions(bmspack_chunkspec PRIVATE BPK_HAVE_LIBDEFLATE)
else()
  find_package(ZLIB REQUIRED)
  target_link_libraries(bmspack_chunkspec PRIVATE ZLIB::ZLIB)
endif()

bmspack_shared_library(chunkspec)
