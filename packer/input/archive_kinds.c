#include "packer/input/archive_kinds.h"

#include "packer/song/base/path.h"
#include "packer/song/source/song_rules.h"

#include <archive.h>

static const struct {
    const char *signature; /* NULL if it has none at its start */
    int (*support)(struct archive *reader);
} formats[] = {
    {"PK", archive_read_support_format_zip_seekable}, {"7z\xBC\xAF", archive_read_support_format_7zip},
    {"Rar!", archive_read_support_format_rar},        {"Rar!", archive_read_support_format_rar5},
    {NULL, archive_read_support_format_tar},          {NULL, archive_read_support_format_lha},
};

/* What a tar may be compressed with. Without the library for one, libarchive would start another program. */
static const struct {
    const char *(*library_version)(void);
    int (*support)(struct archive *reader);
} filters[] = {
    {archive_zlib_version, archive_read_support_filter_gzip},
    {archive_bzlib_version, archive_read_support_filter_bzip2},
    {archive_liblzma_version, archive_read_support_filter_xz},
    {archive_liblzma_version, archive_read_support_filter_lzma},
    {archive_liblzma_version, archive_read_support_filter_lzip},
    {archive_liblz4_version, archive_read_support_filter_lz4},
    {archive_libzstd_version, archive_read_support_filter_zstd},
    {archive_version_string, archive_read_support_filter_compress},
};

bool bpki_is_archive_name(const char *path) {
    static const char *const extensions[] = {".zip", ".7z",   ".rar", ".lzh",  ".lha", ".tar",
                                             ".tgz", ".tbz2", ".tbz", ".tzst", ".txz", NULL};
    static const char *const tar_endings[] = {".gz", ".bz2", ".xz", ".lzma", ".lz", ".lz4", ".zst", ".z", NULL};
    bool follows_tar = bpki_whole_extension(path) != bpki_extension(path);
    return !bpki_is_sidecar(path) &&
           (bpki_has_extension(path, extensions) || (follows_tar && bpki_has_extension(path, tar_endings)));
}

bool bpki_starts_like_an_archive(file_span span) {
    char start[4];
    bool is_read = read_span(span, 0, start, sizeof start) == 0;
    for (size_t i = 0; i < COUNT_OF(formats) && is_read; i++) {
        const char *signature = formats[i].signature;
        if (signature && memcmp(start, signature, strlen(signature)) == 0) {
            return true;
        }
    }
    return false;
}

void bpki_support_archive_kinds(struct archive *reader) {
    for (size_t i = 0; i < COUNT_OF(formats); i++) {
        formats[i].support(reader);
    }
    for (size_t i = 0; i < COUNT_OF(filters); i++) {
        if (filters[i].library_version()) {
            filters[i].support(reader);
        }
    }
}

bool bpki_may_be_solid(struct archive *reader) {
    return archive_format(reader) == ARCHIVE_FORMAT_7ZIP || archive_format(reader) == ARCHIVE_FORMAT_RAR_V5 ||
           archive_filter_code(reader, 0) != ARCHIVE_FILTER_NONE;
}
