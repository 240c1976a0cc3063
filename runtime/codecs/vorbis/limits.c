#include "runtime/codecs/codec.h"
#include "runtime/codecs/vorbis/setup/codebook.h"

#include <math.h>
#include <ogg/ogg.h>

#define CODEBOOK_MARK 0x564342

static void skip_codeword_lengths(oggpack_buffer *in, long entries) {
    if (oggpack_read(in, 1) != 1) {
        bool is_sparse = oggpack_read(in, 1) == 1;
        for (long i = 0; i < entries; i++) {
            oggpack_adv(in, !is_sparse || oggpack_read(in, 1) == 1 ? 5 : 0);
        }
        return;
    }
    oggpack_adv(in, 5);
    for (long left = entries, run = 0; left > 0 && run >= 0; left -= run) {
        run = oggpack_read(in, ilogb((double)left) + 1);
    }
}

static void skip_lookup_table(oggpack_buffer *in, long entries, long dimensions) {
    long type = oggpack_read(in, 4), values = entries * dimensions;
    if (type != 1 && type != 2) {
        return;
    }
    oggpack_adv(in, 32);
    oggpack_adv(in, 32);
    long value_bits = oggpack_read(in, 4) + 1;
    if (type == 1 && values > 0) {
        /* The half keeps an exact power from rounding down. */
        values = (long)pow((double)entries + 0.5, 1 / (double)dimensions);
    }
    oggpack_adv(in, (int)(1 + values * value_bits));
}

bool bpki_vorbis_codebooks_fit(byte_cursor setup) {
    take_bytes(&setup, sizeof "\5vorbis" - 1);
    oggpack_buffer in;
    oggpack_readinit(&in, (unsigned char *)setup.at, (int)(setup.left & INT32_MAX));
    int64_t values = 0;
    for (long books = setup.left ? oggpack_read(&in, 8) + 1 : 0; books > 0; books--) {
        long mark = oggpack_read(&in, 24), dimensions = oggpack_read(&in, 16), entries = oggpack_read(&in, 24);
        if (entries < 0) {
            return true; /* Cut short, which libvorbis sees for itself. */
        }
        values += (int64_t)entries * (dimensions ? dimensions : 1);
        if (mark != CODEBOOK_MARK || entries > MAX_CODEBOOK_ENTRIES || values > MAX_CODEBOOK_VALUES) {
            return false;
        }
        skip_codeword_lengths(&in, entries);
        skip_lookup_table(&in, entries, dimensions);
    }
    return true;
}
