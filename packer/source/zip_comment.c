#include "packer/source/zip_comment.h"

#include "chunkspec/base/cursor.h"

#define END_RECORD_SIZE 22u
#define COMMENT_SIZE_OFFSET 20u

file_span bpki_without_zip_comment(file_span span) {
    uint8_t tail[END_RECORD_SIZE + UINT16_MAX];
    size_t size = span.size < sizeof tail ? (size_t)span.size : sizeof tail;
    bool is_zip = read_span(span, 0, tail, 2) == 0 && memcmp(tail, "PK", 2) == 0;
    if (!is_zip || read_span(span, span.size - size, tail, size) != 0) {
        return span;
    }
    for (size_t comment_size = 0; comment_size + END_RECORD_SIZE <= size; comment_size++) {
        const uint8_t *record = tail + size - comment_size - END_RECORD_SIZE;
        byte_cursor stated = cursor_over(record + COMMENT_SIZE_OFFSET, 2);
        if (memcmp(record, "PK\5\6", 4) == 0 && take_u16(&stated) == comment_size) {
            span.size -= comment_size;
            break;
        }
    }
    return span;
}
