#include "packer/os/output.h"

#include <stdlib.h>

static bpk_result fail_to_write(const output_file *output, os_error failure, bpk_error *error) {
    if (failure == ENOMEM) {
        return FAIL_MEMORY(error);
    }
    return FAIL_IN(error, output->label, BPK_ERROR_IO, "cannot write: %s", bpki_os_message(failure));
}

bpk_result bpki_output_open(output_file *output, const os_folder *folder, const char *name, const char *label,
                            bpk_error *error) {
    *output = (output_file){.label = label};
    output->failure = bpki_os_atomic_open(folder, name, &output->draft);
    return output->failure ? fail_to_write(output, output->failure, error) : BPK_OK;
}

bpk_result bpki_output_open_path(output_file *output, const char *path, bpk_error *error) {
    char *target;
    bool exists = bpki_os_real_path(path, &target) == 0;
    bpk_result result = bpki_output_open(output, NULL, exists ? target : path, path, error);
    free(target);
    return result;
}

bool bpki_output_write(void *user, uint64_t offset, const void *data, size_t size) {
    output_file *output = user;
    if (!output->failure) {
        output->failure = bpki_os_write_at(bpki_os_atomic_file(output->draft), offset, data, size);
    }
    return !output->failure;
}

static bpk_result append(void *user, const uint8_t *data, size_t size, bpk_error *error) {
    output_file *output = user;
    uint64_t end = bpki_os_atomic_file(output->draft)->size;
    return bpki_output_write(output, end, data, size) ? BPK_OK : fail_to_write(output, output->failure, error);
}

byte_sink bpki_output_sink(output_file *output) {
    return (byte_sink){append, output};
}

bpk_result bpki_output_close(output_file *output, bpk_result result, bool durable, bpk_error *error) {
    if (result == BPK_OK && !output->failure) {
        output->failure = bpki_os_atomic_publish(output->draft, durable);
    }
    bpki_os_atomic_close(output->draft);
    /* The system's reason says more than whatever the writer made of it. */
    return output->failure ? fail_to_write(output, output->failure, error) : result;
}
