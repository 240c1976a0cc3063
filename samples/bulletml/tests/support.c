#include "tests/support.h"

void begin_pack(test_pack *pack) {
    *pack = (test_pack){0};
    assert_int_equal(bpk_writer_open(bml_bytes_write, &pack->bytes, NULL, &pack->writer, NULL), BPK_OK);
}

void finish_pack(test_pack *pack) {
    assert_int_equal(bpk_writer_finish(pack->writer, NULL), BPK_OK);
    assert_int_equal(bpk_reader_open_memory(pack->bytes.data, pack->bytes.size, NULL, &pack->reader, NULL), BPK_OK);
    assert_int_equal(bml_library_open(pack->reader, &pack->library, NULL), BPK_OK);
}

void open_compiled(test_pack *pack, const char *file, const void *xml, size_t size) {
    begin_pack(pack);
    bpk_error error;
    if (bml_compile(pack->writer, PATTERN_NAME, file, xml, size, &error) != BPK_OK) {
        fail_msg("%s", error.message);
    }
    finish_pack(pack);
}

void close_pack(test_pack *pack) {
    bml_library_close(pack->library);
    bpk_reader_close(pack->reader);
    bpk_writer_close(pack->writer);
    free(pack->bytes.data);
}

bml_runner *start_pattern(bml_library *library) {
    bml_runner *runner = NULL;
    bpk_error error;
    if (bml_runner_start(library, PATTERN_NAME, &FIELD_HOST, &runner, &error) != BPK_OK) {
        fail_msg("%s", error.message);
    }
    return runner;
}
