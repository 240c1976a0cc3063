/* Packs in memory that hold one pattern, called PATTERN_NAME. Every helper fails the test if it cannot do its job. */
#ifndef BML_TEST_SUPPORT_H
#define BML_TEST_SUPPORT_H

#include "compiler/compiler.h"
#include "tools/bytes.h"
#include "tools/field.h"

#include <setjmp.h>
#include <stdarg.h>
#include <stdlib.h>
#include <string.h>

#include <cmocka.h>

#define PATTERN_NAME "pattern"
#define DOCUMENT(body) "<bulletml>" body "</bulletml>"
#define TOP(body) "<action label='top'>" body "</action>"

typedef struct test_pack {
    bml_bytes bytes;
    bpk_writer *writer;
    bpk_reader *reader;
    bml_library *library;
} test_pack;

/* Between these two, add chunks through `writer`. */
void begin_pack(test_pack *pack);
void finish_pack(test_pack *pack);

void open_compiled(test_pack *pack, const char *file, const void *xml, size_t size);
void close_pack(test_pack *pack);

bml_runner *start_pattern(bml_library *library);

#endif
