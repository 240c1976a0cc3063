#include "packer/codecs/tags.h"

#include "packer/codecs/store.h"

#define ID3V2_HEADER_SIZE 10u
#define ID3V2_HAS_FOOTER 0x10u

byte_cursor bpki_skip_leading_tags(byte_cursor bytes) {
    for (;;) {
        while (bytes.left > 0 && bytes.at[0] == 0) {
            take_u8(&bytes);
        }
        if (!starts_with(bytes, 0, "ID3") || bytes.left < ID3V2_HEADER_SIZE) {
            return bytes;
        }
        uint64_t size = 0;
        for (size_t i = 6; i < ID3V2_HEADER_SIZE; i++) {
            size = size << 7 | (bytes.at[i] & 0x7F);
        }
        take_bytes(&bytes, size + ID3V2_HEADER_SIZE + (bytes.at[5] & ID3V2_HAS_FOOTER ? ID3V2_HEADER_SIZE : 0));
    }
}

bool bpki_is_tag_or_padding(byte_cursor bytes) {
    bytes = bpki_skip_leading_tags(bytes);
    return bytes.left == 0 || starts_with(bytes, 0, "TAG") || starts_with(bytes, 0, "APETAGEX") ||
           starts_with(bytes, 0, "LYRICSBEGIN");
}
