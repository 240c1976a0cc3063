add_subdirectory(bulletml)
