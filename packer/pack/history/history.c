/* Listing and restoring the earlier versions of one pack. */
#include <bmspack/history.h>

#include "packer/build/loudness.h"
#include "packer/build/provenance.h"
#include "packer/input/salvage/salvage.h"
#include "packer/pack/create.h"
#include "packer/pack/history/version.h"
#include "packer/pack/options.h"
#include "packer/song/base/blame.h"
#include "packer/song/base/text.h"

#include <inttypes.h>

/* A pack as it is now, beside its history. */
typedef struct present_pack {
    bpk_packer_options options;
    song_reporter reporter;
    pack_history history;
    bpk_pack *pack; /* NULL if it is gone, or too damaged to give anything */
    pack_contents contents;
    file_digest chunks_key;
} present_pack;

static bpk_result take_options(present_pack *present, const char *path, const bpk_packer_options *options,
                               bpk_error *error) {
    bpk_result result = bpki_take_options(&present->options, options, 0, error);
    present->reporter = (song_reporter){.listener = listener_of(&present->options), .source = path};
    return result;
}

static bpk_result open_present(present_pack *present, const char *path, bpk_error *error) {
    bpk_result result = bpki_history_open(&present->history, path, error);
    if (result != BPK_OK || present->history.versions.count == 0) {
        return result == BPK_OK ? bpk_packer_detect_pack(path, error) : result;
    }
    if (bpki_pack_salvage(path, &present->pack, &(bpk_error){0}, NULL) == BPK_ERROR_MEMORY) {
        return FAIL_MEMORY(error);
    }
    if (present->pack) {
        present->chunks_key = bpki_digest_foreign_chunks(present->pack);
    }
    result = bpki_contents_open(&present->contents, present->pack, &present->reporter, present->options.threads, error);
    return result == BPK_OK ? bpki_contents_read(&present->contents, error) : result;
}

static void close_present(present_pack *present) {
    bpki_contents_close(&present->contents);
    bpk_pack_close(present->pack);
    bpki_history_close(&present->history);
}

/* ---- Listing. */

static bpk_result list_version(present_pack *present, const version_file *file, bpk_history_version_fn listed,
                               bpk_error *error) {
    open_version version;
    bpk_error fault;
    bpk_result result = bpki_version_open(&version, file->path, &present->reporter, present->options.threads, &fault);
    size_t file_count = result == BPK_OK ? version.list.files.count : 0;
    ARRAY(const char *) lacking = {0};
    for (size_t i = 0; i < file_count && result == BPK_OK; i++) {
        const listed_file *held = &version.list.files.items[i];
        bpk_file_id found;
        result = bpki_contents_find(&present->contents, &held->key, held->is_decoded, &found, &fault);
        if (found == BPK_NO_FILE && !ARRAY_ADD(lacking, held->name)) {
            result = FAIL_MEMORY(&fault);
        }
    }
    if (!is_fatal(result)) {
        const file_digest *chunks = &version.list.chunks_key;
        listed(present->options.user,
               &(bpk_history_version){.number = file->number,
                                      .file_count = (uint32_t)file_count,
                                      .replaced_at = file->replaced_at,
                                      .path = file->path,
                                      .size = file->size,
                                      .lacking = lacking.items,
                                      .lacking_count = (uint32_t)lacking.count,
                                      .lacks_chunks = is_known(chunks) && !keys_are_equal(chunks, &present->chunks_key),
                                      .error = result == BPK_OK ? NULL : &fault});
    }
    ARRAY_FREE(lacking);
    bpki_version_close(&version);
    return is_fatal(result) ? FAIL_IN(error, present->reporter.source, result, "%s", fault.message) : BPK_OK;
}

bpk_result bpk_history_list(const char *pack, const bpk_packer_options *options, bpk_history_version_fn listed,
                            bpk_error *error) {
    present_pack present = {0};
    bpk_result result = take_options(&present, pack, options, error);
    if (result != BPK_OK) {
        return result;
    }
    result = open_present(&present, pack, error);
    for (size_t i = 0; i < present.history.versions.count && result == BPK_OK; i++) {
        result = list_version(&present, &present.history.versions.items[i], listed, error);
    }
    close_present(&present);
    return result;
}

/* ---- Restoring. A version's files lie in the pack itself, or in whichever version dropped them. */

