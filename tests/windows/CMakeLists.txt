# A project of its own, which run.sh builds for Linux and for Windows.
cmake_minimum_required(VERSION 3.21)
project(bmspack_report LANGUAGES C)

set(BMSPACK_BUILD_PACKER OFF)
add_subdirectory(../.. bmspack)

add_executable(report report.c)
bmspack_configure(report)
target_link_libraries(report PRIVATE bmspack::runtime)

if(WIN32)
  add_executable(desktop desktop.c)
  bmspack_configure(desktop)
  target_link_libraries(desktop PRIVATE bmspack::runtime)
endif()
