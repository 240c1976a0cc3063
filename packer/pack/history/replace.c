#include "packer/pack/history/replace.h"

#include "packer/input/salvage/salvage.h"
#include "packer/pack/history/version.h"
#include "packer/pack/options.h"
#include "packer/song/base/text.h"
#include "packer/song/media/store.h"
#include "runtime/pack/pack.h"

#include <inttypes.h>
#include <stdio.h>

#define NAMES_SHOWN 3u

typedef struct replacement {
    const new_pack *made;
    const char *path;
    song_reporter reporter;
    bpk_packer_options options; /* by which the old pack was made */
    song_source old;            /* lists the files that are dropped */
    pack_contents old_contents, new_contents;
    bool drops_chunks;
    const char *damage; /* why there is no telling what the old pack holds, or NULL */
    bpk_error fault;
    pack_history history;
    const version_file *version; /* once it has been kept */
    char note[640];
} replacement;

/* ---- Finding what the new pack drops. */

static bool are_stored_alike(const bpk_pack *old, bpk_file_id old_id, const bpk_pack *new, bpk_file_id new_id) {
    const pack_file *a = &old->files[old->files[old_id].info.content];
    const pack_file *b = &new->files[new->files[new_id].info.content];
    bool are_alike = a->info.size == b->info.size && a->entry->block_count == b->entry->block_count;
    for (uint32_t i = 0; are_alike && i < a->entry->block_count; i++) {
        are_alike = a->entry->blocks[i].crc == b->entry->blocks[i].crc;
    }
    return are_alike;
}

static bpk_result match_old_fingerprint(const replacement *job, bool *matches, bpk_error *error) {
    song_source whole = source_like(&job->old, job->path);
    whole.pack = job->old.pack;
    bpk_result result = bpki_list_pack(&whole, error);
    uint8_t fingerprint[FINGERPRINT_SIZE];
    bpki_fingerprint(&whole, job->old_contents.digests, whole.pack, fingerprint);
    *matches = fingerprints_are_equal(fingerprint, whole.pack->summary->fingerprint);
    /* It was only borrowed. */
    whole.pack = NULL;
    bpki_source_close(&whole);
    return result;
}

/* Restoring every old file would take a third as long as packing. So a file that is stored like its new namesake is
 * presumed to have that one's digest. The old fingerprint covers all the digests, and so proves the presumption. */
static bpk_result read_old_contents(replacement *job, bpk_error *error) {
    const bpk_pack *old = job->old.pack, *new = job->made->pack;
    file_digest *digests = job->old_contents.digests;
    /* That of an instant pack covers originals which are gone. */
    if (old->summary->profile == BPK_PROFILE_INSTANT) {
        return bpki_contents_read(&job->old_contents, error);
    }
    for (bpk_file_id id = 0; id < old->summary->file_count; id++) {
        bpk_file_id namesake = bpk_file_find(new, old->files[id].info.name);
        if (namesake != BPK_NO_FILE && are_stored_alike(old, id, new, namesake)) {
            digests[id] = job->new_contents.digests[namesake];
        }
    }
    bool is_proved = false;
    bpk_result result = bpki_contents_read(&job->old_contents, error);
    if (result == BPK_OK) {
        result = match_old_fingerprint(job, &is_proved, error);
    }
    if (result != BPK_OK || is_proved) {
        return result;
    }
    memset(digests, 0, old->summary->file_count * sizeof *digests);
    return bpki_contents_read(&job->old_contents, error);
}

static bpk_result read_contents(replacement *job, bpk_error *error) {
    const bpk_pack *new = job->made->pack;
    uint32_t threads = job->options.threads;
    if (bpki_contents_open(&job->new_contents, new, &job->reporter, threads, error) != BPK_OK ||
        bpki_contents_open(&job->old_contents, job->old.pack, &job->reporter, threads, error) != BPK_OK) {
        return BPK_ERROR_MEMORY;
    }
    for (bpk_file_id id = 0; id < new->summary->file_count; id++) {
        if (!bpk_export_extension(new, id)) {
            job->new_contents.digests[id] = job->made->digests[id];
        }
    }
    bpk_result result = bpki_contents_read(&job->new_contents, error);
    return result == BPK_OK ? read_old_contents(job, error) : result;
}

