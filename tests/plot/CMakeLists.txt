set(PLOT "${PROJECT_SOURCE_DIR}/packer/cli/plot")
bmspack_test(plot
  SOURCES plot_test.c ${PLOT}/canvas.c ${PLOT}/plot.c ${PLOT}/lanes.c ${PLOT}/layout.c ${PLOT}/timing.c
  LIBRARIES bmspack::packer bmspack::runtime bmspack::chunkspec m)
bmspack_use_internals(test_plot)