typedef struct restoration {
    song_source source; /* first, so that its files' reader can find the rest */
    present_pack present;
    bpk_packer_options packing; /* as the version was made */
    open_version *versions;     /* in the history's order; one stays open if anything is taken from it */
    size_t wanted;
    uint32_t missing_count;
    bool lacks_chunks;
    const bpk_pack *chunks_from;
} restoration;

/* A file's `entry` is its version, and its `offset` its number there. */
static bpk_result read_kept_file(const song_source *source, const source_file *file, file_target target,
                                 bpk_error *error) {
    const restoration *job = (const restoration *)source;
    byte_sink sink = target.whole ? bpki_buffer_sink(target.whole) : target.sink;
    bpk_result result = bpki_export_file(job->versions[file->entry].pack, (bpk_file_id)file->offset, sink, error);
    const char *path = job->present.history.versions.items[file->entry].path;
    return result == BPK_ERROR_CANCELLED ? result : blame_pack(result, path, error);
}

/* Those that the pack still has go into the new one as they are stored. The others have no reader yet. */
static bpk_result list_wanted_files(restoration *job, bpk_error *error) {
    const version_list *list = &job->versions[job->wanted].list;
    for (size_t i = 0; i < list->files.count; i++) {
        const listed_file *listed = &list->files.items[i];
        bpk_file_id id;
        bpk_result result = bpki_contents_find(&job->present.contents, &listed->key, listed->is_decoded, &id, error);
        if (result != BPK_OK) {
            return result;
        }
        source_file file = id == BPK_NO_FILE ? (source_file){.packed = BPK_NO_FILE} : bpki_packed_file(id);
        file.name = bpki_copy_text(listed->name);
        file.disk_name = file.name ? bpki_copy_text(listed->disk_name) : NULL;
        file.encoding = listed->encoding;
        file.size = listed->size;
        file.is_added = listed->is_added;
        job->missing_count += id == BPK_NO_FILE;
        result = bpki_source_add(&job->source, file, error);
        if (result != BPK_OK) {
            return result;
        }
    }
    job->lacks_chunks = is_known(&list->chunks_key) && !keys_are_equal(&list->chunks_key, &job->present.chunks_key);
    job->chunks_from = is_known(&list->chunks_key) ? job->present.pack : NULL;
    return BPK_OK;
}

static bpk_result take_from_version(restoration *job, size_t index, bool *has_taken, bpk_error *error) {
    const version_list *list = &job->versions[job->wanted].list;
    open_version *version = &job->versions[index];
    file_digest chunks_key = bpki_digest_foreign_chunks(version->pack);
    if (job->lacks_chunks && keys_are_equal(&chunks_key, &list->chunks_key)) {
        job->chunks_from = version->pack;
        job->lacks_chunks = false;
        *has_taken = true;
    }
    for (uint32_t i = 0; i < source_count(&job->source); i++) {
        source_file *file = source_at(&job->source, i);
        const listed_file *listed = &list->files.items[i];
        bpk_file_id id = BPK_NO_FILE;
        bpk_result result =
            file->read ? BPK_OK : bpki_contents_find(&version->contents, &listed->key, listed->is_decoded, &id, error);
        if (result != BPK_OK) {
            return result;
        }
        if (id != BPK_NO_FILE) {
            file->read = read_kept_file;
            file->entry = (uint32_t)index;
            file->offset = id;
            job->missing_count--;
            *has_taken = true;
        }
    }
    return BPK_OK;
}

static bpk_result open_version_at(restoration *job, size_t index, bpk_error *error) {
    const present_pack *present = &job->present;
    return bpki_version_open(&job->versions[index], present->history.versions.items[index].path, &present->reporter,
                             present->options.threads, error);
}

/* The wanted version comes first, then the later ones, and last the earlier ones. */
static bpk_result search_versions(restoration *job, bpk_error *error) {
    size_t count = job->present.history.versions.count;
    for (size_t step = 0; step < count && (job->missing_count > 0 || job->lacks_chunks); step++) {
        size_t index = (job->wanted + step) % count;
        bool stays_open = step == 0;
        bpk_result result = stays_open ? BPK_OK : open_version_at(job, index, error);
        if (result == BPK_OK) {
            result = take_from_version(job, index, &stays_open, error);
        }
        if (is_fatal(result)) {
            return result;
        }
        if (!stays_open) {
            bpki_version_close(&job->versions[index]);
        }
    }
    return BPK_OK;
}

