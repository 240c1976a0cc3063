#include "chunkspec/records/file.h"

static void encode_codec(byte_buffer *out, const file_record *file) {
    put_varint(out, file->codec);
    size_t count = COUNT_OF(file->parameters.all);
    while (count > 0 && file->parameters.all[count - 1] == 0 && file->later_parameter_count == 0) {
        count--;
    }
    put_varint(out, count + file->later_parameter_count);
    for (size_t i = 0; i < count; i++) {
        put_varint(out, file->parameters.all[i]);
    }
}

static void decode_codec(byte_cursor *in, file_record *file) {
    file->codec = take_varint32(in);
    uint32_t left = take_count(in, 1);
    for (size_t i = 0; i < COUNT_OF(file->parameters.all) && left > 0; i++, left--) {
        file->parameters.all[i] = take_varint32(in);
    }
    file->later_parameter_count = left;
}

static void encode_contents(byte_buffer *out, uint16_t type, const file_record *file) {
    put_varint(out, file->size);
    put_varint(out, file->restore);
    put_varint(out, file->media_blocks);
    if (type == CHUNK_SOUND) {
        put_varint(out, file->sample_rate);
        put_varint(out, file->channels);
        put_bytes(out, file->block_frames.at, file->block_frames.left);
        encode_codec(out, file);
    } else if (type == CHUNK_IMAGE) {
        put_varint(out, file->width);
        put_varint(out, file->height);
        encode_codec(out, file);
    }
}

static void decode_contents(byte_cursor *in, uint16_t type, file_record *file) {
    file->size = take_varint32(in);
    file->restore = take_varint32(in);
    file->media_blocks = take_varint32(in);
    if (type == CHUNK_SOUND) {
        file->sample_rate = take_varint32(in);
        file->channels = take_varint32(in);
        file->block_frames = take_part(in, 4 * (uint64_t)file->media_blocks);
        decode_codec(in, file);
    } else if (type == CHUNK_IMAGE) {
        file->width = take_varint32(in);
        file->height = take_varint32(in);
        decode_codec(in, file);
    }
}

void bpki_file_record_encode(byte_buffer *out, uint16_t type, const file_record *file) {
    put_varint(out, file->number);
    put_change(out, file->content, file->number);
    put_text(out, file->disk_name);
    if (type == CHUNK_CHART_TEXT) {
        put_text(out, file->encoding);
    }
    if (file->content == file->number) {
        encode_contents(out, type, file);
    }
    put_bytes(out, file->later_bytes.at, file->later_bytes.left);
}

bool bpki_file_record_decode(byte_cursor in, uint16_t type, file_record *file) {
    *file = (file_record){.number = take_varint32(&in)};
    file->content = take_change(&in, file->number);
    file->disk_name = take_text(&in);
    file->encoding = type == CHUNK_CHART_TEXT ? take_text(&in) : "";
    if (file->content == file->number) {
        decode_contents(&in, type, file);
    }
    file->later_bytes = in;
    return !in.failed;
}

uint32_t *bpki_shared_parameter(file_record *file, enum shared_kind kind) {
    if (kind != SHARED_MODEL) {
        uint32_t *header = kind == SHARED_SETUP ? &file->parameters.vorbis.setup : &file->parameters.vorbis.comment;
        return is_vorbis(file) ? header : NULL;
    }
    if (file->codec == CODEC_PALETTED) {
        return &file->parameters.paletted.model;
    }
    return file->codec == CODEC_RECODED_VORBIS ? &file->parameters.vorbis.model : NULL;
}

void bpki_wrapper_encode(byte_buffer *out, const file_wrapper *wrapper) {
    put_blob(out, wrapper->prefix.at, wrapper->prefix.left);
    put_blob(out, wrapper->suffix.at, wrapper->suffix.left);
    put_blob(out, wrapper->ogg_pages.at, wrapper->ogg_pages.left);
}

bool bpki_wrapper_decode(byte_cursor in, file_wrapper *wrapper) {
    *wrapper = (file_wrapper){0};
    if (in.left > 0) {
        wrapper->prefix = take_blob(&in);
        wrapper->suffix = take_blob(&in);
        wrapper->ogg_pages = take_blob(&in);
    }
    return !in.failed;
}
