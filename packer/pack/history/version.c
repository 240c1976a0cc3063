#include "packer/pack/history/version.h"

#include "packer/build/loudness.h"
#include "packer/build/provenance.h"
#include "packer/input/packed_file.h"
#include "packer/input/salvage/salvage.h"
#include "packer/os/output.h"
#include "packer/song/base/blame.h"
#include "packer/song/base/text.h"
#include "packer/song/os/paths.h"
#include "packer/song/source/file_kinds.h"
#include "runtime/pack/pack.h"

#include <inttypes.h>
#include <stdio.h>
#include <time.h>

#define VERSION_NAME "%" PRIu32 "-%" PRId64 ".ck"
/* Another pack's history may be tidied away with the folder that both share. */
#define FOLDER_ATTEMPTS 8

enum list_flag { LIST_HAS_LOUDNESS = 1, LIST_HAS_ADDITIONS = 2, LIST_HAS_UNMARKED_ADDITIONS = 4 };
enum listed_flag { LISTED_IS_ADDED = 1, LISTED_IS_DECODED = 2 };

/* ---- Where versions lie. */

/* Any other file there is not ours to list or to delete. */
static bool parse_version_name(const char *name, version_file *version) {
    char *end, canonical[48];
    unsigned long number = strtoul(name, &end, 10);
    *version = (version_file){.number = (uint32_t)number, .replaced_at = *end == '-' ? strtoll(end + 1, NULL, 10) : 0};
    (void)snprintf(canonical, sizeof canonical, VERSION_NAME, version->number, version->replaced_at);
    return number > 0 && number < UINT32_MAX && strcmp(name, canonical) == 0;
}

static bool list_version(pack_history *history, version_file version, const char *name) {
    version.path = bpki_disk_join(history->folder, name);
    if (!version.path || !ARRAY_ADD(history->versions, version)) {
        free(version.path);
        return false;
    }
    os_status status;
    if (bpki_os_status(version.path, &status) == 0) {
        history->versions.items[history->versions.count - 1].size = status.size;
    }
    return true;
}

static int compare_versions(const void *left, const void *right) {
    const version_file *a = left, *b = right;
    return a->number != b->number ? (a->number > b->number) - (a->number < b->number) : strcmp(a->path, b->path);
}

static bpk_result list_versions(pack_history *history, bpk_error *error) {
    byte_buffer names = {0};
    os_error failure = bpki_os_list_folder(history->folder, &names);
    for (byte_cursor rest = buffer_cursor(&names); !failure && !names.failed && rest.left > 0;) {
        const char *name = take_text(&rest);
        version_file version;
        names.failed = parse_version_name(name, &version) && !list_version(history, version, name);
    }
    bool has_run_out = names.failed || failure == ENOMEM;
    bpki_buffer_free(&names);
    if (has_run_out) {
        return FAIL_MEMORY(error);
    }
    if (failure && failure != ENOENT) {
        return FAIL_IN(error, history->folder, BPK_ERROR_IO, "cannot read the pack's history: %s",
                       bpki_os_message(failure));
    }
    ARRAY_SORT(history->versions, compare_versions);
    return BPK_OK;
}

bpk_result bpki_history_open(pack_history *history, const char *pack, bpk_error *error) {
    *history = (pack_history){0};
    os_status status;
    (void)bpki_os_link_status(pack, &status);
    os_error failure = status.kind == OS_LINK ? bpki_os_real_path(pack, &history->pack) : ENOENT;
    if (failure && failure != ENOMEM) {
        history->pack = bpki_copy_text(pack);
    }
    if (!history->pack) {
        return FAIL_MEMORY(error);
    }
    const char *name = bpki_disk_base_name(history->pack);
    history->folder = bpki_format("%.*s" HISTORY_FOLDER "/%s", (int)(name - history->pack), history->pack, name);
    return history->folder ? list_versions(history, error) : FAIL_MEMORY(error);
}

