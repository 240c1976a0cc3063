#include "packer/library/proof/digest_set.h"

#include "chunkspec/base/deflate.h"
#include "packer/input/packed_file.h"
#include "packer/library/log.h"
#include "packer/song/base/blame.h"
#include "packer/song/base/path.h"
#include "packer/song/base/table.h"
#include "packer/song/text/name_key.h"
#include "runtime/pack/pack.h"

#include <stdlib.h>

/* A file that more packs have than this, as silence is, does not lead to a song's. */
#define MAX_TELLING_HOLDERS 64u

/* It is small, since a library has millions of files. */
typedef struct held_file {
    uint8_t digest[20]; /* the start of it */
    uint32_t pack;
    uint32_t folder; /* where its key starts among the set's */
    uint32_t name;   /* the CRC of the rest of its key */
} held_file;

static uint32_t crc_of_base_name(const char *key) {
    const char *name = bpki_base_name(key);
    return bpki_crc32(0, (const uint8_t *)name, strlen(name));
}

bpk_result bpki_digest_packed_file(const bpk_pack *pack, bpk_file_id file, file_digest *digest, bpk_error *error) {
    running_digest running = digest_start();
    bpk_result result = bpki_export_file(pack, file, digest_sink(&running), error);
    digest_finish(&running, digest->bytes);
    if (bpk_export_extension(pack, file)) {
        digest->bytes[0] ^= 1;
    }
    return result;
}

/* ---- Filling the set. A worker hands over a digest and a name's key for each file. */

typedef struct restoring {
    digest_set *set;
    pack_list *packs;
    const bpk_packer_options *options;
    uint32_t pack; /* that is being heard of */
} restoring;

static void put_file(byte_buffer *out, const file_digest *digest, const char *name) {
    char *key = bpki_name_key(name);
    out->failed |= !key;
    put_bytes(out, digest, sizeof *digest);
    put_text(out, key ? key : "");
    free(key);
}

/* Keeps the first fault in `damage`, and goes on. */
static bpk_result restore_files(const bpk_pack *pack, const bpk_packer_options *options, byte_buffer *out,
                                bpk_error *damage) {
    file_digest digest;
    bpk_error fault;
    for (bpk_file_id id = 0; id < pack->summary->file_count; id++) {
        if (bpki_digest_packed_file(pack, id, &digest, &fault) == BPK_OK) {
            put_file(out, &digest, pack->files[id].info.name);
        } else if (damage->result == BPK_OK || fault.result == BPK_ERROR_MEMORY) {
            *damage = fault;
        }
        if (bpki_tell_progress(options, "", 0, 0, NULL) != BPK_OK) {
            return BPK_ERROR_CANCELLED;
        }
    }
    for (uint32_t i = 0; i < pack->reader->index.entry_count && damage->result == BPK_OK; i++) {
        if (bpki_digest_foreign_chunk(pack, i, &digest)) {
            put_file(out, &digest, "");
        }
    }
    return BPK_OK;
}

static bpk_result restore_pack(void *user, size_t item, const bpk_packer_options *options, byte_buffer *log,
                               bpk_error *error) {
    const char *path = pack_at(((const restoring *)user)->packs, item);
    byte_buffer files = {0};
    bpk_pack *pack;
    bpk_error damage = {0};
    bpk_result result = BPK_OK;
    if (bpk_pack_open_file(path, NULL, &pack, &damage) == BPK_OK) {
        (void)bpk_reader_verify(bpk_pack_reader(pack), &damage);
        result = restore_files(pack, options, &files, &damage);
        bpk_pack_close(pack);
    }
    (void)blame_pack(damage.result, path, &damage);
    if (files.failed || damage.result == BPK_ERROR_MEMORY) {
        result = FAIL_MEMORY(error);
    }
    bpki_log_ending(log, &(song_ending){path, damage.result == BPK_OK ? NULL : &damage, buffer_cursor(&files)});
    bpki_buffer_free(&files);
    return result;
}

static void turn_to_pack(void *job, size_t item) {
    ((restoring *)job)->pack = (uint32_t)item;
}

static void gather_files(void *user, const song_ending *ending) {
    const restoring *job = user;
    digest_set *set = job->set;
    held_file file = {.pack = job->pack};
    const char *previous = NULL;
    for (byte_cursor rest = ending->result; rest.left > 0;) {
        file_digest digest;
        take_copy(&rest, &digest, sizeof digest);
        memcpy(file.digest, digest.bytes, sizeof file.digest);
        const char *key = take_text(&rest);
        size_t length = folder_length_of(key);
        if (!previous || folder_length_of(previous) != length || strncmp(previous, key, length) != 0) {
            file.folder = (uint32_t)set->folders.size;
            put_bytes(&set->folders, key, length);
            put_u8(&set->folders, 0);
        }
        previous = key;
        file.name = crc_of_base_name(key);
        ARRAY_ADD(set->files, file);
    }
    if (ending->failure) {
        song_reporter reporter = {.listener = listener_of(job->options), .source = ending->source};
        bpki_report(&reporter, BPK_FINDING_LOST, "", 0, "%s", ending->failure->message);
        job->packs->fault_count++;
    }
}

static int compare_files(const void *left, const void *right) {
    const held_file *a = left, *b = right;
    int order = memcmp(a->digest, b->digest, sizeof a->digest);
    return order ? order : (a->pack > b->pack) - (a->pack < b->pack);
}

