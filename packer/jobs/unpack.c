/* Writing a pack's files into a folder. Names come from a stranger, so each is vetted, and each folder on its way is
 * opened without following links. */
#include "packer/base/table.h"
#include "packer/export/export.h"
#include "packer/jobs/pack.h"
#include "packer/os/output.h"
#include "packer/text/names.h"

#include <errno.h>
#include <fcntl.h>
#include <stdlib.h>
#include <strings.h>
#include <unistd.h>

typedef struct unpacking {
    song_source source;
    song_reporter *reporter;
    const char *folder;
    int root;
    bpk_error *error;
} unpacking;

/* The name that the file would get: with the extension of what it now is. */
static char *exported_name(const song_source *source, uint32_t number) {
    const char *name = source_at(source, number)->disk_name, *extension = bpki_export_extension(source->pack, number);
    return extension && strcasecmp(bpki_extension(name), extension) != 0
               ? bpki_format("%.*s%s", (int)(bpki_extension(name) - name), name, extension)
               : strdup(name);
}

/* Charts find exported media under its new extension too. Files that would share a name all keep their own, or a chart
 * might find the wrong one. */
static bpk_result rename_exported(const unpacking *job) {
    const song_source *source = &job->source;
    lookup_table first_claims = {0};
    bool *is_contested = bpki_allocate_zeroed(NULL, source_count(source), sizeof *is_contested, job->error);
    bool failed = !is_contested, has_exported = false;
    for (uint32_t i = 0; i < source_count(source) && !failed; i++) {
        char *name = exported_name(source, i), *key = name ? bpki_name_key(name) : NULL;
        uint32_t first = key ? bpki_table_add(&first_claims, key, strlen(key), i) : i;
        is_contested[first] = is_contested[i] = first != i;
        failed = !key || first_claims.failed;
        has_exported |= bpki_export_extension(source->pack, i) != NULL;
        free(key);
        free(name);
    }
    for (uint32_t i = 0; i < source_count(source) && !failed; i++) {
        if (!is_contested[i]) {
            char *name = exported_name(source, i);
            failed = !name;
            free(source_at(source, i)->disk_name);
            source_at(source, i)->disk_name = name;
        }
    }
    if (has_exported) {
        bpki_report(job->reporter, FINDING_FILE, "", 0,
                    "an instant pack has no original sounds and images, so they are written as WAV and PNG");
    }
    free(is_contested);
    bpki_table_free(&first_claims);
    return failed ? FAIL_MEMORY(job->error) : BPK_OK;
}

/* Opens the folder that holds `name`. Returns -1 with errno set if it cannot. */
static int open_parent(const unpacking *job, const char *name, bool create) {
    int folder = fcntl(job->root, F_DUPFD_CLOEXEC, 0);
    for (const char *slash; folder >= 0 && (slash = strchr(name, '/')); name = slash + 1) {
        char *component = strndup(name, (size_t)(slash - name));
        bool exists = component && (!create || mkdirat(folder, component, 0777) == 0 || errno == EEXIST);
        int inner = exists ? openat(folder, component, O_RDONLY | O_DIRECTORY | O_NOFOLLOW | O_CLOEXEC) : -1,
            cause = errno;
        free(component);
        close(folder);
        folder = inner;
        errno = cause;
    }
    return folder;
}

static bpk_result fail_on_parent(const unpacking *job, const char *path) {
    bool is_blocked = errno == ENOTDIR || errno == ELOOP;
    return FAIL_IN(job->error, path, BPK_ERROR_IO, "cannot write: %s",
                   is_blocked ? "a file or a link stands where its folder should be" : strerror(errno));
}

