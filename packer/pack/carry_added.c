#include "packer/pack/carry_added.h"

#include "packer/build/fingerprint.h"
#include "packer/build/provenance.h"
#include "packer/input/packed_file.h"
#include "packer/input/salvage/salvage.h"
#include "packer/input/settings.h"
#include "packer/pack/create.h"
#include "packer/song/base/blame.h"
#include "packer/song/base/table.h"
#include "packer/song/source/names.h"
#include "runtime/pack/pack.h"

#include <stdlib.h>

#define LEFT_OUT (NOT_IN_TABLE - 1)

typedef struct carrying {
    song_source *source;
    song_source old; /* of the pack that is replaced, the files that are carried over */
    song_reporter *reporter;
    file_digest *digests; /* of the source's files */
    lookup_table by_name, by_digest;
    bool *is_carried; /* for each file of the pack */
    bool source_is_unchanged, carries_chunks;
    bpk_error *error;
} carrying;

static bpk_result index_source(carrying *job) {
    const song_source *source = job->source;
    for (uint32_t i = 0; i < source_count(source); i++) {
        bpki_table_add(&job->by_name, source_at(source, i)->name, strlen(source_at(source, i)->name), i);
        bpki_table_add(&job->by_digest, &job->digests[i], sizeof(file_digest), i);
    }
    for (byte_cursor names = buffer_cursor(&source->left_out); names.left > 0;) {
        const char *name = take_text(&names);
        bpki_table_add(&job->by_name, name, strlen(name), LEFT_OUT);
    }
    return job->by_name.failed || job->by_digest.failed || source->left_out.failed ? FAIL_MEMORY(job->error) : BPK_OK;
}

static bpk_result decide_on_file(carrying *job, bpk_file_id id) {
    const song_source *source = job->source;
    bool is_marked = job->is_carried[id];
    if (!is_marked && !has_unmarked_additions(job->old.pack)) {
        return BPK_OK;
    }
    source_file packed = bpki_packed_file(id);
    file_digest digest;
    bpk_result result = bpki_digest_file(&job->old, &packed, job->reporter, &digest, job->error);
    if (result != BPK_OK) {
        /* A damaged one stays behind in the old pack, which the history then keeps. */
        job->is_carried[id] = false;
        return if_fatal(result);
    }
    const char *name = bpk_file_get_info(job->old.pack, id)->name;
    uint32_t namesake = bpki_table_find(&job->by_name, name, strlen(name));
    if (namesake < source_count(source)) {
        bool is_replacement = is_marked || (job->source_is_unchanged && !bpk_export_extension(job->old.pack, id));
        job->is_carried[id] = is_replacement && !digests_are_equal(&digest, &job->digests[namesake]);
        return BPK_OK;
    }
    /* Without marks, a file that was added looks like one that a changed source has lost, so both are carried over. */
    bool source_has_it = namesake == LEFT_OUT || bpki_excludes(&source->settings, name) ||
                         bpki_table_find(&job->by_digest, &digest, sizeof digest) != NOT_IN_TABLE;
    job->is_carried[id] = is_marked || job->source_is_unchanged || !source_has_it;
    return BPK_OK;
}

static bool stays(const source_file *file, uint32_t index, void *user) {
    carrying *job = user;
    bpk_file_id id = bpk_file_find(job->old.pack, file->name);
    if (id == BPK_NO_FILE &&
        bpki_was_removed_from_source(whole_summary(job->old.pack)->removed, file->name, &job->digests[index])) {
        bpki_report_left_out(job->reporter, file->name, LEFT_OUT_AS_REMOVED);
        return false;
    }
    if (id == BPK_NO_FILE || !job->is_carried[id]) {
        return true;
    }
    bpki_report(job->reporter, BPK_FINDING_KEPT, file->name, 0,
                "the pack keeps the file of this name that was added to it, and not this one");
    return false;
}

/* A source has one pack, and this one may be a pack itself. */
static bpk_result list_carried_file(carrying *job, bpk_file_id id) {
    bpk_result result = bpki_list_packed_file(&job->old, id, job->error);
    if (result != BPK_OK) {
        return result;
    }
    source_file *file = source_at(&job->old, source_count(&job->old) - 1);
    file->is_added = job->source->has_origin = true;
    if (!job->source->pack) {
        return BPK_OK;
    }
    file->encoding = "";
    return bpki_spool_file(&job->old, file, &job->source->spool, job->error);
}

