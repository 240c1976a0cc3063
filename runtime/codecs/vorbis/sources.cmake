# The decoder needs no library. libogg gives the checksums of restored pages.
bmspack_link_modules(runtime ogg)
set(vorbis_sources
  codec.c decoder.c exact_math.c ogg_pages.c packets.c
  packet/floor0.c packet/residue_floats.c
  paths/plain.c paths/vector.c
  recoded/plan.c recoded/reading.c recoded/recoder.c
  setup/codebook.c setup/floor0.c setup/floor1.c setup/header.c setup/huffman.c setup/residue.c setup/setup.c
  setup/transform.c)
list(TRANSFORM vorbis_sources PREPEND codecs/vorbis/)
target_sources(bmspack_runtime PRIVATE ${vorbis_sources})
target_compile_definitions(bmspack_runtime PRIVATE BPK_HAVE_VORBIS)
bmspack_avx2_source(codecs/vorbis/paths/avx2.c)
