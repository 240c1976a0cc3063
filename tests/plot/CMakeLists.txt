set(CLI "${PROJECT_SOURCE_DIR}/packer/cli")
bmspack_test(plot
  SOURCES plot_test.c ${CLI}/canvas.c ${CLI}/plot.c ${CLI}/plot_lanes.c ${CLI}/plot_layout.c ${CLI}/plot_timing.c
  LIBRARIES bmspack::packer bmspack::runtime bmspack::chunkspec m)
bmspack_use_internals(test_plot)
