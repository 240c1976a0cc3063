#include "packer/song/os/paths.h"

#include "packer/song/os/files.h"

#include <stdlib.h>

#ifdef _WIN32
#define IS_WINDOWS true
#else
#define IS_WINDOWS false
#endif

static bool is_separator(char character) {
    return character == '/' || (IS_WINDOWS && character == '\\');
}

static size_t drive_length(const char *path) {
    return IS_WINDOWS && has_drive_letter(path) ? 2 : 0;
}

char *bpki_disk_join(const char *folder, const char *name) {
    bool needs_separator = *name && *bpki_disk_base_name(folder);
    return bpki_format("%s%s%s", folder, needs_separator ? "/" : "", name);
}

const char *bpki_disk_base_name(const char *path) {
    size_t start = strlen(path);
    while (start > drive_length(path) && !is_separator(path[start - 1])) {
        start--;
    }
    return path + start;
}

char *bpki_disk_trim(const char *path) {
    size_t length = strlen(path);
    /* A root is nothing but its separator. */
    while (length > drive_length(path) + 1 && is_separator(path[length - 1])) {
        length--;
    }
    return bpki_copy_start(path, length);
}

char *bpki_disk_stem(const char *path) {
    char *trimmed = bpki_disk_trim(path), *real = NULL;
    if (!trimmed) {
        return NULL;
    }
    const char *name = bpki_disk_base_name(trimmed);
    /* "." and ".." are not what the folder is called. */
    if (!bpki_path_stays_inside(name) && bpki_os_real_path(path, &real) == 0) {
        name = bpki_disk_base_name(real);
    }
    bool is_pack = equals_in_any_case(bpki_extension(name), ".ck");
    const char *extension = is_pack ? bpki_extension(name) : bpki_whole_extension(name);
    char *stem = bpki_copy_start(name, kind_at(path) == OS_FOLDER ? strlen(name) : (size_t)(extension - name));
    free(real);
    free(trimmed);
    return stem;
}

bpk_result bpki_read_whole_file(const char *path, uint64_t limit, byte_buffer *bytes, bpk_error *error) {
    os_file file;
    bpk_result result = bpki_os_file_open(path, &file, error);
    if (result != BPK_OK) {
        bpki_error_locate(error, path, 0);
        return result;
    }
    uint8_t *room = file.size <= limit ? buffer_extend(bytes, file.size) : NULL;
    os_error failure = room ? bpki_os_read_at(&file, 0, room, bytes->size) : 0;
    if (file.size > limit) {
        result = FAIL_IN(error, path, BPK_ERROR_LIMIT, "the file passes the limit of %u MiB", (unsigned)(limit >> 20));
    } else if (failure) {
        result = FAIL_IN(error, path, BPK_ERROR_IO, "cannot read: %s", bpki_os_message(failure));
    } else {
        result = buffer_result(bytes, error);
    }
    bpki_os_file_close(&file);
    return result;
}

bool bpki_is_same_place(const char *path, const char *other) {
    char *real = NULL, *other_real = NULL;
    bool is_same = bpki_os_real_path(path, &real) == 0 && bpki_os_real_path(other, &other_real) == 0 &&
                   strcmp(real, other_real) == 0;
    free(real);
    free(other_real);
    return is_same;
}

bool bpki_lies_below(const char *path, const char *real_folder) {
    char *real;
    if (bpki_os_real_path(path, &real) != 0) {
        return false;
    }
    size_t length = strlen(real_folder);
    bool lies_below = lies_in(real, real_folder) && (!real[length] || real[length] == '/' || real[length - 1] == '/');
    free(real);
    return lies_below;
}

bpk_result bpki_make_folder_above(const char *path, bpk_error *error) {
    char *above = bpki_copy_start(path, (size_t)(bpki_disk_base_name(path) - path));
    bpk_result result = above ? bpki_make_folders(above, error) : FAIL_MEMORY(error);
    free(above);
    return result;
}

bpk_result bpki_make_folders(const char *path, bpk_error *error) {
    if (!*path || kind_at(path) == OS_FOLDER) {
        return BPK_OK;
    }
    char *folder = bpki_disk_trim(path);
    if (!folder) {
        return FAIL_MEMORY(error);
    }
    bool is_root = !*bpki_disk_base_name(folder);
    bpk_result result = is_root ? BPK_OK : bpki_make_folder_above(folder, error);
    os_error failure = result == BPK_OK ? bpki_os_make_folder(folder) : 0;
    /* Another thread may have been quicker. */
    if (failure && kind_at(folder) != OS_FOLDER) {
        result = FAIL_IN(error, folder, BPK_ERROR_IO, "cannot make the folder: %s",
                         failure == EEXIST ? "a file is in the way" : bpki_os_message(failure));
    }
    free(folder);
    return result;
}

bool bpki_has_memory_to_spare(void) {
    /* More than any of those libraries takes unchecked. */
    void *volatile spare = malloc(4u << 20);
    bool has_it = spare != NULL;
    free(spare);
    return has_it;
}
