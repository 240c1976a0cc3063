#include "packer/input/packed_file.h"

#include <bmspack/media.h>

#include "packer/input/png_writer.h"
#include "packer/song/base/blame.h"
#include "packer/song/base/text.h"
#include "packer/song/media/wav.h"
#include "runtime/media/restore.h"
#include "runtime/pack/pack.h"

#include <stdlib.h>

#define PIECE_FRAMES 2048u

static bpk_result take_into_buffer(void *buffer, const uint8_t *data, size_t size, bpk_error *error) {
    put_bytes(buffer, data, size);
    return buffer_result(buffer, error);
}

byte_sink bpki_buffer_sink(byte_buffer *buffer) {
    return (byte_sink){take_into_buffer, buffer};
}

const char *bpk_export_extension(const bpk_pack *pack, bpk_file_id file) {
    const pack_file *stored;
    if (bpki_pack_content(pack, file, &stored, NULL) != BPK_OK || stored->record.restore != RESTORE_NONE) {
        return NULL;
    }
    return stored->info.kind == BPK_FILE_SOUND ? ".wav" : ".png";
}

static bpk_result send_frames(const bpk_pack *pack, bpk_file_id file, byte_sink sink, bpk_error *error) {
    int16_t piece[PIECE_FRAMES * MAX_SOUND_CHANNELS];
    bpk_stream *stream;
    bpk_result result = bpk_stream_open(pack, file, BPK_SAMPLES_S16, &stream, error);
    for (size_t count = PIECE_FRAMES; result == BPK_OK && count == PIECE_FRAMES;) {
        result = bpk_stream_read(stream, piece, PIECE_FRAMES, &count, error);
        if (result == BPK_OK) {
            result = sink.take(sink.user, (const uint8_t *)piece,
                               count * pack->files[file].info.channels * sizeof *piece, error);
        }
    }
    bpk_stream_close(stream);
    return result;
}

static bpk_result send_image(const bpk_pack *pack, bpk_file_id file, bool as_png, byte_sink sink, bpk_error *error) {
    const bpk_file_info *info = &pack->files[file].info;
    size_t size = (size_t)info->decoded_size;
    uint8_t *pixels = bpki_allocate(NULL, size, 1, error);
    bpk_result result = pixels ? bpk_image_decode(pack, file, 0, pixels, size, error) : BPK_ERROR_MEMORY;
    if (result == BPK_OK) {
        result = as_png ? bpki_send_png(pixels, info->width, info->height, sink, error)
                        : sink.take(sink.user, pixels, size, error);
    }
    free(pixels);
    return result;
}

bpk_result bpki_export_decoded(const bpk_pack *pack, bpk_file_id file, byte_sink sink, bpk_error *error) {
    const bpk_file_info *info = &pack->files[file].info;
    if (info->kind != BPK_FILE_SOUND && info->kind != BPK_FILE_IMAGE) {
        return FAIL_IN(error, info->name, BPK_ERROR_ARGUMENT,
                       "the file is not a sound or an image that bmspack decodes");
    }
    return info->kind == BPK_FILE_SOUND ? send_frames(pack, file, sink, error)
                                        : send_image(pack, file, false, sink, error);
}

bpk_result bpki_export_file(const bpk_pack *pack, bpk_file_id file, byte_sink sink, bpk_error *error) {
    const bpk_file_info *info = &pack->files[file].info;
    if (!bpk_export_extension(pack, file)) {
        return bpki_file_restore(pack, file, sink, error);
    }
    if (info->kind != BPK_FILE_SOUND) {
        return send_image(pack, file, true, sink, error);
    }
    bpk_result result = bpki_send_wav_header(info->sample_rate, info->channels, info->frame_count, sink, error);
    return result == BPK_OK ? send_frames(pack, file, sink, error) : result;
}

