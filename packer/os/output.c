#include "packer/os/output.h"

#include <stdlib.h>

static bpk_result fail_to_write(const output_file *output, bpk_error *error) {
    return output->failure == ENOMEM ? FAIL_MEMORY(error) : FAIL_TO_WRITE(error, output->label, output->failure);
}

bpk_result bpki_output_open(output_file *output, const os_folder *folder, const char *name, const char *label,
                            bpk_error *error) {
    *output = (output_file){.label = label};
    output->failure = bpki_os_atomic_open(folder, name, &output->draft);
    return output->failure ? fail_to_write(output, error) : BPK_OK;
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
    return bpki_output_write(output, end, data, size) ? BPK_OK : fail_to_write(output, error);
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
    return output->failure ? fail_to_write(output, error) : result;
}

bool bpki_comparison_open(file_comparison *comparison, const char *path) {
    os_status status;
    os_error failure = bpki_os_status(path, &status);
    *comparison = (file_comparison){.size = status.size};
    return !failure && bpki_os_open_for_reading(path, &comparison->file) == 0;
}

bpk_result bpki_compare_piece(void *user, const uint8_t *data, size_t size, bpk_error *error) {
    file_comparison *job = user;
    uint8_t there[1 << 15];
    for (size_t done = 0; done < size && !job->differs; done += sizeof there) {
        size_t count = size - done < sizeof there ? size - done : sizeof there;
        job->differs =
            bpki_os_read_at(&job->file, job->offset, there, count) != 0 || memcmp(there, data + done, count) != 0;
        job->offset += count;
    }
    return job->differs ? FAIL(error, BPK_ERROR_CANCELLED, "the bytes differ") : BPK_OK;
}

bool bpki_comparison_close(file_comparison *comparison, bpk_result result) {
    bpki_os_file_close(&comparison->file);
    return comparison->differs || (result == BPK_OK && comparison->offset != comparison->size);
}
