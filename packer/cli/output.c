#include "packer/cli/output.h"

#include "packer/cli/console.h"
#include "packer/os/console.h"
#include "packer/os/output.h"
#include "packer/song/base/blame.h"
#include "packer/song/os/paths.h"

/* A device or a pipe has no format, and cannot be replaced. */
static bool is_stream(const char *path) {
    os_kind kind = kind_at(path);
    return is_standard_output(path) || (kind != OS_NOTHING && kind != OS_FILE);
}

static bool is_the_source(const char *path, const char *source) {
    os_status written, read;
    return bpki_os_status(path, &written) == 0 && bpki_os_status(source, &read) == 0 && is_same_file(&written, &read);
}

static bpk_result require_neither_pack_nor_source(const char *path, const char *source, bpk_error *error) {
    bpk_result result = kind_at(path) == OS_NOTHING ? BPK_ERROR_NOT_A_PACK : bpk_packer_detect_pack(path, error);
    if (result == BPK_OK) {
        return FAIL_IN(error, path, BPK_ERROR_IO, "this is a pack, so it is not replaced; choose another output");
    }
    if (result != BPK_ERROR_NOT_A_PACK) {
        return result;
    }
    if (is_the_source(path, source)) {
        return FAIL_IN(error, path, BPK_ERROR_IO, "this is the source, so it is not replaced; choose another output");
    }
    return BPK_OK;
}

/* ---- Formats. */

static bool refuse_extension(const command_line *line, const char *path, const char *what) {
    bpk_error error;
    /* Those would be the greater mistakes. */
    if (require_neither_pack_nor_source(path, line->operands[0], &error) == BPK_OK) {
        (void)FAIL_IN(&error, path, BPK_ERROR_ARGUMENT, "the output would be %s, not %s: choose another name", what,
                      bpki_extension(bpki_disk_base_name(path)));
    }
    print_error(&error);
    return false;
}

bool check_extension(const command_line *line, const char *path, const char *const *extensions, const char *formats) {
    const char *name = bpki_disk_base_name(path);
    return is_stream(path) || !*bpki_extension(name) || bpki_has_extension(name, extensions) ||
           refuse_extension(line, path, formats);
}

/* A row without a signature is for files whose own name says that they are of that format. */
static const struct {
    const char *extensions[5], *signature;
} formats[] = {
    {{".wav", ".wave"}, "RIFF"},
    {{".ogg", ".oga", ".opus"}, "OggS"},
    {{".flac"}, "fLaC"},
    {{".mp3"}, "ID3"},
    {{".png"}, "\x89PNG"},
    {{".jpg", ".jpeg"}, "\xFF\xD8\xFF"},
    {{".bmp"}, "BM"},
    {{".gif"}, "GIF8"},
    {{".zip"}, "PK"},
    {{".bms", ".bme", ".bml", ".pms"}, NULL},
    {{".mpg", ".mpeg", ".m1v", ".m2v"}, NULL},
    {{".mp4", ".m4v", ".m4a"}, NULL},
    {{".aif", ".aiff"}, NULL},
    {{".tif", ".tiff"}, NULL},
};
static const char *const other_formats[] = {".bmson", ".aac",  ".wma", ".mid", ".tga", ".webp", ".svg", ".avi",
                                            ".wmv",   ".webm", ".mkv", ".mov", ".flv", ".pdf",  ".7z",  ".rar",
                                            ".lzh",   ".tar",  ".gz",  ".tgz", ".xz",  NULL};

static bool fits_its_name(const char *name, byte_cursor start, const char *own_name) {
    for (size_t i = 0; i < COUNT_OF(formats); i++) {
        const char *signature = formats[i].signature;
        if (bpki_has_extension(name, formats[i].extensions)) {
            return bpki_has_extension(own_name, formats[i].extensions) ||
                   (signature && start.left >= strlen(signature) &&
                    memcmp(start.at, signature, strlen(signature)) == 0);
        }
    }
    return !bpki_has_extension(name, other_formats) ||
           equals_in_any_case(bpki_extension(name), bpki_extension(own_name));
}

bool check_against_formats(const command_line *line, const char *path, byte_cursor start, const char *own_name,
                           const char *what) {
    return is_stream(path) || fits_its_name(bpki_disk_base_name(path), start, own_name) ||
           refuse_extension(line, path, what);
}

/* ---- Writing. */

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

static bpk_result require_same_bytes(const char *path, const char *source, output_writer write, void *user,
                                     bpk_error *error) {
    file_comparison there;
    if (bpki_comparison_open(&there, path)) {
        bpk_result result = write(user, (byte_sink){bpki_compare_piece, &there}, error);
        if (!bpki_comparison_close(&there, result)) {
            return blame_pack(result, source, error);
        }
    }
    return FAIL_HINTING(error, BPK_HINT_OVERWRITE, path, BPK_ERROR_IO,
                        "the file exists, and is not an output as bmspack left it");
}

static bpk_result write_to_file(const command_line *line, const char *path, output_writer write, void *user,
                                bpk_error *error) {
    const char *source = line->operands[0];
    bpk_result result = require_neither_pack_nor_source(path, source, error);
    if (result != BPK_OK) {
        return result;
    }
    os_status existing;
    if (!line->force && bpki_os_link_status(path, &existing) == 0 && !bpk_export_is_output(path)) {
        return require_same_bytes(path, source, write, user, error);
    }
    output_file file;
    result = bpki_output_open_path(&file, path, error);
    if (result == BPK_OK) {
        result = blame_pack(write(user, bpki_output_sink(&file), error), source, error);
    }
    return bpki_output_close(&file, result, false, error);
}

int write_output(const command_line *line, const char *path, output_writer write, void *user) {
    bpk_error error;
    bpk_result result = is_stream(path) ? write_to_stream(path, line->operands[0], write, user, &error)
                                        : write_to_file(line, path, write, user, &error);
    return conclude(result, &error);
}
