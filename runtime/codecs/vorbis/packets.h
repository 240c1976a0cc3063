/* The packets of a Vorbis sound in a pack, whether they are stored as they came or re-coded. */
#ifndef BPKI_VORBIS_PACKETS_H
#define BPKI_VORBIS_PACKETS_H

#include "runtime/codecs/codec.h"
#include "runtime/codecs/vorbis/recoded/recoder.h"

/* From the data of a setup's chunk. Fails as bpki_vorbis_setup_open() does. */
bpk_result bpki_vorbis_setup_read(const memory_heap *heap, byte_cursor run, bool plans, vorbis_setup **setup,
                                  bpk_error *error);

typedef struct vorbis_packets {
    shared_use setup, model;
    vorbis_recoder *recoder; /* or else they are in the run */
    packet_reader run;
} vorbis_packets;

/* For decoding them, on zeroed packets: first the setup, and then for a re-coded sound the model and a recoder, whose
 * `sums` are as for bpki_recoder_open(). */
bpk_result bpki_vorbis_use_setup(sound_source *source, vorbis_packets *packets, bpk_error *error);
bpk_result bpki_vorbis_use_model(sound_source *source, vorbis_packets *packets, void *sums, bpk_error *error);

/* For giving them back as they came. Close them after a failure too. */
bpk_result bpki_vorbis_packets_open(sound_source *source, vorbis_packets *packets, bpk_error *error);
void bpki_vorbis_packets_close(vorbis_packets *packets);

bpk_result bpki_vorbis_packets_start(sound_source *source, vorbis_packets *packets, uint32_t block, bpk_error *error);

/* Returns false after the block's last packet, or where it is damaged. */
static inline bool restore_packet(vorbis_packets *packets, byte_cursor *packet) {
    return packets->recoder ? bpki_recoder_rebuild(packets->recoder, bpki_vorbis_path(0), packet)
                            : take_packet(&packets->run, packet);
}

#endif
