set(PLOT "${PROJECT_SOURCE_DIR}/packer/cli/plot")
pkg_check_modules(UTF8PROC REQUIRED IMPORTED_TARGET libutf8proc)
# fonts.c is compiled without its libraries here, so that the pictures are the same on every system.
bmspack_test(plot
  SOURCES plot_test.c ${PLOT}/canvas.c ${PLOT}/heading.c ${PLOT}/layout.c
          ${PLOT}/plot.c "${PROJECT_SOURCE_DIR}/packer/os/posix/fonts.c"
  LIBRARIES bmspack::packer bmspack::runtime bmspack::chunkspec PkgConfig::UTF8PROC m)
bmspack_use_internals(test_plot)
