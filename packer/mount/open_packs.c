#include "packer/mount/open_packs.h"

#include "packer/encode/encode.h"
#include "packer/input/packed_file.h"
#include "packer/pack/unpack/names.h"
#include "packer/song/base/blame.h"
#include "packer/song/base/text.h"
#include "packer/song/media/wav.h"
#include "runtime/pack/pack.h"

#include <stdlib.h>

static bool is_same_edition(const os_status *a, const os_status *b) {
    return is_same_file(a, b) && a->size == b->size && a->change_stamp == b->change_stamp;
}

bool bpki_edition_is_current(const pack_edition *edition) {
    os_status status;
    return bpki_os_status(edition->path, &status) == 0 && is_same_edition(&status, &edition->status);
}

static void report_once(const open_packs *packs, pack_edition *edition, const char *outcome, bpk_error *fault) {
    if (!edition->has_been_reported) {
        bpki_error_move_to_pack(fault, edition->path);
        song_reporter reporter = {.listener = listener_of(packs->listener), .source = edition->path};
        bpki_report(&reporter, BPK_FINDING_UNDECODABLE, "", 0, "%s: %s", outcome, fault->message);
    }
    edition->has_been_reported = true;
}

static bpk_result take_and_count(void *count, const uint8_t *data, size_t size, bpk_error *error) {
    (void)data;
    (void)error;
    *(uint64_t *)count += size;
    return BPK_OK;
}

/* An instant pack's media are shown as WAV and PNG. A file that fails here fails again when it is read. */
static void measure_exported(song_source *source) {
    for (uint32_t id = 0; id < source_count(source); id++) {
        if (!bpk_export_extension(source->pack, id)) {
            continue;
        }
        const bpk_file_info *info = bpk_file_get_info(source->pack, id);
        uint64_t size = 0;
        byte_sink counter = {take_and_count, &size};
        if (info->kind == BPK_FILE_SOUND) {
            (void)bpki_send_wav_header(info->sample_rate, info->channels, info->frame_count, counter, NULL);
            size += info->decoded_size;
        } else {
            (void)bpki_export_file(source->pack, id, counter, NULL);
        }
        source_at(source, id)->size = size > 0 ? size : 1;
    }
}

static bpk_result list_song(song_source *source, name_rules names, bpk_error *damage, bpk_error *error) {
    bpk_result result = bpki_list_what_is_left(source, damage, error);
    if (result != BPK_OK) {
        return result;
    }
    /* Copying over a mapped pack would end the process. */
    source->pack->reader->input = without_mapping(source->pack->reader->input);
    song_reporter silent = {.listener = listener_of(source->options), .source = source->label, .muted = true};
    result = bpki_choose_names(source, names, &silent, error);
    if (result == BPK_OK) {
        measure_exported(source);
    }
    return result;
}

static os_error load_song(const open_packs *packs, pack_edition *edition, song_source *source) {
    bpk_error damage, fault;
    bpk_result result = list_song(source, packs->names, &damage, &fault);
    /* Asked afterwards, so that what was opened cannot be a later edition. */
    if (!bpki_edition_is_current(edition)) {
        return OS_STALE_NODE;
    }
    if (result == BPK_ERROR_MEMORY) {
        return ENOMEM;
    }
    edition->is_readable = result == BPK_OK;
    edition->may_be_whole =
        (result == BPK_ERROR_VERSION || result == BPK_ERROR_IO) && kind_at(edition->path) == OS_FILE;
    if (result != BPK_OK) {
        /* Each failure needs its cause. */
        edition->has_been_reported &= !is_missed(packs, edition);
        report_once(packs, edition, is_missed(packs, edition) ? "the pack cannot be read" : "it is passed over",
                    &fault);
        return EIO;
    }
    if (damage.result != BPK_OK) {
        report_once(packs, edition, "the pack is damaged, and what can be saved is shown", &damage);
    }
    return 0;
}