bpk_result bpki_restore_digests(digest_set *set, pack_list *packs, size_t count_after,
                                const bpk_packer_options *options, bpk_error *error) {
    restoring job = {.set = set, .packs = packs, .options = options};
    logged_work work = {.options = options,
                        .subject = packs->library,
                        .count = pack_count(packs),
                        .count_after = count_after,
                        .work_on = restore_pack,
                        .turn_to = turn_to_pack,
                        .ended = gather_files,
                        .user = &job};
    bpk_result result = bpki_work_with_logs(&work, error);
    ARRAY_SORT(set->files, compare_files);
    bool failed = set->files.failed || set->folders.failed || set->folders.size > UINT32_MAX;
    return result == BPK_OK && failed ? FAIL_MEMORY(error) : result;
}

void bpki_digest_set_free(digest_set *set) {
    ARRAY_FREE(set->files);
    bpki_buffer_free(&set->folders);
}

/* ---- Asking it. */

/* The number of the first file with this digest in this pack or a later one, or of whatever comes after. */
static size_t search(const digest_set *set, const file_digest *digest, uint32_t pack) {
    held_file wanted = {.pack = pack};
    memcpy(wanted.digest, digest->bytes, sizeof wanted.digest);
    size_t low = 0, high = set->files.count;
    while (low < high) {
        size_t middle = low + (high - low) / 2;
        if (compare_files(&set->files.items[middle], &wanted) < 0) {
            low = middle + 1;
        } else {
            high = middle;
        }
    }
    return low;
}

bool bpki_has_digest(const digest_set *set, const file_digest *digest) {
    return search(set, digest, 0) < search(set, digest, UINT32_MAX);
}

/* Where a song may lie: in a pack, and there in the folder whose key is `start`. */
typedef struct song_place {
    uint32_t pack;
    byte_cursor start;
} song_place;

typedef struct song_search {
    const digest_set *set;
    sought_file *files;
    char **keys; /* of their names */
    size_t count, best_count;
    lookup_table tried;
} song_search;

static song_place place_by(const digest_set *set, const held_file *held, const char *key) {
    const char *folder = (const char *)set->folders.data + held->folder;
    size_t length = strlen(folder), own = folder_length_of(key);
    bool ends_alike = own <= length && strncmp(folder + length - own, key, own) == 0 &&
                      (own == length || folder[length - own - 1] == '/');
    return (song_place){held->pack, ends_alike ? cursor_over(folder, length - own) : cursor_over(folder, 0)};
}

static bool is_held_at(const song_search *job, size_t number, song_place place) {
    const sought_file *file = &job->files[number];
    const char *key = job->keys[number];
    size_t first = search(job->set, &file->digest, place.pack), end = search(job->set, &file->digest, place.pack + 1);
    for (size_t i = first; i < end && file->needs_name; i++) {
        const held_file *held = &job->set->files.items[i];
        const char *folder = (const char *)job->set->folders.data + held->folder;
        if (held->name == crc_of_base_name(key) && strlen(folder) == place.start.left + folder_length_of(key) &&
            memcmp(folder, place.start.at, place.start.left) == 0 && lies_in(key, folder + place.start.left)) {
            return true;
        }
    }
    return first < end && !file->needs_name;
}

static void try_place(song_search *job, song_place place) {
    uint32_t key[] = {place.pack, bpki_crc32(0, place.start.at, place.start.left)}, next = (uint32_t)job->tried.count;
    if (bpki_table_add(&job->tried, key, sizeof key, next) != next) {
        return;
    }
    size_t held_count = 0;
    for (size_t i = 0; i < job->count; i++) {
        held_count += is_held_at(job, i, place);
    }
    if (held_count <= job->best_count) {
        return;
    }
    job->best_count = held_count;
    for (size_t i = 0; i < job->count; i++) {
        job->files[i].is_held = is_held_at(job, i, place);
    }
}

static void try_holders(song_search *job, size_t number, size_t most_holders) {
    const digest_set *set = job->set;
    size_t first = search(set, &job->files[number].digest, 0),
           end = search(set, &job->files[number].digest, UINT32_MAX);
    for (size_t i = first; i < end && end - first <= most_holders && job->best_count < job->count; i++) {
        try_place(job, place_by(set, &set->files.items[i], job->keys[number]));
    }
}

bool bpki_seek_song(const digest_set *set, sought_file *files, size_t count) {
    song_search job = {
        .set = set, .files = files, .keys = bpki_allocate_zeroed(NULL, count, sizeof(char *), NULL), .count = count};
    bool has_memory = job.keys != NULL;
    for (size_t i = 0; i < count && has_memory; i++) {
        files[i].is_held = false;
        job.keys[i] = bpki_name_key(files[i].name);
        has_memory = job.keys[i] != NULL;
    }
    for (size_t i = 0; i < count && has_memory; i++) {
        try_holders(&job, i, MAX_TELLING_HOLDERS);
    }
    for (size_t i = 0; i < count && has_memory && job.best_count == 0; i++) {
        try_holders(&job, i, SIZE_MAX);
    }
    for (size_t i = 0; job.keys && i < count; i++) {
        free(job.keys[i]);
    }
    free(job.keys);
    has_memory &= !job.tried.failed;
    bpki_table_free(&job.tried);
    return has_memory;
}
