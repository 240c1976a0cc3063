/* What the web package's song.wasm exports. The package's threads share no memory, and each opens a pack's tables for
 * itself. So a song is written out for them as an uncompressed pack, which holds only what they decode: the charts,
 * sounds and images. The host need not keep a file's data, since it can ask for that again. */
#include <bmspack/song.h>

#include "chunkspec/writer.h"
#include "packer/song/media/stored_chunks.h"
#include "packer/song/open/lazy_pack.h"
#include "packer/song/open/single_pack.h"
#include "runtime/bindings/web/wasm/host.h"

FROM_HOST("hear")
void host_hear(bpk_finding_kind kind, const char *file, uint32_t line, const char *message, uint64_t count);
/* Replaces what was put at that offset before. `file` is the one whose data this is, or BPK_NO_FILE. */
FROM_HOST("put") void host_put(uint64_t offset, const void *data, size_t size, bpk_file_id file);
/* A file of the pack has no original, and so no size, unless it is a sound or an image. */
FROM_HOST("tellSize") void host_tell_size(bpk_file_id file, uint64_t size);
FROM_HOST("append") void host_append(const void *data, size_t size);

static void hear(void *user, const bpk_finding *finding) {
    (void)user;
    host_hear(finding->kind, finding->file, finding->line, finding->message, finding->count);
}

static bpk_song_options options_with(const char *encoding) {
    return (bpk_song_options){.struct_size = sizeof(bpk_song_options), .encoding = encoding, .hear = hear};
}

bpk_result bpkw_song_summary(const char *path, const char *encoding, bpk_summary **summary, bpk_error *error) {
    bpk_song_options options = options_with(encoding);
    return bpk_song_summary(path, &options, summary, error);
}

/* ---- The pack that stands for a song. */

typedef struct song_writing {
    const bpk_pack *song;
    bpk_writer *writer;
    song_summary summary;
    written_headers headers;
    bpk_file_id file; /* that is being written, */
    const void *data; /* and its data */
} song_writing;

static bool put(void *user, uint64_t offset, const void *data, size_t size) {
    const song_writing *job = user;
    host_put(offset, data, size, data == job->data ? job->file : BPK_NO_FILE);
    return true;
}

static bpk_result write_summary(const song_writing *job, bpk_error *error) {
    byte_buffer bytes = {0};
    bpki_summary_encode(&bytes, &job->summary);
    bpk_result result =
        bytes.failed ? FAIL_MEMORY(error) : bpki_writer_set_summary(job->writer, buffer_cursor(&bytes), error);
    bpki_buffer_free(&bytes);
    return result;
}

static bpk_result write_chart(const song_writing *job, const char *name, bpk_error *error) {
    byte_cursor parts[PART_COUNT];
    bpk_result result = job->song->supplier->chart_parts(job->song, job->file, parts, error);
    for (uint32_t i = 0; i < PART_COUNT && result == BPK_OK; i++) {
        chunk_payload payload = {0};
        bpki_payload_add(&payload, parts[i].at, parts[i].left, LEVEL_STORE);
        result = bpki_writer_add(job->writer, (uint16_t)(CHUNK_BRANCHES + i), name, (byte_cursor){0}, &payload, error);
        bpki_payload_free(&payload);
    }
    return result;
}

static bpk_result write_stored(song_writing *job, const char *name, stored_file stored, bpk_error *error) {
    stored.record.number = stored.record.content = job->file;
    stored.record.disk_name = stored.record.encoding = "";
    job->summary.song.sound_count += stored.type == CHUNK_SOUND;
    job->summary.song.image_count += stored.type == CHUNK_IMAGE;
    job->summary.song.decoded_size += stored.decoded_size;
    job->data = stored.payload.bytes.data;
    bpk_result result = bpki_stored_write(job->writer, name, &stored, &job->headers, error);
    job->data = NULL;
    return result;
}

/* The files around a chart file may belong to anything, so only its own are read. */
static bpk_result write_file(song_writing *job, bpk_error *error) {
    const bpk_pack *song = job->song;
    bool is_own = bpki_lazy_pack_owns(song, job->file);
    const bpk_file_info *info = is_own ? bpk_file_get_info(song, job->file) : &song->files[job->file].info;
    bpk_file_kind kind = is_own ? info->kind : BPK_FILE_OTHER;
    host_tell_size(job->file, info->size);
    stored_file stored = {.type = (uint16_t)(CHUNK_FILE + kind)};
    bpk_pack *single = NULL;
    bpk_result result = BPK_OK;
    if (kind == BPK_FILE_CHART) {
        result = write_chart(job, info->name, error);
    } else if (kind == BPK_FILE_SOUND || kind == BPK_FILE_IMAGE) {
        result = song->supplier->open_media(song, job->file, &single, error);
    }
    if (result == BPK_OK) {
        result = write_stored(job, info->name, single ? *bpki_single_pack_file(single) : stored, error);
    }
    bpk_pack_close(single);
    return result;
}

/* The summary is written first to keep its place, and again once its counts are known. */
static bpk_result write_song(song_writing *job, bpk_error *error) {
    bpk_summary *counts = &job->summary.song;
    counts->file_count = job->song->summary->file_count;
    counts->sound_count = counts->image_count = 0;
    bpk_result result = write_summary(job, error);
    for (job->file = 0; job->file < counts->file_count && result == BPK_OK; job->file++) {
        result = write_file(job, error);
    }
    result = result == BPK_OK ? write_summary(job, error) : result;
    return result == BPK_OK ? bpk_writer_finish(job->writer, error) : result;
}

/* Opens a song that is not packed, and puts its pack. After a failure the host drops the whole module. */
bpk_result bpkw_song_open(const char *path, const char *encoding, bpk_pack **song, bpk_error *error) {
    bpk_song_options options = options_with(encoding);
    bpk_result result = bpk_song_open(path, &options, song, error);
    if (result != BPK_OK) {
        return result;
    }
    if (!(*song)->supplier) {
        return FAIL_IN(error, path, BPK_ERROR_IO, FILE_HAS_CHANGED);
    }
    bpki_lazy_pack_keep_codecs(*song);
    bpk_summary *summary;
    result = bpki_lazy_pack_copy_summary(*song, &summary, error);
    if (result != BPK_OK) {
        return result;
    }
    song_writing job = {.song = *song, .summary = *(song_summary *)summary, .headers.is_trial = true};
    result = bpk_writer_open(put, &job, NULL, &job.writer, error);
    result = result == BPK_OK ? write_song(&job, error) : result;
    bpk_writer_close(job.writer);
    bpki_written_headers_free(&job.headers);
    bpk_summary_close(summary);
    return result;
}

/* ---- Reading a file later. */

/* Appends the data that was put for a sound or an image. */
bpk_result bpkw_song_send_data(const bpk_pack *song, bpk_file_id file, bpk_error *error) {
    bpk_pack *single;
    bpk_result result = song->supplier->open_media(song, file, &single, error);
    if (result == BPK_OK) {
        const byte_buffer *data = &bpki_single_pack_file(single)->payload.bytes;
        host_append(data->data, data->size);
    }
    bpk_pack_close(single);
    return result;
}

static bpk_result append(void *user, const uint8_t *data, size_t size, bpk_error *error) {
    (void)user;
    (void)error;
    host_append(data, size);
    return BPK_OK;
}

/* In pieces, since the module's memory never shrinks. */
bpk_result bpkw_song_send_original(const bpk_pack *song, bpk_file_id file, bpk_error *error) {
    return song->supplier->send_original(song, file, (byte_sink){append, NULL}, error);
}