static void close_song(open_packs *packs, open_song *song) {
    recency_remove(&packs->songs, &song->link);
    edition_at(packs, song->edition)->song = NULL;
    bpki_source_close(&song->source);
    free(song);
}

static os_error open_edition(open_packs *packs, uint32_t number) {
    pack_edition *edition = edition_at(packs, number);
    open_song *song = malloc(sizeof *song);
    if (!song) {
        return ENOMEM;
    }
    *song = (open_song){.edition = number, .source = empty_source(edition->path, packs->listener)};
    edition->song = song;
    recency_append(&packs->songs, &song->link);
    os_error failure = load_song(packs, edition, &song->source);
    if (failure) {
        close_song(packs, song);
        return failure;
    }
    for (open_song *idle; packs->songs.count > MAX_OPEN_PACKS && (idle = recency_oldest_unused(&packs->songs));) {
        close_song(packs, idle);
    }
    return 0;
}

os_error bpki_open_edition(open_packs *packs, uint32_t number, open_song **song) {
    os_error failure = edition_at(packs, number)->song ? 0 : open_edition(packs, number);
    *song = edition_at(packs, number)->song;
    if (*song) {
        (*song)->is_idle = false;
        recency_renew(&packs->songs, &(*song)->link);
    }
    return failure;
}

static os_error add_edition(open_packs *packs, byte_cursor key, pack_edition edition, uint32_t *number) {
    *number = (uint32_t)packs->editions.count;
    if (!edition.path || !ARRAY_ADD(packs->editions, edition)) {
        free(edition.path);
        return ENOMEM;
    }
    bpki_table_add(&packs->numbers, key.at, key.left, *number);
    return packs->numbers.failed ? ENOMEM : 0;
}

/* Its summary is quickly read, and vouches for nearly every pack. */
static os_error try_edition(open_packs *packs, uint32_t number) {
    pack_edition *edition = edition_at(packs, number);
    bpk_summary *summary;
    if (!edition->has_been_reported && bpk_summary_open_file(edition->path, NULL, &summary, NULL) == BPK_OK) {
        bpk_summary_close(summary);
        edition->is_readable = true;
        return 0;
    }
    os_error failure = bpki_open_edition(packs, number, &(open_song *){NULL});
    return failure == ENOMEM || is_missed(packs, edition) ? failure : 0;
}

os_error bpki_note_edition(open_packs *packs, const char *path, const os_status *status, uint64_t folder_inode,
                           uint32_t *number) {
    byte_buffer key = {0};
    put_u64(&key, status->number);
    put_u64(&key, status->size);
    put_u64(&key, status->change_stamp);
    put_text(&key, path);
    os_error failure = key.failed ? ENOMEM : 0;
    *number = failure ? NOT_IN_TABLE : bpki_table_find(&packs->numbers, key.data, key.size);
    if (!failure && *number == NOT_IN_TABLE) {
        pack_edition edition = {.path = bpki_copy_text(path), .status = *status, .folder_inode = folder_inode};
        failure = add_edition(packs, buffer_cursor(&key), edition, number);
    }
    bpki_buffer_free(&key);
    return failure || edition_at(packs, *number)->is_readable ? failure : try_edition(packs, *number);
}

bool bpki_close_idle_packs(open_packs *packs) {
    for (recency_link *link = packs->songs.oldest, *next; link; link = next) {
        next = link->newer;
        open_song *song = (open_song *)link;
        if (song->is_idle && link->user_count == 0) {
            close_song(packs, song);
        } else {
            song->is_idle = true;
        }
    }
    return packs->songs.count > 0;
}

void bpki_close_packs(open_packs *packs) {
    for (uint32_t i = 0; i < packs->editions.count; i++) {
        pack_edition *edition = edition_at(packs, i);
        if (edition->song) {
            close_song(packs, edition->song);
        }
        free(edition->path);
    }
    ARRAY_FREE(packs->editions);
    bpki_table_free(&packs->numbers);
}