void bpki_history_close(pack_history *history) {
    for (size_t i = 0; i < history->versions.count; i++) {
        free(history->versions.items[i].path);
    }
    ARRAY_FREE(history->versions);
    free(history->folder);
    free(history->pack);
    *history = (pack_history){0};
}

static char *shared_folder_of(const pack_history *history) {
    return bpki_copy_start(history->folder, folder_length_of(history->folder) - 1);
}

static os_error make_folders(const pack_history *history) {
    char *shared = shared_folder_of(history);
    os_error failure = shared ? ENOENT : ENOMEM;
    for (int attempt = 0; attempt < FOLDER_ATTEMPTS && failure == ENOENT; attempt++) {
        failure = bpki_os_make_folder(shared);
        if (!failure) {
            bpki_os_hide(shared);
        }
        if (!failure || failure == EEXIST) {
            failure = bpki_os_make_folder(history->folder);
        }
    }
    free(shared);
    return failure == EEXIST ? 0 : failure;
}

bpk_result bpki_history_add(pack_history *history, const version_file **added, bpk_error *error) {
    os_error failure = make_folders(history);
    if (failure) {
        return FAIL_TO_WRITE(error, history->folder, failure);
    }
    size_t count = history->versions.count;
    version_file version = {.number = count > 0 ? history->versions.items[count - 1].number + 1 : 1,
                            .replaced_at = (int64_t)time(NULL)};
    char name[48];
    (void)snprintf(name, sizeof name, VERSION_NAME, version.number, version.replaced_at);
    if (!list_version(history, version, name)) {
        return FAIL_MEMORY(error);
    }
    *added = &history->versions.items[count];
    return BPK_OK;
}

void bpki_history_tidy(const pack_history *history) {
    char *shared = shared_folder_of(history);
    (void)bpki_os_delete_folder(history->folder);
    if (shared) {
        (void)bpki_os_delete_folder(shared);
    }
    free(shared);
}

/* ---- What a version held. */

void bpki_version_list_encode(const pack_contents *contents, byte_buffer *out) {
    const bpk_pack *pack = contents->pack;
    bool *is_added = bpki_decode_added_runs(pack, NULL);
    out->failed |= !is_added;
    put_u8(out, (uint8_t)pack->summary->profile);
    put_u8(out, (uint8_t)pack->summary->layout);
    put_varint(out, (has_loudness(pack->summary) ? LIST_HAS_LOUDNESS : 0u) |
                        (has_additions(pack) ? LIST_HAS_ADDITIONS : 0u) |
                        (has_unmarked_additions(pack) ? LIST_HAS_UNMARKED_ADDITIONS : 0u));
    put_bytes(out, whole_summary(pack)->origin, FINGERPRINT_SIZE);
    put_bytes(out, bpki_digest_foreign_chunks(pack).bytes, CONTENT_KEY_SIZE);
    put_varint(out, pack->summary->file_count);
    for (bpk_file_id id = 0; is_added && id < pack->summary->file_count; id++) {
        const pack_file *file = &pack->files[id];
        put_text(out, file->info.name);
        put_text(out, file->record.disk_name);
        put_text(out, file->record.encoding);
        put_varint(out, file->info.size);
        put_varint(out,
                   (is_added[id] ? LISTED_IS_ADDED : 0u) | (bpk_export_extension(pack, id) ? LISTED_IS_DECODED : 0u));
    }
    /* Apart from the texts, which then deflate better. */
    for (bpk_file_id id = 0; id < pack->summary->file_count; id++) {
        put_bytes(out, contents->digests[id].bytes, CONTENT_KEY_SIZE);
    }
    free(is_added);
}

static listed_file take_listed_file(byte_cursor *in) {
    listed_file file = {.name = take_text(in)};
    file.disk_name = take_text(in);
    file.encoding = take_text(in);
    file.size = take_varint32(in);
    uint64_t flags = take_varint(in);
    file.is_added = flags & LISTED_IS_ADDED;
    file.is_decoded = flags & LISTED_IS_DECODED;
    file.disk_name = *file.disk_name ? file.disk_name : file.name;
    return file;
}