static bpk_result list_dropped_files(replacement *job, bpk_error *error) {
    const bpk_pack *old = job->old.pack;
    for (bpk_file_id id = 0; id < old->summary->file_count; id++) {
        const file_digest *digest = &job->old_contents.digests[id];
        if (!is_known(digest)) {
            job->damage = "a file in it cannot be read";
            return BPK_OK;
        }
        bpk_file_id heir;
        bpk_result result = bpki_contents_find(&job->new_contents, digest, bpk_export_extension(old, id), &heir, error);
        if (result == BPK_OK && heir == BPK_NO_FILE) {
            result = bpki_list_packed_file(&job->old, id, error);
        }
        if (result != BPK_OK) {
            return result;
        }
    }
    return BPK_OK;
}

static bpk_result find_dropped(replacement *job, bpk_error *error) {
    bpk_result result = bpki_pack_salvage(job->path, &job->old.pack, &(bpk_error){0}, &job->fault);
    if (result != BPK_OK) {
        job->damage = job->fault.message;
        return result == BPK_ERROR_MEMORY ? FAIL_MEMORY(error) : BPK_OK;
    }
    const bpk_pack *old = job->old.pack, *new = job->made->pack;
    if (old->file.size > old->summary->pack_size) {
        job->damage = "other bytes follow it in its file";
        return BPK_OK;
    }
    file_digest old_chunks = bpki_digest_foreign_chunks(old), new_chunks = bpki_digest_foreign_chunks(new);
    job->drops_chunks = is_known(&old_chunks) && !digests_are_equal(&old_chunks, &new_chunks);
    /* The fingerprint says nothing of chunks that a game has added since, and a pack of only such has none. */
    if (!job->drops_chunks && old->summary->file_count > 0 &&
        fingerprints_are_equal(old->summary->fingerprint, new->summary->fingerprint)) {
        return BPK_OK;
    }
    job->options.profile = old->summary->profile;
    job->options.layout = old->summary->layout;
    result = read_contents(job, error);
    return result == BPK_OK ? list_dropped_files(job, error) : result;
}

/* ---- Keeping it. */

static void describe_dropped(replacement *job) {
    uint32_t count = source_count(&job->old);
    size_t length = 0;
    for (uint32_t i = 0; i < count && i < NAMES_SHOWN; i++) {
        length += (size_t)snprintf(job->note + length, sizeof job->note - length, "%s%.160s", i > 0 ? ", " : "",
                                   source_at(&job->old, i)->name);
    }
    if (count > NAMES_SHOWN) {
        length += (size_t)snprintf(job->note + length, sizeof job->note - length, " and %" PRIu32 " more file%s",
                                   count - NAMES_SHOWN, plural(count - NAMES_SHOWN));
    }
    if (job->drops_chunks) {
        (void)snprintf(job->note + length, sizeof job->note - length, "%sa game's chunks", count > 0 ? ", and " : "");
    }
}

/* Sounds and images go in as they are stored. Charts are plain files there, since they would lack their sounds. */
static bpk_result write_version(replacement *job, const char *path, bpk_error *error) {
    song_reporter silent = silent_reporter(&job->reporter);
    uint32_t count = source_count(&job->old);
    song_plan plan = {.source = &job->old, .reporter = &silent, .summary.song = {.cover = "", .preview = ""}};
    plan.files = bpki_allocate(NULL, count, sizeof *plan.files, error);
    plan.sound_lengths_us = bpki_allocate_zeroed(NULL, count, sizeof *plan.sound_lengths_us, error);
    for (; plan.files && plan.file_count < count; plan.file_count++) {
        bpk_file_kind kind = job->old.pack->files[source_at(&job->old, plan.file_count)->packed].info.kind;
        plan.files[plan.file_count] =
            (planned_file){.number = plan.file_count, .expected = kind == BPK_FILE_VIDEO ? EXPECT_VIDEO : 0};
    }
    byte_buffer list = {.failed = !plan.files || !plan.sound_lengths_us};
    bpki_version_list_encode(&job->old_contents, &list);
    pack_parts parts = {&plan, job->drops_chunks ? job->old.pack : NULL, buffer_cursor(&list)};
    new_pack version = {0};
    bpk_result result = list.failed ? FAIL_MEMORY(error) : bpki_new_pack_write(&version, parts, path, error);
    if (result == BPK_OK) {
        /* What only the pack's owner could read stays so. */
        bpki_os_atomic_take_permissions(version.file.draft, job->history.pack);
    }
    bpki_buffer_free(&list);
    bpki_plan_close(&plan);
    return bpki_new_pack_close(&version, result, error);
}