bpk_result bpk_export_file(const bpk_pack *pack, bpk_file_id file, uint32_t flags, bpk_send_fn send, void *user,
                           bpk_error *error) {
    if (flags & ~BPK_EXPORT_DECODED) {
        return FAIL_UNKNOWN_FLAGS(error);
    }
    const pack_file *stored;
    bpk_result result = bpki_pack_content(pack, file, &stored, error);
    if (result != BPK_OK) {
        return result;
    }
    byte_sink sink = {send, user};
    return flags & BPK_EXPORT_DECODED ? bpki_export_decoded(pack, file, sink, error)
                                      : bpki_export_file(pack, file, sink, error);
}

static bpk_result read_packed_file(const song_source *source, const source_file *file, file_target target,
                                   bpk_error *error) {
    byte_sink sink = target.whole ? bpki_buffer_sink(target.whole) : target.sink;
    bpk_result result = bpki_export_file(source->pack, file->packed, sink, error);
    return result == BPK_ERROR_CANCELLED ? result : blame_pack(result, source->label, error);
}

source_file bpki_packed_file(bpk_file_id id) {
    return (source_file){.encoding = "", .read = read_packed_file, .packed = id};
}

bpk_result bpki_list_packed_file(song_source *source, bpk_file_id id, bpk_error *error) {
    const pack_file *file = &source->pack->files[id];
    source_file listed = bpki_packed_file(id);
    listed.encoding = file->record.encoding;
    listed.size = file->info.size;
    listed.name = bpki_copy_text(file->info.name);
    if (listed.name) {
        listed.disk_name = bpki_copy_text(*file->record.disk_name ? file->record.disk_name : listed.name);
    }
    return bpki_source_add(source, listed, error);
}

bpk_result bpki_list_pack(song_source *source, bpk_error *error) {
    bpk_result result = BPK_OK;
    if (!source->pack) {
        result = blame_pack(bpk_pack_open_file(source->label, NULL, &source->pack, error), source->label, error);
    }
    for (bpk_file_id id = 0; result == BPK_OK && id < source->pack->summary->file_count; id++) {
        result = bpki_list_packed_file(source, id, error);
    }
    return result;
}

static bool read_in_entry(void *user, uint64_t offset, void *buffer, size_t size) {
    const source_file *entry = user;
    return bpki_os_read_at(entry->container, entry->offset + offset, buffer, size) == 0;
}

bpk_result bpki_list_pack_at(song_source *source, const source_file *entry, bpk_error *error) {
    bpk_result result =
        entry ? bpk_pack_open_callback(read_in_entry, (void *)entry, entry->size, NULL, &source->pack, error) : BPK_OK;
    return result == BPK_OK ? bpki_list_pack(source, error) : blame_pack(result, source->label, error);
}

static bpk_result fail_on_spool(os_error failure, bpk_error *error) {
    return FAIL(error, BPK_ERROR_IO, "cannot write in the temporary folder (see %s): %s", bpki_os_scratch_variable,
                bpki_os_message(failure));
}

static bpk_result append_to_spool(void *user, const uint8_t *data, size_t size, bpk_error *error) {
    os_file *spool = user;
    os_error failure = bpki_os_write_at(spool, spool->size, data, size);
    return failure ? fail_on_spool(failure, error) : BPK_OK;
}

bpk_result bpki_spool_file(const song_source *source, source_file *file, os_file **spool, bpk_error *error) {
    if (!*spool) {
        os_file *opened = malloc(sizeof *opened);
        os_error failure = opened ? bpki_os_open_scratch(opened) : ENOMEM;
        if (failure) {
            free(opened);
            return failure == ENOMEM ? FAIL_MEMORY(error) : fail_on_spool(failure, error);
        }
        *spool = opened;
    }
    uint64_t start = (*spool)->size;
    bpk_result result = bpki_source_send(source, file, (byte_sink){append_to_spool, *spool}, error);
    if (result == BPK_OK) {
        file->read = bpki_read_entry;
        file->packed = BPK_NO_FILE;
        file->container = *spool;
        file->offset = start;
        file->size = (*spool)->size - start;
    }
    return result;
}