static bpk_result list_carried(carrying *job) {
    song_source *source = job->source;
    bpki_source_filter(source, stays, job);
    bpki_keep_removed(source, job->old.pack);
    source->has_origin = source->removed.size > 0 || job->carries_chunks;
    for (bpk_file_id id = 0; id < bpk_pack_summary(job->old.pack)->file_count; id++) {
        bpk_result result = job->is_carried[id] ? list_carried_file(job, id) : BPK_OK;
        if (result != BPK_OK) {
            return result;
        }
    }
    if (!source->pack) {
        source->pack = job->old.pack;
        job->old.pack = NULL;
    }
    bpk_result result = bpki_source_move_files(source, &job->old, job->error);
    return result == BPK_OK ? bpki_make_names_unique(source, job->reporter, job->error) : result;
}

static bpk_result carry(carrying *job) {
    song_source *source = job->source;
    bpk_result result = bpki_digest_files(source, job->reporter, &job->digests, job->error);
    if (result != BPK_OK) {
        return result;
    }
    bpki_fingerprint(source, job->digests, source->pack, source->origin);
    job->source_is_unchanged = fingerprints_are_equal(source->origin, whole_summary(job->old.pack)->origin);
    result = index_source(job);
    for (bpk_file_id id = 0; id < bpk_pack_summary(job->old.pack)->file_count && result == BPK_OK; id++) {
        result = decide_on_file(job, id);
    }
    return result == BPK_OK ? list_carried(job) : result;
}

/* Fails only for lack of memory. Chunks of which one is damaged stay behind, and the history then keeps the old pack.
 */
static bpk_result has_whole_chunks(const bpk_pack *pack, bool *has, bpk_error *error) {
    const pack_index *index = &pack->reader->index;
    bpk_result result = BPK_OK;
    *has = false;
    for (uint32_t i = 0; i < index->entry_count && result == BPK_OK; i++) {
        const index_entry *entry = &index->entries[i];
        if (!bpki_chunk_is_ours(&entry->chunk)) {
            chunk_payload payload = {0};
            result = entry->block_count > 0 ? bpki_payload_load(pack->reader, entry, &payload, NULL) : BPK_OK;
            bpki_payload_free(&payload);
            *has = result == BPK_OK;
        }
    }
    return result == BPK_ERROR_MEMORY ? FAIL_MEMORY(error) : BPK_OK;
}

static bpk_result carry_from_old_pack(carrying *job) {
    bpk_result result = bpki_pack_salvage(job->old.label, &job->old.pack, &(bpk_error){0}, NULL);
    if (result != BPK_OK) {
        return result == BPK_ERROR_MEMORY ? FAIL_MEMORY(job->error) : BPK_OK;
    }
    /* A source that is a pack speaks for the chunks itself. */
    result = job->source->pack ? BPK_OK : has_whole_chunks(job->old.pack, &job->carries_chunks, job->error);
    if (result != BPK_OK || !(job->carries_chunks || has_additions(job->old.pack))) {
        return result;
    }
    job->is_carried = bpki_decode_added_runs(job->old.pack, job->error);
    return job->is_carried ? carry(job) : BPK_ERROR_MEMORY;
}

static bpk_result carry_and_rewrite(song_source *source, const pack_lock *lock, song_reporter *reporter,
                                    bpk_error *error) {
    const bpk_pack *own = source->pack;
    carrying job = {source, source_like(source, lock->path), reporter, .error = error};
    bpk_result result = carry_from_old_pack(&job);
    bpki_table_free(&job.by_name);
    bpki_table_free(&job.by_digest);
    free(job.digests);
    free(job.is_carried);
    bpki_source_close(&job.old);
    return result == BPK_OK ? bpki_rewrite_pack(source, job.carries_chunks ? source->pack : own, lock, reporter, error)
                            : result;
}

/* The lock is held throughout, or what is added to the pack meanwhile would not be carried over. */
bpk_result bpki_pack_with_additions(song_source *source, const char *path, song_reporter *reporter, bpk_error *error) {
    pack_lock lock;
    bpk_result result = bpki_lock_pack(&lock, path, reporter, error);
    if (result == BPK_OK) {
        result = carry_and_rewrite(source, &lock, reporter, error);
    }
    bpki_unlock_pack(&lock);
    return result;
}
