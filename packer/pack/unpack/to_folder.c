/* Writing a pack's files into a folder. Names come from a stranger, so each is vetted, and each folder on its way is
 * opened without following links. */
#include "chunkspec/base/deflate.h"
#include "packer/build/fingerprint.h"
#include "packer/input/packed_file.h"
#include "packer/os/output.h"
#include "packer/pack/unpack/names.h"
#include "packer/pack/unpack/unpack.h"
#include "packer/song/os/paths.h"

#include <inttypes.h>
#include <stdlib.h>

#define SAFE_CHARACTERS ".0123456789ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz"
#define MAX_SAFE_EXTENSION 8u

/* Where one file goes. */
typedef struct destination {
    uint32_t number;
    const char *name; /* in its folder */
    char *path;       /* for messages */
    const os_folder *folder;
    os_folder *opened; /* the same, unless that is the root */
} destination;

static bpk_result fail_on_folder(const unpacking *job, const char *path, os_error failure) {
    return FAIL_IN(job->error, path, BPK_ERROR_IO, "cannot write: %s",
                   failure == ENOTDIR ? "a file or a link stands where its folder should be"
                                      : bpki_os_message(failure));
}

/* Close the destination after a failure too. */
static os_error open_destination(const unpacking *job, const os_folder *root, uint32_t number, bool create,
                                 destination *to) {
    const char *name = source_at(&job->source, number)->disk_name;
    *to = (destination){.number = number, .name = name, .path = bpki_disk_join(job->output, name), .folder = root};
    os_error failure = to->path ? 0 : ENOMEM;
    for (const char *slash; !failure && (slash = strchr(to->name, '/')); to->name = slash + 1) {
        char *component = bpki_copy_start(to->name, (size_t)(slash - to->name));
        os_folder *inner = NULL;
        failure = component ? bpki_os_folder_enter(to->folder, component, create, &inner) : ENOMEM;
        free(component);
        bpki_os_folder_close(to->opened);
        to->folder = to->opened = inner;
    }
    return failure;
}

static void close_destination(destination *to) {
    bpki_os_folder_close(to->opened);
    free(to->path);
}

static bool is_there_already(const unpacking *job, const destination *to) {
    os_status status;
    (void)bpki_os_status(to->path, &status);
    source_file there = bpki_disk_file(to->path, &status);
    file_digest on_disk, packed;
    return bpki_digest_file(&job->source, &there, &job->reporter, &on_disk, NULL) == BPK_OK &&
           bpki_digest_file(&job->source, source_at(&job->source, to->number), &job->reporter, &packed, NULL) ==
               BPK_OK &&
           digests_are_equal(&on_disk, &packed);
}

static bpk_result require_room(unpacking *job, const destination *to) {
    os_kind kind = bpki_os_folder_look_up(to->folder, to->name);
    if (kind == OS_FOLDER) {
        return FAIL_IN(job->error, to->path, BPK_ERROR_IO, "a folder is in the way, so nothing was unpacked");
    }
    bool overwrites = job->source.options->flags & BPK_PACKER_OVERWRITE;
    if (overwrites && kind == OS_FILE && bpk_packer_detect_pack(to->path, NULL) == BPK_OK &&
        !is_there_already(job, to)) {
        return FAIL_IN(job->error, to->path, BPK_ERROR_IO, "a pack is in the way, so nothing was unpacked");
    }
    if (kind == OS_NOTHING || overwrites || (job->is_of_library && kind == OS_FILE && is_there_already(job, to))) {
        return BPK_OK;
    }
    return FAIL_HINTING(job->error, BPK_HINT_OVERWRITE, to->path, BPK_ERROR_IO,
                        "the file exists, so nothing was unpacked");
}

typedef struct progress_sink {
    unpacking *job;
    output_file *file;
} progress_sink;

static bpk_result take_and_tell(void *user, const uint8_t *data, size_t size, bpk_error *error) {
    const progress_sink *sink = user;
    unpacking *job = sink->job;
    bpk_result result = bpki_output_sink(sink->file).take(sink->file, data, size, error);
    return result == BPK_OK ? advance_unpacking(job, size, error) : result;
}

static bool refuses_name(os_error failure) {
    return failure == ENAMETOOLONG || failure == EINVAL || failure == EILSEQ;
}

