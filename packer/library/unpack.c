/* Unpacking every pack of a library, on all cores. */
#include <bmspack/library.h>

#include "packer/build/pipeline.h"
#include "packer/library/log.h"
#include "packer/library/pack_list.h"
#include "packer/pack/options.h"
#include "packer/pack/unpack/unpack.h"
#include "packer/song/os/paths.h"

#include <stdlib.h>

typedef struct library_unpacking {
    const char *library, *folder;
    bpk_packer_options options;
    bpk_unpacked_fn done;
    pack_list packs;
    byte_buffer *logs; /* one for each pack */
    work_pipeline pipeline;
} library_unpacking;

typedef struct pack_worker {
    const library_unpacking *job;
    byte_buffer *log;
} pack_worker;

/* Returns malloc's memory, or NULL. */
static char *output_for(const library_unpacking *job, const char *pack) {
    const char *name = pack + strlen(job->library);
    name = *name ? name + strspn(name, "/") : bpki_disk_base_name(pack);
    /* A pack that is called ".ck" or "...ck" would else be unpacked beside or above the others. */
    size_t length = stem_length_of(name), folder_length = folder_length_of(name);
    if (strspn(name + folder_length, ".") >= length - folder_length) {
        length = strlen(name);
    }
    char *inner = bpki_format("%.*s%s", (int)length, name, job->options.flags & BPK_PACKER_ZIP ? ".zip" : "");
    char *output = inner ? bpki_disk_join(job->folder, inner) : NULL;
    free(inner);
    return output;
}

static void log_finding(void *worker, const bpk_finding *finding) {
    bpki_log_finding(((pack_worker *)worker)->log, finding);
}

static bool goes_on(void *worker, uint64_t done, uint64_t total) {
    (void)done;
    (void)total;
    return bpki_pipeline_goes_on(&((pack_worker *)worker)->job->pipeline);
}

static bpk_result produce(void *user, size_t index, bpk_error *error) {
    const library_unpacking *job = user;
    const char *pack = pack_at(&job->packs, index);
    char *output = output_for(job, pack);
    if (!output) {
        return FAIL_MEMORY(error);
    }
    pack_worker worker = {job, &job->logs[index]};
    bpk_packer_options options = job->options;
    options.hear = log_finding;
    options.progress = goes_on;
    options.user = &worker;
    bpk_error failure;
    bpk_result result = bpki_unpack_library_song(pack, output, &options, &failure);
    bpki_log_ending(worker.log, &(song_ending){.source = pack,
                                               .failure = result == BPK_OK ? NULL : &failure,
                                               .result = cursor_over(output, strlen(output) + 1)});
    free(output);
    return result == BPK_ERROR_CANCELLED ? FAIL_IN(error, job->library, result, "interrupted")
                                         : buffer_result(worker.log, error);
}

static void tell_finding(void *job, const bpk_finding *finding) {
    bpki_tell_finding(&((const library_unpacking *)job)->options, finding);
}

static void tell_ending(void *user, const song_ending *ending) {
    const library_unpacking *job = user;
    if (job->done) {
        job->done(job->options.user, ending->source, (const char *)ending->result.at, ending->failure);
    }
}

static bpk_result consume(void *user, size_t index, bpk_error *error) {
    const library_unpacking *job = user;
    bpki_log_replay(&job->logs[index], (log_reader){.hear = tell_finding, .ended = tell_ending, .user = user});
    bpki_buffer_free(&job->logs[index]);
    return bpki_tell_progress(&job->options, job->library, index + 1, pack_count(&job->packs), error);
}

static bpk_result heartbeat(void *user, bpk_error *error) {
    const library_unpacking *job = user;
    return bpki_tell_progress(&job->options, job->library, 0, 0, error);
}

static bpk_result unpack_all(library_unpacking *job, bpk_error *error) {
    size_t count = pack_count(&job->packs);
    job->logs = bpki_allocate_zeroed(NULL, count, sizeof *job->logs, error);
    if (!job->logs) {
        return BPK_ERROR_MEMORY;
    }
    job->pipeline = (work_pipeline){.item_count = count,
                                    .threads = job->options.threads,
                                    .user = job,
                                    .produce = produce,
                                    .consume = consume,
                                    .heartbeat = heartbeat};
    bpk_result result = bpki_pipeline_run(&job->pipeline, error);
    for (size_t i = 0; i < count; i++) {
        bpki_buffer_free(&job->logs[i]);
    }
    free(job->logs);
    return result;
}

bpk_result bpk_library_unpack(const char *library, const char *folder, const bpk_packer_options *options,
                              bpk_unpacked_fn done, bpk_error *error) {
    library_unpacking job = {.library = library, .folder = folder, .done = done};
    bpk_result result = bpki_take_options(&job.options, options, BPK_PACKER_OVERWRITE | BPK_PACKER_ZIP, error);
    if (result == BPK_OK) {
        result = bpki_list_packs(&job.packs, library, &job.options, error);
    }
    if (result == BPK_OK) {
        result = bpki_make_folders(folder, error);
    }
    if (result == BPK_OK) {
        result = unpack_all(&job, error);
    }
    if (result == BPK_OK && job.packs.fault_count > 0) {
        result = FAIL_IN(error, library, BPK_ERROR_IO, "a part of the library could not be searched for packs");
    }
    bpki_pack_list_free(&job.packs);
    return result;
}
