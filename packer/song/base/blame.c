#include "packer/song/base/blame.h"

#include <inttypes.h>
#include <stdio.h>

void bpki_error_move_to_pack(bpk_error *error, const char *path) {
    bpk_error inner = *error;
    char place[48] = "";
    if (inner.offset) {
        (void)snprintf(place, sizeof place, " (chunk at offset %" PRIu64 ")", inner.offset);
    }
    bpki_error_set(error, inner.result, "%s%s%s%s", inner.name, *inner.name ? ": " : "", inner.message, place);
    bpki_error_locate(error, path, inner.offset);
    error->hint = inner.hint;
}