static bpk_result decode_list(byte_cursor in, version_list *list, bpk_error *error) {
    list->profile = (bpk_profile)take_varint_to(&in, BPK_PROFILE_INSTANT);
    list->layout = (bpk_layout)take_varint_to(&in, BPK_LAYOUT_LINEAR);
    uint64_t flags = take_varint(&in);
    list->has_loudness = flags & LIST_HAS_LOUDNESS;
    list->has_additions = flags & LIST_HAS_ADDITIONS;
    list->has_unmarked_additions = flags & LIST_HAS_UNMARKED_ADDITIONS;
    take_copy(&in, list->origin, FINGERPRINT_SIZE);
    take_copy(&in, list->chunks_key.bytes, CONTENT_KEY_SIZE);
    uint32_t count = take_count(&in, CONTENT_KEY_SIZE);
    for (uint32_t i = 0; i < count && cursor_require(&in, count <= MAX_SONG_FILES); i++) {
        listed_file file = take_listed_file(&in);
        cursor_require(&in, i == 0 || strcmp(list->files.items[i - 1].name, file.name) < 0);
        if (!ARRAY_ADD(list->files, file)) {
            return FAIL_MEMORY(error);
        }
    }
    for (size_t i = 0; i < list->files.count; i++) {
        take_copy(&in, list->files.items[i].key.bytes, CONTENT_KEY_SIZE);
    }
    return in.failed ? FAIL(error, BPK_ERROR_CORRUPT, "the list of the version's files makes no sense") : BPK_OK;
}

static bpk_result list_whole_pack(open_version *version, bpk_error *error) {
    bpk_result result = bpki_contents_read(&version->contents, error);
    if (result != BPK_OK) {
        return result;
    }
    bpki_version_list_encode(&version->contents, &version->list_bytes);
    if (version->list_bytes.failed) {
        return FAIL_MEMORY(error);
    }
    return decode_list(buffer_cursor(&version->list_bytes), &version->list, error);
}

/* The list has the keys of the dropped files, so none of them is read. */
static bpk_result read_list(open_version *version, const bpk_chunk *chunk, bpk_error *error) {
    uint8_t *room = buffer_extend(&version->list_bytes, chunk->size);
    if (!room) {
        return FAIL_MEMORY(error);
    }
    bpk_result result = bpk_reader_read(version->pack->reader, chunk, room, version->list_bytes.size, error);
    if (result != BPK_OK) {
        return result;
    }
    result = decode_list(buffer_cursor(&version->list_bytes), &version->list, error);
    if (result != BPK_OK) {
        return result;
    }
    for (size_t i = 0; i < version->list.files.count; i++) {
        bpk_file_id id = bpk_file_find(version->pack, version->list.files.items[i].name);
        if (id != BPK_NO_FILE) {
            version->contents.digests[id] = version->list.files.items[i].key;
        }
    }
    return bpki_contents_read(&version->contents, error);
}

bpk_result bpki_version_open(open_version *version, const char *path, const song_reporter *reporter, uint32_t threads,
                             bpk_error *error) {
    *version = (open_version){0};
    bpk_result result = bpki_pack_salvage(path, &version->pack, &(bpk_error){0}, error);
    if (result != BPK_OK) {
        return blame_pack(result, path, error);
    }
    result = bpki_contents_open(&version->contents, version->pack, reporter, threads, error);
    if (result != BPK_OK) {
        return result;
    }
    const index_entry *list = bpki_reader_find_ours(version->pack->reader, CHUNK_VERSION_LIST, "");
    return blame_pack(list ? read_list(version, &list->chunk, error) : list_whole_pack(version, error), path, error);
}

void bpki_version_close(open_version *version) {
    ARRAY_FREE(version->list.files);
    bpki_buffer_free(&version->list_bytes);
    bpki_contents_close(&version->contents);
    bpk_pack_close(version->pack);
    version->pack = NULL;
}
