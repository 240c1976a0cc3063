/* Mounting a library: checking the two folders, and looking after the mount until it ends. */
#include <bmspack/library.h>

#include "packer/library/log.h"
#include "packer/library/pack_list.h"
#include "packer/mount/tree.h"
#include "packer/pack/options.h"
#include "packer/song/os/paths.h"
#include "packer/song/source/file_kinds.h"
#include "packer/song/source/walk.h"

#include <stdlib.h>

/* More than there are cores, so that a slow read holds up no other. */
#define SPARE_THREADS 2u

typedef struct mounting {
    const char *given_library, *folder;
    bpk_packer_options options;
    mounted_library library;
    os_status mount_point;
    uint64_t pack_count;
    /* Any thread tells its findings to this listener, and the calling thread passes them on. */
    bpk_packer_options relay;
    os_mutex log_lock;
    byte_buffer log;
    bpk_result survey_result;
    bpk_error *error;
} mounting;

static void log_finding(void *user, const bpk_finding *finding) {
    mounting *job = user;
    bpki_os_lock(&job->log_lock);
    bpki_log_finding(&job->log, finding);
    bpki_os_unlock(&job->log_lock);
}

static void tell_finding(void *job, const bpk_finding *finding) {
    bpki_tell_finding(&((const mounting *)job)->options, finding);
}

/* Returns false if the caller wants to stop. */
static bool tell_caller(mounting *job) {
    bpki_os_lock(&job->log_lock);
    byte_buffer log = job->log;
    job->log = (byte_buffer){0};
    bpki_os_unlock(&job->log_lock);
    if (!log.failed) {
        bpki_log_replay(&log, (log_reader){.hear = tell_finding, .user = job});
    }
    bpki_buffer_free(&log);
    return bpki_tell_progress(&job->options, job->given_library, 0, 0, NULL) == BPK_OK;
}

static bpk_result find_library(mounting *job) {
    os_status status;
    os_error failure = bpki_os_status(job->given_library, &status);
    if (!failure) {
        failure = bpki_os_real_path(job->given_library, &job->library.path);
    }
    if (failure) {
        return FAIL_TO_OPEN(job->error, job->given_library, failure);
    }
    job->library.is_one_pack = status.kind != OS_FOLDER;
    return job->library.is_one_pack ? bpk_packer_detect_pack(job->given_library, job->error) : BPK_OK;
}

/* Mounting would hide whatever is in the folder. */
static bpk_result prepare_mount_point(mounting *job) {
    bpk_result result = bpki_make_folders(job->folder, job->error);
    if (result != BPK_OK) {
        return result;
    }
    byte_buffer names = {0};
    os_error failure = bpki_os_list_folder(job->folder, &names);
    bool is_empty = names.size == 0;
    bpki_buffer_free(&names);
    if (!failure) {
        failure = bpki_os_status(job->folder, &job->mount_point);
    }
    if (failure) {
        return FAIL_TO_OPEN(job->error, job->folder, failure);
    }
    if (!is_empty) {
        return FAIL_IN(job->error, job->folder, BPK_ERROR_IO,
                       "the folder is not empty: choose another, or end a mount that is there with `fusermount3 -u`");
    }
    return BPK_OK;
}

static bpk_result survey_entry(mounting *job, const walk_entry *entry) {
    if (is_same_file(&entry->status, &job->mount_point)) {
        return FAIL_IN(job->error, job->folder, BPK_ERROR_ARGUMENT,
                       "the folder lies in the library: choose one outside");
    }
    if (is_unreadable(entry) && !*entry->name) {
        return FAIL_TO_LIST(job->error, entry);
    }
    if (is_unreadable(entry)) {
        bpki_report_passed_over(&job->options, entry->path, bpki_os_message(entry->failure));
    } else if (entry->status.kind == OS_FILE && bpki_is_pack_name(entry->name)) {
        bool is_shown;
        if (bpki_note_library_pack(&job->library, entry->name, &entry->status, &is_shown) != 0) {
            return FAIL_MEMORY(job->error);
        }
        job->pack_count += is_shown;
    }
    return tell_caller(job) ? BPK_OK : FAIL_IN(job->error, job->given_library, BPK_ERROR_CANCELLED, "interrupted");
}

