#include "packer/library/stamps.h"

#include "packer/build/provenance.h"
#include "packer/encode/digest.h"
#include "packer/song/base/text.h"
#include "packer/song/source/walk.h"

typedef struct stamping {
    running_digest digest;
    song_bounds bounds;
    bool failed;
} stamping;

static void add_number(running_digest *digest, uint64_t number) {
    uint8_t bytes[sizeof number];
    store_little_endian(bytes, number, sizeof bytes);
    digest_add(digest, cursor_over(bytes, sizeof bytes));
}

static void add_text(running_digest *digest, const char *text) {
    digest_add(digest, cursor_over(text, strlen(text) + 1));
}

static void add_status(running_digest *digest, const os_status *status) {
    add_number(digest, status->size);
    add_number(digest, status->change_stamp);
}

static uint64_t finish_stamp(running_digest *digest) {
    uint8_t bytes[DIGEST_SIZE];
    digest_finish(digest, bytes);
    byte_cursor start = cursor_over(bytes, sizeof bytes);
    return take_u64(&start) | 1;
}

uint64_t bpki_stamp_file(const char *path) {
    os_status status;
    if (bpki_os_status(path, &status) != 0) {
        return 0;
    }
    running_digest digest = digest_start();
    add_status(&digest, &status);
    return finish_stamp(&digest);
}

static bool is_within_bounds(void *user, const char *name) {
    return !is_foreign(((const stamping *)user)->bounds, name);
}

static walk_step add_entry(void *user, const walk_entry *entry) {
    stamping *job = user;
    job->failed |= entry->failure != 0;
    /* A folder's own date changes when a pack is written into it. */
    if (entry->status.kind != OS_FOLDER) {
        add_text(&job->digest, entry->name);
        add_status(&job->digest, &entry->status);
    }
    return WALK_ON;
}

static void add_options(running_digest *digest, const bpk_packer_options *options) {
    add_number(digest, READING_REVISION);
    add_number(digest, options->profile);
    add_number(digest, options->layout);
    add_number(digest, options->flags & (BPK_PACKER_USED_ONLY | BPK_PACKER_LOUDNESS));
    add_text(digest, options->encoding ? options->encoding : "");
    add_number(digest, options->exclude_count);
    for (size_t i = 0; i < options->exclude_count; i++) {
        add_text(digest, options->exclude[i]);
    }
}

uint64_t bpki_stamp_item(const library_item *item, const bpk_packer_options *options) {
    stamping job = {.digest = digest_start(), .bounds = item->bounds};
    add_options(&job.digest, options);
    bpk_result result =
        bpki_walk(item->path, (folder_walker){is_within_bounds, add_entry, &job, .is_in_song = true}, NULL);
    return result == BPK_OK && !job.failed ? finish_stamp(&job.digest) : 0;
}
