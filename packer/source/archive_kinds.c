#include "packer/source/archive_kinds.h"

#include "packer/base/path.h"

#include <archive.h>

static const struct {
    const char *extension, *signature;
    int (*support)(struct archive *reader);
} kinds[] = {
    {".zip", "PK", archive_read_support_format_zip_seekable},
    {".7z", "7z\xBC\xAF", archive_read_support_format_7zip},
    {".rar", "Rar!", archive_read_support_format_rar},
    {".rar", "Rar!", archive_read_support_format_rar5},
};

bool bpki_is_archive(const char *path, os_kind kind) {
    for (size_t i = 0; i < COUNT_OF(kinds) && kind == OS_FILE; i++) {
        if (equals_in_any_case(bpki_extension(path), kinds[i].extension)) {
            return true;
        }
    }
    return false;
}

bool bpki_starts_like_an_archive(const os_file *file) {
    char start[4];
    bool is_read = bpki_os_read_at(file, 0, start, sizeof start) == 0;
    for (size_t i = 0; i < COUNT_OF(kinds) && is_read; i++) {
        if (memcmp(start, kinds[i].signature, strlen(kinds[i].signature)) == 0) {
            return true;
        }
    }
    return false;
}

void bpki_support_archive_kinds(struct archive *reader) {
    for (size_t i = 0; i < COUNT_OF(kinds); i++) {
        kinds[i].support(reader);
    }
}
