target_sources(bmspack PRIVATE
  cli/check_library.c cli/check_report.c cli/reviewing.c
  cli/plot/canvas.c cli/plot/density.c cli/plot/heading.c cli/plot/lanes.c cli/plot/layout.c cli/plot/lettering.c
  cli/plot/plot.c cli/plot/timing.c ${os}/fonts.c)

if(WIN32)
  target_link_libraries(bmspack PRIVATE gdi32)
else()
  pkg_check_modules(FONTS QUIET IMPORTED_TARGET fontconfig freetype2)
  option(BMSPACK_WITH_FONTS "Let plot draw text in the system's fonts, through fontconfig and FreeType" ${FONTS_FOUND})
  if(BMSPACK_WITH_FONTS)
    pkg_check_modules(FONTS REQUIRED IMPORTED_TARGET fontconfig freetype2)
    target_link_libraries(bmspack PRIVATE PkgConfig::FONTS)
    target_compile_definitions(bmspack PRIVATE BPK_HAVE_FONTS)
  endif()
endif()
