#include "packer/pack/unpack/unpack.h"

#include "packer/pack/options.h"
#include "packer/pack/unpack/names.h"
#include "packer/song/base/blame.h"

static bpk_result write_what_is_left(unpacking *job) {
    song_source *source = &job->source;
    source->takes_any_depth = true;
    bpk_error damage;
    bpk_result result = bpki_list_what_is_left(source, &damage, job->error);
    if (result != BPK_OK) {
        return source->pack ? result : blame_pack(result, source->label, job->error);
    }
    if (damage.result != BPK_OK) {
        bpki_report(&job->reporter, BPK_FINDING_ODD_FILE, "", 0, "the pack is damaged, and what can be is saved: %s",
                    damage.message);
    }
    for (uint32_t i = 0; i < source_count(source); i++) {
        job->bytes_total += source_at(source, i)->size;
    }
    result = source->options->flags & BPK_PACKER_ZIP ? bpki_unpack_to_zip(job) : bpki_unpack_to_folder(job);
    if (result != BPK_OK) {
        return result;
    }
    return bpki_fail_on_losses(&job->losses, source->label, source_count(source), "unpacked", job->error);
}

static bpk_result unpack(const char *pack, const char *folder, const bpk_packer_options *options, bool is_of_library,
                         bpk_error *error) {
    bpk_packer_options chosen;
    bpk_result result = bpki_take_options(&chosen, options, BPK_PACKER_OVERWRITE | BPK_PACKER_ZIP, error);
    if (result != BPK_OK) {
        return result;
    }
    unpacking job = {.source = empty_source(pack, &chosen),
                     .reporter = {.listener = listener_of(&chosen), .source = pack, .tells_all = true},
                     .output = folder,
                     .is_of_library = is_of_library,
                     .error = error};
    result = write_what_is_left(&job);
    bpki_source_close(&job.source);
    return result;
}

bpk_result bpk_packer_unpack(const char *pack, const char *folder, const bpk_packer_options *options,
                             bpk_error *error) {
    return unpack(pack, folder, options, false, error);
}

bpk_result bpki_unpack_library_song(const char *pack, const char *folder, const bpk_packer_options *options,
                                    bpk_error *error) {
    return unpack(pack, folder, options, true, error);
}