static walk_step survey_step(void *user, const walk_entry *entry) {
    mounting *job = user;
    job->survey_result = survey_entry(job, entry);
    return job->survey_result == BPK_OK ? WALK_ON : WALK_STOP;
}

/* Unreadable packs are named now, while someone is still listening. */
static bpk_result survey_library(mounting *job) {
    folder_walker walker = {.wants = bpki_wants_all_but_sidecars, .visit = survey_step, .user = job};
    if (bpki_walk(job->given_library, walker, job->error) != BPK_OK) {
        return BPK_ERROR_MEMORY;
    }
    if (job->survey_result == BPK_OK && job->pack_count == 0) {
        song_reporter reporter = {.listener = listener_of(&job->options), .source = job->given_library};
        bpki_report(&reporter, BPK_FINDING_ODD_FILE, "", 0, "there is no pack (.ck) to show below this folder yet");
    }
    return job->survey_result;
}

static bpk_result survey_pack(mounting *job) {
    folder_sources sources;
    os_error failure = bpki_find_folder_sources(&job->library, "", &sources);
    bool is_readable = !failure && sources.layers.count > 0;
    ARRAY_FREE(sources.layers);
    (void)tell_caller(job);
    return is_readable ? BPK_OK : FAIL_IN(job->error, job->given_library, BPK_ERROR_CORRUPT, "the pack cannot be read");
}

static bpk_result serve(mounting *job, os_mount *mount) {
    if (!bpki_os_mount_start(mount, bpki_os_thread_count(job->options.threads) + SPARE_THREADS)) {
        return FAIL_IN(job->error, job->folder, BPK_ERROR_MEMORY, "cannot start a thread");
    }
    for (bool goes_on = true; goes_on;) {
        goes_on = bpki_os_mount_wait(mount) && tell_caller(job);
    }
    return BPK_OK;
}

static bpk_result mount_tree(mounting *job, os_tree *tree, void (*ready)(void *user)) {
    char *real_folder;
    os_error failure = bpki_os_real_path(job->folder, &real_folder);
    if (failure) {
        return FAIL_TO_OPEN(job->error, job->folder, failure);
    }
    os_mount *mount;
    bpk_result result = bpki_os_mount_open(real_folder, tree, &mount, job->error);
    if (result == BPK_OK) {
        if (ready) {
            ready(job->options.user);
        }
        result = serve(job, mount);
        bpki_os_mount_close(mount);
        (void)tell_caller(job);
    }
    free(real_folder);
    return result;
}

static bpk_result check_folders(mounting *job) {
    bpk_result result = bpki_os_can_mount(job->folder, job->error);
    if (result != BPK_OK) {
        return result;
    }
    result = find_library(job);
    return result == BPK_OK ? prepare_mount_point(job) : result;
}

static bpk_result check_and_mount(mounting *job, void (*ready)(void *user)) {
    bpk_result result = check_folders(job);
    if (result != BPK_OK) {
        return result;
    }
    result = job->library.is_one_pack ? survey_pack(job) : survey_library(job);
    if (result != BPK_OK) {
        return result;
    }
    os_tree *tree = bpki_tree_open(&job->library);
    if (!tree) {
        return FAIL_MEMORY(job->error);
    }
    result = mount_tree(job, tree, ready);
    bpki_tree_close(tree);
    return result;
}

bpk_result bpk_library_mount(const char *library, const char *folder, const bpk_packer_options *options,
                             void (*ready)(void *user), bpk_error *error) {
    mounting job = {.given_library = library, .folder = folder, .error = error};
    bpk_result result = bpki_take_options(&job.options, options, 0, error);
    if (result != BPK_OK) {
        return result;
    }
    job.relay = (bpk_packer_options){.hear = log_finding, .user = &job};
    job.library.packs = (open_packs){.listener = &job.relay, .names.max_length = OS_MAX_NAME_LENGTH};
    bpki_os_mutex_init(&job.log_lock);
    result = check_and_mount(&job, ready);
    bpki_close_packs(&job.library.packs);
    free(job.library.path);
    bpki_buffer_free(&job.log);
    bpki_os_mutex_destroy(&job.log_lock);
    return result;
}
