#include "chunkspec/input.h"

#include <inttypes.h>
#include <string.h>

bpk_result bpki_input_configure(pack_input *input, const bpk_open_options *options, bpk_error *error) {
    bpk_open_options chosen;
    bpk_result result = COPY_OPTIONS(bpk_open_options, &chosen, options, error);
    if (result == BPK_OK) {
        result = require_known_flags(chosen.flags, BPK_OPEN_SKIP_CHECKSUMS, "BPK_OPEN_", error);
    }
    if (result != BPK_OK) {
        return result;
    }
    if (!input->memory && !input->read && input->size > 0) {
        return FAIL(error, BPK_ERROR_ARGUMENT, "there is nothing to read from");
    }
    if (chosen.offset > input->size) {
        return FAIL(error, BPK_ERROR_ARGUMENT, "the pack's offset lies past the end of the data");
    }
    input->has_arrived = input->is_callers ? chosen.has_arrived : NULL;
    input->start = chosen.offset;
    input->size -= chosen.offset;
    input->skip_checksums = chosen.flags & BPK_OPEN_SKIP_CHECKSUMS;
    return bpki_heap_init(&input->heap, chosen.allocator, chosen.max_allocation, error);
}

bpk_result bpki_input_read(const pack_input *input, uint64_t offset, void *buffer, size_t size, bpk_error *error) {
    if (offset > input->size || size > input->size - offset) {
        return FAIL(error, BPK_ERROR_CORRUPT, "the pack is cut short");
    }
    if (size == 0) {
        return BPK_OK;
    }
    if (input->memory) {
        memcpy(buffer, input->memory + input->start + offset, size);
    } else if (input->has_arrived && !input->has_arrived(input->user, input->start + offset, size)) {
        return FAIL(error, BPK_ERROR_NOT_YET, "%zu bytes at offset %" PRIu64 " have not arrived yet", size, offset);
    } else if (!input->read(input->user, input->start + offset, buffer, size)) {
        return FAIL(error, BPK_ERROR_IO, "cannot read %zu bytes at offset %" PRIu64, size, offset);
    }
    return BPK_OK;
}