static void close_old_pack(replacement *job) {
    bpki_contents_close(&job->old_contents);
    bpki_contents_close(&job->new_contents);
    bpki_source_close(&job->old);
}

static bpk_result keep_version(replacement *job, bpk_error *error) {
    const version_file *version;
    bpk_result result = bpki_history_add(&job->history, &version, error);
    if (result != BPK_OK) {
        return result;
    }
    if (!job->damage) {
        describe_dropped(job);
        result = write_version(job, version->path, error);
        /* A game's chunks are read only now. */
        job->damage = result == BPK_ERROR_CORRUPT ? "a part of it cannot be read" : NULL;
    }
    if (job->damage) {
        close_old_pack(job);
        os_error failure = bpki_os_set_aside(job->history.pack, version->path);
        result = failure ? FAIL_TO_WRITE(error, version->path, failure) : BPK_OK;
    }
    job->version = result == BPK_OK ? version : NULL;
    return result;
}

static bpk_result keep_dropped(replacement *job, bpk_error *error) {
    bpk_result result = find_dropped(job, error);
    if (result != BPK_OK || (!job->damage && !job->drops_chunks && source_count(&job->old) == 0)) {
        return result;
    }
    bpk_error fault;
    result = bpki_history_open(&job->history, job->path, &fault);
    if (result == BPK_OK) {
        result = keep_version(job, &fault);
    }
    if (result == BPK_ERROR_IO) {
        return FAIL_HINTING(error, BPK_HINT_NO_BACKUP, job->path, result,
                            "the pack stays as it is, since what it would lose cannot be kept: %.150s: %.250s",
                            fault.name, fault.message);
    }
    return result == BPK_OK ? BPK_OK : FAIL_IN(error, job->path, result, "%s", fault.message);
}

static void take_version_back(const replacement *job) {
    if (job->version && job->damage) {
        bpki_os_take_back(job->history.pack, job->version->path);
    } else if (job->version) {
        (void)bpki_os_delete_file(job->version->path);
    }
    if (job->history.folder) {
        bpki_history_tidy(&job->history);
    }
}

static void tell_of_version(replacement *job) {
    if (job->damage) {
        bpki_report_hinting(&job->reporter, BPK_HINT_HISTORY, BPK_FINDING_KEPT, "", 0,
                            "the earlier pack is kept whole as version %" PRIu32
                            ", since there is no telling what it holds: %s",
                            job->version->number, job->damage);
    } else {
        bpki_report_hinting(&job->reporter, BPK_HINT_HISTORY, BPK_FINDING_KEPT, "", 0,
                            "what only the earlier pack held is kept as version %" PRIu32 ": %s", job->version->number,
                            job->note);
    }
}

bpk_result bpki_replace_pack(new_pack *made, const pack_lock *lock, song_source *source, const song_reporter *reporter,
                             bpk_error *error) {
    bpk_pack_close(source->pack);
    source->pack = NULL;
    replacement job = {.made = made,
                       .path = lock->path,
                       .reporter = {.listener = reporter->listener, .source = lock->path},
                       .options.threads = source->options->threads};
    job.old = empty_source(lock->path, &job.options);
    job.old.is_addition = true;
    bool keeps = lock->locked.kind != OS_NOTHING && !(source->options->flags & BPK_PACKER_NO_BACKUP);
    bpk_result result = bpki_require_untouched(lock, error);
    if (result == BPK_OK && keeps) {
        result = keep_dropped(&job, error);
    }
    close_old_pack(&job);
    result = bpki_new_pack_close(made, result, error);
    if (result != BPK_OK) {
        take_version_back(&job);
    } else if (job.version) {
        tell_of_version(&job);
    }
    bpki_history_close(&job.history);
    return result;
}
