#include "packer/jobs/edit_pack.h"

#include "packer/build/loudness.h"
#include "packer/build/provenance.h"
#include "packer/build/selection.h"
#include "packer/jobs/options.h"
#include "packer/jobs/write_pack.h"

#include <stdlib.h>

static bpk_result list_with_provenance(song_source *source, bpk_error *error) {
    bpk_result result = bpki_list_pack(source, error);
    if (result != BPK_OK) {
        return result;
    }
    bool *is_added = bpki_decode_added_runs(source->pack, error);
    if (!is_added) {
        return BPK_ERROR_MEMORY;
    }
    for (uint32_t i = 0; i < source_count(source); i++) {
        source_at(source, i)->is_added = is_added[i];
    }
    free(is_added);
    source->has_origin = true;
    source->has_unmarked_additions = has_unmarked_additions(source->pack);
    memcpy(source->origin, whole_summary(source->pack)->origin, FINGERPRINT_SIZE);
    return BPK_OK;
}

static void keep_settings(bpk_packer_options *options, const bpk_summary *pack) {
    options->profile = pack->profile;
    options->layout = pack->layout;
    if (has_loudness(pack)) {
        options->flags |= BPK_PACKER_LOUDNESS & bpk_packer_known_flags();
    }
}

static bool has_changed(const song_source *source) {
    for (uint32_t i = 0; i < source_count(source); i++) {
        if (source_at(source, i)->packed == BPK_NO_FILE) {
            return true;
        }
    }
    return source_count(source) != bpk_pack_summary(source->pack)->file_count;
}

bpk_result bpki_edit_pack(const char *pack, bpk_packer_options options, pack_editor edit, void *user,
                          bpk_error *error) {
    /* Nothing that is in the pack may be left out of it. */
    options.exclude_count = 0;
    options.flags &= ~BPK_PACKER_USED_ONLY;
    song_source source = empty_source(pack, &options);
    source.is_addition = true;
    song_reporter reporter = {.listener = &options, .source = pack};
    bool writes = !(options.flags & BPK_PACKER_DRY_RUN);
    pack_lock lock = no_pack_lock();
    bpk_result result = writes ? bpki_lock_pack(&lock, pack, &reporter, error) : BPK_OK;
    if (result == BPK_OK) {
        result = list_with_provenance(&source, error);
    }
    if (result == BPK_OK && lock.failure) {
        bpki_report(&reporter, BPK_FINDING_ODD_FILE, "", 0,
                    "the pack cannot be locked (%s), so let nothing else change it meanwhile",
                    bpki_os_message(lock.failure));
    }
    if (result == BPK_OK) {
        keep_settings(&options, bpk_pack_summary(source.pack));
        result = edit(&source, &reporter, user, error);
    }
    if (result == BPK_OK) {
        result = bpki_select_files(&source, &reporter, error);
    }
    if (result == BPK_OK) {
        result = writes && has_changed(&source) ? bpki_rewrite_pack(&source, &lock, &reporter, error)
                                                : bpki_require_no_warnings(&options, &reporter, error);
    }
    bpki_source_close(&source);
    bpki_unlock_pack(&lock);
    return result;
}
