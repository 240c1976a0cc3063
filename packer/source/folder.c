/* Listing the files below a folder. */
#include "packer/os/output.h"
#include "packer/selection.h"
#include "packer/source/source.h"
#include "packer/text/encoding.h"
#include "packer/text/names.h"

#include <dirent.h>
#include <errno.h>
#include <fcntl.h>
#include <stdlib.h>
#include <unistd.h>

typedef struct folder_walk {
    song_source *source;
    song_reporter *reporter;
    char *real_root; /* ends in '/' */
    struct stat output;
    bpk_error *error;
} folder_walk;

static bool link_stays_inside(const folder_walk *walk, const char *path) {
    char *target = realpath(path, NULL);
    bool inside = target && strncmp(target, walk->real_root, strlen(walk->real_root)) == 0;
    free(target);
    return inside;
}

static bpk_result add_file(song_source *source, const char *path, const char *name, const struct stat *status,
                           bpk_error *error) {
    source_file file = {.path = strdup(path),
                        .encoding = "",
                        .size = (uint64_t)status->st_size,
                        .modified = status->st_mtim,
                        .packed = BPK_NO_FILE};
    file.disk_name = file.path ? strdup(name) : NULL;
    return bpki_source_add(source, file, error);
}

static bpk_result walk_folder(const folder_walk *walk, const char *path, const char *name);

/* Follows a link to a file of the song. Returns why the entry cannot be taken, or NULL. */
static const char *examine(const folder_walk *walk, const char *path, struct stat *status) {
    if (lstat(path, status) != 0) {
        return strerror(errno);
    }
    if (S_ISDIR(status->st_mode)) {
        return NULL;
    }
    if (S_ISLNK(status->st_mode) && (!link_stays_inside(walk, path) || stat(path, status) != 0)) {
        return "it is a link that leads out of the song's folder, or nowhere";
    }
    if (!S_ISREG(status->st_mode)) {
        return S_ISDIR(status->st_mode) ? "it is a link to a folder" : "it is not a regular file";
    }
    return faccessat(AT_FDCWD, path, R_OK, AT_EACCESS) != 0 ? strerror(errno) : NULL;
}

static bpk_result take_entry(const folder_walk *walk, const char *path, const char *name) {
    /* What is left out earns no warning and counts towards no limit. Other names wait until they are decoded. */
    if (bpki_is_utf8(cursor_over(name, strlen(name))) && bpki_is_excluded(walk->reporter->options, name)) {
        return BPK_OK;
    }
    struct stat status = {0};
    const char *why_not = examine(walk, path, &status);
    if (why_not) {
        bpki_report(walk->reporter, FINDING_FILE, name, 0, "cannot be read, so it is left out: %s", why_not);
        return BPK_OK;
    }
    if (S_ISDIR(status.st_mode)) {
        return walk_folder(walk, path, name);
    }
    return is_same_file(&status, &walk->output) || strcmp(bpki_extension(name), TEMPORARY_EXTENSION) == 0
               ? BPK_OK
               : add_file(walk->source, path, name, &status, walk->error);
}

static bpk_result walk_folder(const folder_walk *walk, const char *path, const char *name) {
    DIR *folder = opendir(path);
    if (!folder && *name) {
        bpki_report(walk->reporter, FINDING_FILE, name, 0, "the folder cannot be read, so it is left out: %s",
                    strerror(errno));
        return BPK_OK;
    }
    bpk_result result = BPK_OK;
    for (const struct dirent *entry; folder && result == BPK_OK && (errno = 0, entry = readdir(folder));) {
        if (bpki_path_stays_inside(entry->d_name)) {
            char *entry_path = bpki_path_join(path, entry->d_name), *entry_name = bpki_path_join(name, entry->d_name);
            result = entry_path && entry_name ? take_entry(walk, entry_path, entry_name) : FAIL_MEMORY(walk->error);
            free(entry_path);
            free(entry_name);
        }
    }
    if (result == BPK_OK && errno) {
        result = FAIL_IN(walk->error, path, BPK_ERROR_IO, "cannot read the folder: %s", strerror(errno));
    }
    if (folder) {
        closedir(folder);
    }
    return result;
}

bpk_result bpki_list_path(song_source *source, const char *path, const char *output, song_reporter *reporter,
                          bpk_error *error) {
    struct stat status;
    if (stat(path, &status) != 0) {
        return FAIL_IN(error, path, BPK_ERROR_IO, "cannot open: %s", strerror(errno));
    }
    struct stat output_status;
    if (!output || stat(output, &output_status) != 0) {
        output_status = (struct stat){0};
    }
    if (S_ISREG(status.st_mode)) {
        return is_same_file(&status, &output_status) ? BPK_OK
                                                     : add_file(source, path, bpki_base_name(path), &status, error);
    }
    if (!S_ISDIR(status.st_mode)) {
        return FAIL_IN(error, path, BPK_ERROR_SOURCE, "this is not a file or a folder");
    }
    char *real_path = realpath(path, NULL);
    if (!real_path) {
        return FAIL_IN(error, path, BPK_ERROR_IO, "cannot open: %s", strerror(errno));
    }
    folder_walk walk = {source, reporter, bpki_format("%s/", real_path), output_status, error};
    bpk_result result = walk.real_root ? walk_folder(&walk, path, "") : FAIL_MEMORY(error);
    free(walk.real_root);
    free(real_path);
    return result;
}
