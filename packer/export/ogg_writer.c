#include "packer/export/ogg_writer.h"

#include "packer/os/locks.h"

#include <sndfile.h>

/* oggenc's -q6, about 190 kbit/s. */
#define QUALITY 0.6

static sf_count_t get_size(void *user) {
    return ((const ogg_writer *)user)->size;
}

/* An Ogg file is written from front to back, so the position is always the end. */
static sf_count_t seek(sf_count_t offset, int whence, void *user) {
    (void)offset;
    (void)whence;
    return get_size(user);
}

static sf_count_t send_bytes(const void *data, sf_count_t size, void *user) {
    ogg_writer *writer = user;
    if (writer->result == BPK_OK) {
        writer->result = writer->sink.take(writer->sink.user, data, (size_t)size, writer->error);
    }
    writer->size += size;
    return size;
}

bpk_result bpki_ogg_writer_open(ogg_writer *writer, uint32_t sample_rate, byte_sink sink, bpk_error *error) {
    *writer = (ogg_writer){.sink = sink, .error = error};
    SF_VIRTUAL_IO callbacks = {get_size, seek, NULL, send_bytes, get_size};
    SF_INFO info = {.samplerate = (int)sample_rate, .channels = 2, .format = SF_FORMAT_OGG | SF_FORMAT_VORBIS};
    /* Opening goes through libsndfile's globals. */
    bpki_os_lock_globals();
    writer->encoder = sf_open_virtual(&callbacks, SFM_WRITE, &info, writer);
    if (!writer->encoder) {
        writer->result =
            FAIL(error, BPK_ERROR_UNSUPPORTED, "libsndfile cannot write Ogg Vorbis: %s", sf_strerror(NULL));
    }
    bpki_os_unlock_globals();
    if (writer->encoder) {
        sf_command(writer->encoder, SFC_SET_VBR_ENCODING_QUALITY, &(double){QUALITY}, sizeof(double));
    }
    return writer->result;
}

bpk_result bpki_ogg_write(ogg_writer *writer, const float *frames, size_t frame_count) {
    sf_count_t written = sf_writef_float(writer->encoder, frames, (sf_count_t)frame_count);
    if (writer->result == BPK_OK && written != (sf_count_t)frame_count) {
        writer->result =
            FAIL(writer->error, BPK_ERROR_IO, "cannot encode Ogg Vorbis: %s", sf_strerror(writer->encoder));
    }
    return writer->result;
}

bpk_result bpki_ogg_writer_close(ogg_writer *writer) {
    if (writer->encoder) {
        sf_close(writer->encoder);
    }
    return writer->result;
}
