#include "packer/library/run.h"

#include "packer/build/pipeline.h"
#include "packer/library/song_run.h"
#include "packer/song/base/path.h"
#include "packer/song/os/paths.h"
#include "packer/song/source/file_kinds.h"

#include <stdlib.h>

#define FAIL_INTERRUPTED(error, library)                                                                               \
    FAIL_IN(error, (library)->disk->root, BPK_ERROR_CANCELLED, "interrupted; run it again to go on")

typedef struct library_run {
    const mapped_disk *disk;
    const library_work *work;
    const bpk_packer_options *options;
    uint32_t *sites;   /* one for each item */
    byte_buffer *logs; /* likewise */
    work_pipeline pipeline;
    uint32_t threads_per_song;
} library_run;

typedef struct item_worker {
    const library_run *library;
    item_run run;
} item_worker;

typedef struct folder_limits {
    const library_work *work;
    const char *path;
    inner_songs inner;
} folder_limits;

static bool is_foreign_to_folder(const void *user, const char *name) {
    const folder_limits *limits = user;
    if (bpki_is_in_inner_song(&limits->inner, name)) {
        return true;
    }
    if (!limits->work->is_output || bpki_has_extension(name, bpki_sound_extensions)) {
        return false;
    }
    char *path = bpki_disk_join(limits->path, name);
    bool is_output = path && limits->work->is_output(limits->work->user, path);
    free(path);
    return is_output;
}

static void log_finding(void *worker, const bpk_finding *finding) {
    bpki_log_finding(((item_worker *)worker)->run.log, finding);
}

static bool goes_on(void *worker, uint64_t done, uint64_t total) {
    (void)done;
    (void)total;
    return bpki_pipeline_goes_on(&((item_worker *)worker)->library->pipeline);
}

static bpk_result run_item(item_run *run, const song_site *site) {
    if (site->kind == SITE_UNREADABLE) {
        bpk_error failure;
        bpki_error_set(&failure, BPK_ERROR_IO, "cannot be read: %s", bpki_os_message(site->failure));
        return bpki_log_failure(run, run->item.path, &failure);
    }
    if (run->work->recalls && run->work->recalls(run->work->user, &run->item, run->log)) {
        return BPK_OK;
    }
    return site->kind == SITE_ARCHIVE ? bpki_run_archive(run) : bpki_run_folder(run);
}

static bpk_result produce(void *user, size_t index, bpk_error *error) {
    const library_run *library = user;
    uint32_t number = library->sites[index];
    const song_site *site = site_at(&library->disk->map, number);
    char *path = bpki_path_of_site(library->disk, site->name);
    folder_limits limits = {.work = library->work, .path = path};
    item_worker worker = {
        library,
        {library->work, {number, path, {is_foreign_to_folder, &limits}}, *library->options, &library->logs[index]}};
    bpk_packer_options *options = &worker.run.options;
    options->threads = library->threads_per_song;
    options->hear = log_finding;
    options->progress = goes_on;
    options->user = &worker;
    bpk_result result =
        path ? bpki_list_inner_songs(&library->disk->map, number, &limits.inner, error) : FAIL_MEMORY(error);
    if (result == BPK_OK) {
        bool is_done = run_item(&worker.run, site) == BPK_OK;
        result = is_done ? buffer_result(worker.run.log, error) : FAIL_INTERRUPTED(error, library);
    }
    bpki_table_free(&limits.inner.names);
    free(path);
    return result;
}

static void tell_finding(void *user, const bpk_finding *finding) {
    const library_run *library = user;
    if (finding->kind == BPK_FINDING_LEFT_OUT && library->work->left_out) {
        library->work->left_out(library->work->user, finding);
    }
    bpki_tell_finding(library->options, finding);
}

static void tell_ending(void *library, const song_ending *ending) {
    const library_work *work = ((const library_run *)library)->work;
    work->ended(work->user, ending);
}

static bpk_result tell_progress(const library_run *library, uint64_t done, uint64_t total, bpk_error *error) {
    bool is_cancelled = bpki_tell_progress(library->options, library->disk->root, done, total, NULL) != BPK_OK;
    return is_cancelled ? FAIL_INTERRUPTED(error, library) : BPK_OK;
}

static bpk_result consume(void *user, size_t index, bpk_error *error) {
    const library_run *library = user;
    if (library->work->turns_to) {
        library->work->turns_to(library->work->user, library->sites[index]);
    }
    bpki_log_replay(&library->logs[index], (log_reader){tell_finding, tell_ending, user});
    bpki_buffer_free(&library->logs[index]);
    return tell_progress(library, index + 1, library->pipeline.item_count, error);
}

static bpk_result heartbeat(void *library, bpk_error *error) {
    return tell_progress(library, 0, 0, error);
}

static bpk_result run_items(library_run *library, bpk_error *error) {
    const song_map *map = &library->disk->map;
    size_t count = 0;
    for (uint32_t i = 0; i < site_count(map); i++) {
        if (site_at(map, i)->role == SITE_TAKEN) {
            library->sites[count++] = i;
        }
    }
    /* Threads that would have no song of their own help with another's. */
    uint32_t threads = bpki_os_thread_count(library->options->threads);
    library->threads_per_song = count > 0 ? (uint32_t)((threads + count - 1) / count) : 1;
    library->pipeline = (work_pipeline){.item_count = count,
                                        .threads = threads,
                                        .user = library,
                                        .produce = produce,
                                        .consume = consume,
                                        .heartbeat = heartbeat};
    bpk_result result = bpki_pipeline_run(&library->pipeline, error);
    for (size_t i = 0; i < count; i++) {
        bpki_buffer_free(&library->logs[i]);
    }
    return result;
}

bpk_result bpki_run_library(mapped_disk *disk, const library_work *work, bpk_error *error) {
    library_run library = {.disk = disk, .work = work, .options = disk->map.options};
    library.sites = bpki_allocate(NULL, site_count(&disk->map), sizeof *library.sites, error);
    library.logs = bpki_allocate_zeroed(NULL, site_count(&disk->map), sizeof *library.logs, error);
    folder_limits limits = {.work = work, .path = disk->root};
    bpk_result result = library.sites && library.logs ? BPK_OK : BPK_ERROR_MEMORY;
    if (result == BPK_OK) {
        result = bpki_report_strays(disk, (song_bounds){is_foreign_to_folder, &limits}, error);
    }
    if (result == BPK_OK) {
        result = run_items(&library, error);
    }
    free(library.sites);
    free(library.logs);
    return result;
}
