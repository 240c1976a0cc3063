add_subdirectory(bulletml)
add_subdirectory(song)