/* A file that the pack cannot give back is only noted. `failure` is the disk's, if it had one. */
static bpk_result write_file(unpacking *job, const destination *to, os_error *failure) {
    output_file file;
    bpk_result result = bpki_output_open(&file, to->folder, to->name, to->path, job->error);
    bpk_error fault = {0};
    if (result == BPK_OK) {
        result = bpki_export_file(job->source.pack, to->number,
                                  (byte_sink){take_and_tell, &(progress_sink){job, &file}}, &fault);
    }
    bpk_result closed = bpki_output_close(&file, result, false, job->error);
    *failure = file.failure;
    if (file.failure || fault.result == BPK_OK) {
        return closed;
    }
    return bpki_note_loss(&job->losses, &job->reporter, source_at(&job->source, to->number)->name, &fault, job->error);
}

typedef enum unpack_step { LOOK_FOR_ROOM, WRITE } unpack_step;

static bpk_result try_step(unpacking *job, const os_folder *root, uint32_t number, unpack_step step,
                           os_error *failure) {
    destination to;
    *failure = open_destination(job, root, number, step == WRITE, &to);
    bpk_result result = BPK_OK;
    if (!*failure) {
        result = step == WRITE ? write_file(job, &to, failure) : require_room(job, &to);
    } else if (*failure == ENOMEM) {
        result = FAIL_MEMORY(job->error);
    } else if (step == WRITE || (*failure != ENOENT && !refuses_name(*failure))) {
        result = fail_on_folder(job, to.path, *failure);
    }
    close_destination(&to);
    return result;
}

/* For a disk whose rules are stricter than it lets on. The new name lies at the top, and is one that any disk takes. */
static bpk_result write_under_safe_name(unpacking *job, const os_folder *root, uint32_t number, os_error refusal) {
    source_file *file = source_at(&job->source, number);
    const char *extension = bpki_extension(file->disk_name);
    bool is_plain = strlen(extension) <= MAX_SAFE_EXTENSION && !extension[strspn(extension, SAFE_CHARACTERS)];
    char *name = bpki_format("renamed-%" PRIu32 "-%08" PRIX32 "%s", number,
                             bpki_crc32(0, file->disk_name, strlen(file->disk_name)), is_plain ? extension : "");
    if (!name) {
        return FAIL_MEMORY(job->error);
    }
    bpki_report(&job->reporter, BPK_FINDING_ODD_FILE, file->disk_name, 0,
                "this disk refuses the name (%s), so it is unpacked as %s", bpki_os_message(refusal), name);
    free(file->disk_name);
    file->disk_name = name;
    bpk_result result = try_step(job, root, number, LOOK_FOR_ROOM, &refusal);
    return result == BPK_OK ? try_step(job, root, number, WRITE, &refusal) : result;
}

static bpk_result take_step(unpacking *job, const os_folder *root, uint32_t number, unpack_step step) {
    os_error failure;
    bpk_result result = try_step(job, root, number, step, &failure);
    if (result != BPK_OK && refuses_name(failure)) {
        result = write_under_safe_name(job, root, number, failure);
    }
    return result == BPK_OK ? advance_unpacking(job, 0, job->error) : result;
}

/* Windows gives a long name a short one too, such as "LONGNA~1.WAV", choosing one that is still free. */
static bool could_be_short_name(const char *path) {
    const size_t longest = sizeof "12345678.123" - 1;
    for (const char *name = path;; name++) {
        size_t length = strcspn(name, "/");
        if (length <= longest && memchr(name, '~', length)) {
            return true;
        }
        name += length;
        if (!*name) {
            return false;
        }
    }
}

static bpk_result write_files(unpacking *job, const os_folder *root, bool short_names) {
    bpk_result result = BPK_OK;
    for (uint32_t i = 0; i < source_count(&job->source) && result == BPK_OK; i++) {
        if (could_be_short_name(source_at(&job->source, i)->disk_name) == short_names) {
            result = take_step(job, root, i, WRITE);
        }
    }
    return result;
}

static bpk_result unpack_into_root(unpacking *job, const os_folder *root) {
    bpk_result result = bpki_choose_names(&job->source, bpki_os_folder_name_rules(root), &job->reporter, job->error);
    for (uint32_t i = 0; i < source_count(&job->source) && result == BPK_OK; i++) {
        result = take_step(job, root, i, LOOK_FOR_ROOM);
    }
    if (result != BPK_OK) {
        return result;
    }
    /* Written later, such a file would replace the one that had been given its name. */
    result = write_files(job, root, true);
    return result == BPK_OK ? write_files(job, root, false) : result;
}

bpk_result bpki_unpack_to_folder(unpacking *job) {
    bpk_result result = bpki_make_folders(job->output, job->error);
    if (result != BPK_OK) {
        return result;
    }
    os_folder *root;
    os_error failure = bpki_os_folder_open(job->output, &root);
    result = failure ? fail_on_folder(job, job->output, failure) : unpack_into_root(job, root);
    bpki_os_folder_close(root);
    return result;
}
