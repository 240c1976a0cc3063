# What `cpack` builds: a .tar.gz, and a .deb where Debian's tools can work out its dependencies.
set(CPACK_GENERATOR TGZ)
find_program(BMSPACK_DPKG_SHLIBDEPS dpkg-shlibdeps)
if(BMSPACK_DPKG_SHLIBDEPS AND NOT CMAKE_CROSSCOMPILING)
  list(APPEND CPACK_GENERATOR DEB)
endif()

set(CPACK_PACKAGE_VENDOR "The bmspack authors")
set(CPACK_PACKAGE_FILE_NAME "bmspack-${PROJECT_VERSION}-${CMAKE_SYSTEM_NAME}-${CMAKE_SYSTEM_PROCESSOR}")
set(CPACK_PACKAGE_DESCRIPTION "The bmspack command turns a rhythm game's song folder into one chunk file,
and a C library lets a game read that file lazily.")
set(CPACK_RESOURCE_FILE_LICENSE "${PROJECT_SOURCE_DIR}/LICENSE")
set(CPACK_STRIP_FILES ON)
set(CPACK_VERBATIM_VARIABLES ON)

set(CPACK_DEBIAN_FILE_NAME DEB-DEFAULT)
set(CPACK_DEBIAN_PACKAGE_MAINTAINER "${CPACK_PACKAGE_VENDOR}")
set(CPACK_DEBIAN_PACKAGE_SECTION devel)
set(CPACK_DEBIAN_PACKAGE_SHLIBDEPS ON)
# This also has the package run ldconfig.
set(CPACK_DEBIAN_PACKAGE_GENERATE_SHLIBS ${BMSPACK_BUILD_SHARED})
set(CPACK_DEBIAN_PACKAGE_GENERATE_SHLIBS_POLICY ">=")

# Only compiling against the libraries needs these, so they are not hard dependencies.
set(debian_package_of_zlib zlib1g-dev)
set(debian_package_of_libdeflate libdeflate-dev)
set(debian_package_of_flac libflac-dev)
set(debian_package_of_ogg libogg-dev)
set(debian_package_of_sndfile libsndfile1-dev)
set(debian_package_of_libjpeg libjpeg-dev)
set(debian_package_of_libmpg123 libmpg123-dev)
set(debian_package_of_libarchive libarchive-dev)
set(debian_package_of_jansson libjansson-dev)
set(debian_package_of_libutf8proc libutf8proc-dev)
set(debian_package_of_libebur128 libebur128-dev)
set(debian_package_of_nettle nettle-dev)
set(debian_package_of_fuse3 libfuse3-dev)
set(development_packages pkg-config)
foreach(module IN LISTS deflate_module runtime_modules packer_modules)
  list(APPEND development_packages ${debian_package_of_${module}})
endforeach()
list(REMOVE_DUPLICATES development_packages)
list(JOIN development_packages ", " CPACK_DEBIAN_PACKAGE_RECOMMENDS)
if(BMSPACK_WITH_FUSE)
  # Only mounting needs its fusermount3.
  string(APPEND CPACK_DEBIAN_PACKAGE_RECOMMENDS ", fuse3")
endif()

include(CPack)
