#include "packer/cli/output.h"

#include "packer/cli/console.h"
#include "packer/os/console.h"
#include "packer/os/output.h"
#include "packer/song/base/blame.h"

#define FAIL_TO_WRITE(error, path, failure)                                                                            \
    FAIL_IN(error, path, BPK_ERROR_IO, "cannot write: %s", bpki_os_message(failure))

static bpk_result take_into_stream(void *stream, const uint8_t *data, size_t size, bpk_error *error) {
    return fwrite(data, 1, size, stream) == size ? BPK_OK : FAIL_TO_WRITE(error, "", errno);
}

static bpk_result write_to_stream(const char *path, const char *pack, output_writer write, void *user,
                                  bpk_error *error) {
    FILE *stream = stdout;
    os_error failure = is_standard_output(path) ? 0 : os_open_device(path, &stream);
    if (failure) {
        return FAIL_TO_WRITE(error, path, failure);
    }
    bpk_result result = write(user, (byte_sink){take_into_stream, stream}, error);
    if (ferror(stream)) {
        bpki_error_locate(error, stream == stdout ? "standard output" : path, 0);
    } else {
        blame_pack(result, pack, error);
    }
    if (stream != stdout && fclose(stream) != 0 && result == BPK_OK) {
        return FAIL_TO_WRITE(error, path, errno);
    }
    return result;
}

static bool is_the_source(const char *path, const char *source) {
    os_status written, read;
    return bpki_os_status(path, &written) == 0 && bpki_os_status(source, &read) == 0 && is_same_file(&written, &read);
}

static bpk_result write_to_file(const char *path, const char *pack, output_writer write, void *user, bpk_error *error) {
    bpk_result result = kind_at(path) == OS_NOTHING ? BPK_ERROR_NOT_A_PACK : bpk_packer_detect_pack(path, error);
    if (result == BPK_OK) {
        return FAIL_IN(error, path, BPK_ERROR_IO, "this is a pack, so it is not replaced; choose another output");
    }
    if (result != BPK_ERROR_NOT_A_PACK) {
        return result;
    }
    if (is_the_source(path, pack)) {
        return FAIL_IN(error, path, BPK_ERROR_IO, "this is the source, so it is not replaced; choose another output");
    }
    output_file file;
    result = bpki_output_open_path(&file, path, error);
    if (result == BPK_OK) {
        result = blame_pack(write(user, bpki_output_sink(&file), error), pack, error);
    }
    return bpki_output_close(&file, result, false, error);
}

int write_output(const command_line *line, const char *path, output_writer write, void *user) {
    os_kind kind = kind_at(path);
    /* A device or a pipe cannot be replaced. */
    bool is_stream = is_standard_output(path) || (kind != OS_NOTHING && kind != OS_FILE);
    bpk_error error;
    bpk_result result = is_stream ? write_to_stream(path, line->operands[0], write, user, &error)
                                  : write_to_file(path, line->operands[0], write, user, &error);
    return conclude(result, &error);
}