static bpk_result require_room(const unpacking *job, uint32_t number, const char *path) {
    const char *name = source_at(&job->source, number)->disk_name;
    int parent = open_parent(job, name, false);
    if (parent < 0) {
        return errno == ENOENT ? BPK_OK : fail_on_parent(job, path);
    }
    struct stat status;
    bool exists = fstatat(parent, bpki_base_name(name), &status, AT_SYMLINK_NOFOLLOW) == 0;
    close(parent);
    if (exists && S_ISDIR(status.st_mode)) {
        return FAIL_IN(job->error, path, BPK_ERROR_IO, "a folder is in the way, so nothing was unpacked");
    }
    if (exists && !(job->reporter->options->flags & BPK_PACKER_OVERWRITE)) {
        return FAIL_IN(job->error, path, BPK_ERROR_IO,
                       "the file exists, so nothing was unpacked: use --force to overwrite");
    }
    return BPK_OK;
}

static bpk_result write_file(const unpacking *job, uint32_t number, const char *path) {
    const char *name = source_at(&job->source, number)->disk_name;
    int parent = open_parent(job, name, true);
    if (parent < 0) {
        return fail_on_parent(job, path);
    }
    output_file file;
    bpk_result result = bpki_output_open(&file, parent, bpki_base_name(name), path, job->error);
    if (result == BPK_OK) {
        result = bpki_blame_pack(bpki_export_file(job->source.pack, number, bpki_output_sink(&file), job->error),
                                 job->source.label, job->error);
    }
    result = bpki_output_close(&file, result, false, job->error);
    close(parent);
    return result;
}

static bpk_result for_each_file(const unpacking *job, bpk_result (*act)(const unpacking *, uint32_t, const char *)) {
    bpk_result result = BPK_OK;
    uint64_t done = 0;
    for (uint32_t i = 0; i < source_count(&job->source) && result == BPK_OK; i++) {
        char *path = bpki_path_join(job->folder, source_at(&job->source, i)->disk_name);
        result = path ? act(job, i, path) : FAIL_MEMORY(job->error);
        free(path);
        done += act == write_file ? source_at(&job->source, i)->size : 0;
        if (result == BPK_OK) {
            result = bpki_report_progress(job->reporter, done, job->source.pack->summary->source_size, job->error);
        }
    }
    return result;
}

static bpk_result vet_names(const unpacking *job) {
    lookup_table names = {0};
    bpk_result result = BPK_OK;
    for (uint32_t i = 0; i < source_count(&job->source) && result == BPK_OK; i++) {
        const char *name = source_at(&job->source, i)->disk_name;
        if (!bpki_path_stays_inside(name) || !table_add_is_new(&names, name)) {
            result =
                FAIL_IN(job->error, job->source.label, BPK_ERROR_CORRUPT,
                        "the name \"%s\" leads outside the folder or is used twice, so nothing was unpacked", name);
        }
    }
    bpki_table_free(&names);
    return result;
}

static bpk_result unpack_files(unpacking *job) {
    bpk_result result = vet_names(job);
    if (result == BPK_OK) {
        result = rename_exported(job);
    }
    if (result == BPK_OK) {
        result = bpki_make_folders(job->folder, job->error);
    }
    if (result != BPK_OK) {
        return result;
    }
    job->root = open(job->folder, O_RDONLY | O_DIRECTORY | O_CLOEXEC);
    result = job->root >= 0 ? for_each_file(job, require_room) : fail_on_parent(job, job->folder);
    if (result == BPK_OK) {
        result = for_each_file(job, write_file);
    }
    if (job->root >= 0) {
        close(job->root);
    }
    return result;
}

bpk_result bpki_unpack(const char *folder, song_reporter *reporter, bpk_error *error) {
    unpacking job = {source_labelled(reporter->source), reporter, folder, -1, error};
    bpk_result result = bpki_list_pack(&job.source, error);
    if (result == BPK_OK) {
        result = unpack_files(&job);
    }
    bpki_source_close(&job.source);
    return result;
}

bpk_result bpk_packer_unpack(const char *pack, const char *folder, const bpk_packer_options *options,
                             bpk_error *error) {
    bpk_packer_options chosen;
    bpk_result result = bpki_packer_options(&chosen, options, error);
    return result == BPK_OK ? bpki_unpack(folder, &(song_reporter){.options = &chosen, .source = pack}, error) : result;
}