static bpk_result require_all_files(const restoration *job, bpk_error *error) {
    if (job->missing_count == 0 && !job->lacks_chunks) {
        return BPK_OK;
    }
    uint32_t first = 0;
    while (first < source_count(&job->source) && source_at(&job->source, first)->read) {
        first++;
    }
    const version_file *version = &job->present.history.versions.items[job->wanted];
    return FAIL_IN(error, job->source.label, BPK_ERROR_NOT_FOUND,
                   "version %" PRIu32 " cannot be restored: %.150s%s damaged, or dropped since and not kept. What it "
                   "has can be unpacked from %.200s",
                   version->number, job->missing_count ? source_at(&job->source, first)->name : "a game's chunks",
                   job->missing_count == 1   ? " is"
                   : job->missing_count == 0 ? " are"
                                             : " and other files are",
                   version->path);
}

static bpk_result gather_version(restoration *job, uint32_t number, bpk_error *error) {
    const pack_history *history = &job->present.history;
    while (job->wanted < history->versions.count && history->versions.items[job->wanted].number != number) {
        job->wanted++;
    }
    if (job->wanted == history->versions.count) {
        return FAIL_HINTING(error, BPK_HINT_HISTORY, job->source.label, BPK_ERROR_NOT_FOUND,
                            "the pack has no version %" PRIu32, number);
    }
    job->versions = bpki_allocate_zeroed(NULL, history->versions.count, sizeof *job->versions, error);
    bpk_result result = job->versions ? open_version_at(job, job->wanted, error) : BPK_ERROR_MEMORY;
    if (result != BPK_OK) {
        return result;
    }
    result = list_wanted_files(job, error);
    if (result != BPK_OK) {
        return result;
    }
    result = search_versions(job, error);
    return result == BPK_OK ? require_all_files(job, error) : result;
}

static void take_settings(restoration *job) {
    const version_list *list = &job->versions[job->wanted].list;
    job->packing.threads = job->present.options.threads;
    job->packing.profile = list->profile;
    job->packing.layout = list->layout;
    job->packing.flags = job->present.options.flags & BPK_PACKER_NO_BACKUP;
    job->packing.flags |= flag_to_keep_loudness(list->has_loudness);
    job->source.has_origin = list->has_additions;
    job->source.has_unmarked_additions = list->has_unmarked_additions;
    memcpy(job->source.origin, list->origin, FINGERPRINT_SIZE);
    if (list->has_additions && job->present.pack) {
        bpki_keep_still_removed(&job->source, job->present.pack);
    }
    /* The source closes it before it is replaced. */
    job->source.pack = job->present.pack;
    job->present.pack = NULL;
}

static bpk_result restore_locked(restoration *job, const pack_lock *lock, uint32_t number, bpk_error *error) {
    bpk_result result = open_present(&job->present, lock->path, error);
    if (result != BPK_OK) {
        return result;
    }
    result = gather_version(job, number, error);
    if (result != BPK_OK) {
        return result;
    }
    take_settings(job);
    /* The song's own faults were told when it was packed. */
    song_reporter silent = silent_reporter(&job->present.reporter);
    return bpki_rewrite_pack(&job->source, job->chunks_from, lock, &silent, error);
}

bpk_result bpk_history_restore(const char *pack, uint32_t number, const bpk_packer_options *options, bpk_error *error) {
    restoration job = {0};
    bpk_result result = take_options(&job.present, pack, options, error);
    if (result != BPK_OK) {
        return result;
    }
    job.source = empty_source(pack, &job.packing);
    pack_lock lock;
    result = bpki_lock_pack(&lock, pack, &job.present.reporter, error);
    if (result == BPK_OK) {
        result = restore_locked(&job, &lock, number, error);
    }
    for (size_t i = 0; job.versions && i < job.present.history.versions.count; i++) {
        bpki_version_close(&job.versions[i]);
    }
    free(job.versions);
    bpki_source_close(&job.source);
    close_present(&job.present);
    bpki_unlock_pack(&lock);
    return result;
}
