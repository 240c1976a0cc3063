# Sets BMSPACK_VERSION from common.h, the one place where it is written.
set(_bmspack_header "${CMAKE_CURRENT_LIST_DIR}/../chunkspec/include/bmspack/common.h")
set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS "${_bmspack_header}")
file(STRINGS "${_bmspack_header}" BMSPACK_VERSION REGEX "^#define BPK_VERSION_(MAJOR|MINOR|PATCH) ")
string(REGEX MATCHALL "[0-9]+" BMSPACK_VERSION "${BMSPACK_VERSION}")
list(JOIN BMSPACK_VERSION "." BMSPACK_VERSION)
