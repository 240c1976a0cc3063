# A script for bmspack_add_pack(). Writes the name, size and date of each file of SOURCE to LISTING, and leaves LISTING
# untouched if they are the same as before.
cmake_minimum_required(VERSION 3.21)

function(describe_file path description)
  set(size "")
  if(EXISTS "${path}")
    file(SIZE "${path}" size)
  endif()
  file(TIMESTAMP "${path}" date "%s.%f" UTC)
  set(${description} "${path} ${size} ${date}\n" PARENT_SCOPE)
endfunction()

if(IS_DIRECTORY "${SOURCE}")
  string(REGEX REPLACE "([[*?])" "[\\1]" literal_source "${SOURCE}")
  file(GLOB_RECURSE paths FOLLOW_SYMLINKS "${literal_source}/*")

  # Brackets and semicolons in a name would break a CMake list, so they travel as codes.
  string(REPLACE ";${SOURCE}/" "<next>${SOURCE}/" paths "${paths}")
  string(REPLACE ";" "<semicolon>" paths "${paths}")
  string(REPLACE "[" "<open>" paths "${paths}")
  string(REPLACE "]" "<close>" paths "${paths}")
  string(REPLACE "<next>" ";" paths "${paths}")

  set(listing "")
  foreach(path IN LISTS paths)
    string(REPLACE "<semicolon>" ";" path "${path}")
    string(REPLACE "<open>" "[" path "${path}")
    string(REPLACE "<close>" "]" path "${path}")
    describe_file("${path}" line)
    string(APPEND listing "${line}")
  endforeach()
else()
  describe_file("${SOURCE}" listing)
endif()

file(WRITE "${LISTING}.new" "${listing}")
file(COPY_FILE "${LISTING}.new" "${LISTING}" ONLY_IF_DIFFERENT)
file(REMOVE "${LISTING}.new")
