#include "chunkspec/base/deflate.h"

#define FAIL_INFLATE(error) FAIL(error, BPK_ERROR_CORRUPT, "the deflated data is damaged")

#ifdef BPK_HAVE_LIBDEFLATE
#include <libdeflate.h>

uint32_t bpki_crc32(uint32_t crc, const void *data, size_t size) {
    return size ? libdeflate_crc32(crc, data, size) : crc;
}

uint32_t bpki_adler32(const void *data, size_t size) {
    return libdeflate_adler32(1, data, size);
}

bool bpki_deflate(byte_buffer *out, const void *data, size_t size, size_t max_size, int level) {
    uint8_t *room = bpki_buffer_reserve(out, max_size);
    struct libdeflate_compressor *compressor = room ? libdeflate_alloc_compressor(level) : NULL;
    if (!compressor) {
        out->failed = true;
        return false;
    }
    size_t written = libdeflate_deflate_compress(compressor, data, size, room, max_size);
    libdeflate_free_compressor(compressor);
    out->size += written;
    return written > 0;
}

bpk_result bpki_inflate_up_to(const memory_heap *heap, byte_cursor stored, void *out, size_t capacity, size_t *size,
                              bpk_error *error) {
    (void)heap;
    struct libdeflate_decompressor *decompressor = libdeflate_alloc_decompressor();
    if (!decompressor) {
        return FAIL_MEMORY(error);
    }
    enum libdeflate_result result =
        libdeflate_deflate_decompress(decompressor, stored.at, stored.left, out, capacity, size);
    libdeflate_free_decompressor(decompressor);
    return result == LIBDEFLATE_SUCCESS ? BPK_OK : FAIL_INFLATE(error);
}

#else
#define ZLIB_CONST
#include <zlib.h>

static voidpf allocate_for_zlib(voidpf heap, uInt count, uInt size) {
    return bpki_allocate(heap, count, size, NULL);
}

static void release_for_zlib(voidpf heap, voidpf memory) {
    bpki_release(heap, memory);
}

static z_stream stream_between(const memory_heap *heap, const void *in, size_t in_size, void *out, size_t out_size) {
    return (z_stream){.next_in = in,
                      .avail_in = (uInt)in_size,
                      .next_out = out,
                      .avail_out = (uInt)out_size,
                      .zalloc = allocate_for_zlib,
                      .zfree = release_for_zlib,
                      .opaque = (voidpf)heap};
}

uint32_t bpki_crc32(uint32_t crc, const void *data, size_t size) {
    return size ? (uint32_t)crc32_z(crc, data, size) : crc;
}

uint32_t bpki_adler32(const void *data, size_t size) {
    return (uint32_t)adler32_z(1, data, size);
}

bool bpki_deflate(byte_buffer *out, const void *data, size_t size, size_t max_size, int level) {
    z_stream stream = stream_between(out->heap, data, size, bpki_buffer_reserve(out, max_size), max_size);
    level = level < Z_BEST_COMPRESSION ? level : Z_BEST_COMPRESSION;
    if (out->failed || deflateInit2(&stream, level, Z_DEFLATED, -MAX_WBITS, 8, Z_DEFAULT_STRATEGY) != Z_OK) {
        out->failed = true;
        return false;
    }
    bool fits = deflate(&stream, Z_FINISH) == Z_STREAM_END;
    out->size += fits ? max_size - stream.avail_out : 0;
    deflateEnd(&stream);
    return fits;
}

bpk_result bpki_inflate_up_to(const memory_heap *heap, byte_cursor stored, void *out, size_t capacity, size_t *size,
                              bpk_error *error) {
    z_stream stream = stream_between(heap, stored.at, stored.left, out, capacity);
    if (inflateInit2(&stream, -MAX_WBITS) != Z_OK) {
        return FAIL_MEMORY(error);
    }
    int status = inflate(&stream, Z_FINISH);
    inflateEnd(&stream);
    if (status == Z_MEM_ERROR) {
        return FAIL_MEMORY(error);
    }
    *size = capacity - stream.avail_out;
    return status == Z_STREAM_END ? BPK_OK : FAIL_INFLATE(error);
}
#endif

bpk_result bpki_inflate(const memory_heap *heap, const void *stored, size_t stored_size, void *out, size_t size,
                        bpk_error *error) {
    size_t inflated_size = 0;
    bpk_result result = bpki_inflate_up_to(heap, cursor_over(stored, stored_size), out, size, &inflated_size, error);
    return result == BPK_OK && inflated_size != size ? FAIL_INFLATE(error) : result;
}
