#include "packer/song/os/charset.h"

#include <iconv.h>

static bool try_opening(os_decoder *decoder, const char *encoding) {
    decoder->converter = iconv_open("UTF-8", encoding);
    return (intptr_t)decoder->converter != -1;
}

/* glibc calls a converter unknown if it lacks the memory to load it. */
os_error bpki_os_decoder_open(os_decoder *decoder, const char *encoding) {
    if (try_opening(decoder, encoding)) {
        return 0;
    }
    return !bpki_has_memory_to_spare() ? ENOMEM : try_opening(decoder, encoding) ? 0 : EINVAL;
}

void bpki_os_decoder_close(os_decoder *decoder) {
    iconv_close(decoder->converter);
}

void bpki_os_decode(os_decoder *decoder, byte_cursor *bytes, byte_buffer *out) {
    char piece[4096];
    for (bool goes_on = bytes->left > 0; goes_on;) {
        char *in = (char *)bytes->at, *end = piece;
        size_t left = bytes->left, room = sizeof piece;
        goes_on = iconv(decoder->converter, &in, &left, &end, &room) == (size_t)-1 && errno == E2BIG;
        take_bytes(bytes, bytes->left - left);
        if (out) {
            put_bytes(out, piece, sizeof piece - room);
        }
    }
    /* Some converters, such as CP1258's, hold a letter back in case an accent follows. */
    char *end = piece;
    size_t room = sizeof piece;
    iconv(decoder->converter, NULL, NULL, &end, &room);
    if (out) {
        put_bytes(out, piece, sizeof piece - room);
    }
}

bool bpki_os_encode(const char *encoding, byte_cursor text, byte_buffer *out) {
    iconv_t converter = iconv_open(encoding, "UTF-8");
    if ((intptr_t)converter == -1) {
        out->failed |= !bpki_has_memory_to_spare();
        return false;
    }
    /* No character is longer in a code page than in UTF-8. */
    char *in = (char *)text.at, *end = (char *)buffer_extend(out, text.left);
    size_t room = text.left;
    bool is_exact = end && iconv(converter, &in, &text.left, &end, &room) == 0;
    out->size -= end ? room : 0;
    iconv_close(converter);
    return is_exact;
}
