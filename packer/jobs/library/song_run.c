#include "packer/jobs/library/song_run.h"

#include "packer/source/decode_names.h"
#include "packer/source/folder.h"
#include "packer/source/unique_names.h"

bpk_result bpki_log_failure(const item_run *run, const char *source, bpk_error *failure) {
    if (failure->result == BPK_ERROR_CANCELLED) {
        return BPK_ERROR_CANCELLED;
    }
    if (!*failure->name) {
        bpki_error_locate(failure, source, 0);
    }
    bpki_log_ending(run->log, &(song_ending){.source = source, .failure = failure});
    bpki_log_left_out(run->log, source, "it failed");
    return BPK_OK;
}

bpk_result bpki_finish_song(const item_run *run, const library_song *song, bpk_result opened, bpk_error *failure) {
    const char *label = song->source->label;
    byte_buffer made = {0};
    bpk_result result = opened == BPK_OK ? run->work->work_on(run->work->user, song, &made, failure) : opened;
    if (result == BPK_OK) {
        result = buffer_result(&made, failure);
    }
    bpki_report_repeats(song->reporter, "");
    if (result == BPK_OK) {
        bpki_log_ending(run->log, &(song_ending){.source = label, .result = buffer_cursor(&made)});
    } else {
        result = bpki_log_failure(run, label, failure);
    }
    bpki_buffer_free(&made);
    bpki_source_close(song->source);
    return result;
}

bpk_result bpki_run_folder(const item_run *run) {
    song_source source = empty_source(run->item.path, &run->options);
    song_reporter reporter = reporter_for(run, source.label);
    bpk_error failure;
    bpk_result result = bpki_list_folder_within(&source, run->item.bounds, &reporter, &failure);
    if (result == BPK_OK) {
        result = bpki_decode_names(&source, &failure);
    }
    if (result == BPK_OK) {
        result = bpki_make_names_unique(&source, &reporter, &failure);
    }
    return bpki_finish_song(run, &(library_song){&source, &reporter, &run->item, "", ""}, result, &failure);
}
