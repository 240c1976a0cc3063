/* Unpacking every pack of a library, on all cores. */
#include <bmspack/library.h>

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
} library_unpacking;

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

static bpk_result unpack_one(void *user, size_t index, const bpk_packer_options *options, byte_buffer *log,
                             bpk_error *error) {
    const library_unpacking *job = user;
    const char *pack = pack_at(&job->packs, index);
    char *output = output_for(job, pack);
    if (!output) {
        return FAIL_MEMORY(error);
    }
    bpk_error failure;
    bpk_result result = bpki_unpack_library_song(pack, output, options, &failure);
    bpki_log_ending(log, &(song_ending){.source = pack,
                                        .failure = result == BPK_OK ? NULL : &failure,
                                        .result = cursor_over(output, strlen(output) + 1)});
    free(output);
    return result == BPK_ERROR_CANCELLED ? result : BPK_OK;
}

static void tell_ending(void *user, const song_ending *ending) {
    const library_unpacking *job = user;
    if (job->done) {
        job->done(job->options.user, ending->source, (const char *)ending->result.at, ending->failure);
    }
}

static bpk_result unpack_all(library_unpacking *job, bpk_error *error) {
    bpk_result result = bpki_make_folders(job->folder, error);
    if (result != BPK_OK) {
        return result;
    }
    logged_work work = {.options = &job->options,
                        .subject = job->library,
                        .count = pack_count(&job->packs),
                        .work_on = unpack_one,
                        .ended = tell_ending,
                        .user = job};
    result = bpki_work_with_logs(&work, error);
    if (result == BPK_OK && job->packs.fault_count > 0) {
        return FAIL_IN(error, job->library, BPK_ERROR_IO, "a part of the library could not be searched for packs");
    }
    return result;
}

bpk_result bpk_library_unpack(const char *library, const char *folder, const bpk_packer_options *options,
                              bpk_unpacked_fn done, bpk_error *error) {
    library_unpacking job = {.library = library, .folder = folder, .done = done};
    bpk_result result = bpki_take_options(&job.options, options, BPK_PACKER_OVERWRITE | BPK_PACKER_ZIP, error);
    if (result != BPK_OK) {
        return result;
    }
    result = bpki_list_packs(&job.packs, library, &job.options, error);
    result = result == BPK_OK ? unpack_all(&job, error) : result;
    bpki_pack_list_free(&job.packs);
    return result;
}
