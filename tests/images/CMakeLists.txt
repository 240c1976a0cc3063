add_library(random_png STATIC random_png.c)
target_compile_options(random_png PRIVATE -Wall -Wextra)
target_link_libraries(random_png PUBLIC test_support)

bmspack_test(image_file SOURCES image_file_test.c LIBRARIES random_png)
target_include_directories(test_image_file SYSTEM PRIVATE "${STB_INCLUDE_DIR}")
# stb's JPEG writer, which makes this test's files, shifts bits out of an int.
target_compile_options(test_image_file PRIVATE -fno-sanitize=shift-base)
