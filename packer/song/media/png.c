/* PNG files with a palette or a transparency chunk that libpng ignores, and that the runtime would refuse or obey. */
#include "runtime/codecs/image_file/png.h"
#include "chunkspec/base/deflate.h"
#include "packer/song/media/store.h"

#define FIRST_CHUNKS_END 33u
#define CHUNK_FRAME_SIZE 12u /* its size, its type and its checksum */
#define END_CHUNK "\0\0\0\0IEND\xAE\x42\x60\x82"

/* Chunks are kept with their frames. */
typedef struct png_survey {
    png_header header;
    byte_cursor palette, transparency;
    bool has_data, has_end, has_ignored_chunk;
} png_survey;

/* Empty at the end, or if the chunk is cut short. */
static byte_cursor take_chunk(byte_cursor *in) {
    uint64_t size = in->left >= CHUNK_FRAME_SIZE ? CHUNK_FRAME_SIZE + load_big_endian(in->at, 4) : UINT64_MAX;
    return size <= in->left ? take_part(in, size) : (byte_cursor){0};
}

static bool is_of_type(byte_cursor chunk, const char *type) {
    return starts_with(chunk, 4, type);
}

static void note_palette(png_survey *survey, byte_cursor chunk) {
    size_t size = chunk.left - CHUNK_FRAME_SIZE;
    if (survey->has_data || survey->palette.at || size % 3 != 0 || size / 3 > PALETTE_SIZE) {
        survey->has_ignored_chunk = true;
        return;
    }
    survey->palette = chunk;
    /* Transparency has to come after a palette, even one that is a mere suggestion. */
    survey->has_ignored_chunk |= survey->transparency.at != NULL;
    if (survey->header.colour_type == PNG_RGB) {
        survey->transparency = (byte_cursor){0};
    }
}

static bool applies(const png_survey *survey, size_t transparency_size) {
    switch (survey->header.colour_type) {
    case PNG_GREY:
        return transparency_size == 2;
    case PNG_RGB:
        return transparency_size == 6;
    case PNG_INDEXED:
        return survey->palette.at && transparency_size > 0 &&
               transparency_size <= (survey->palette.left - CHUNK_FRAME_SIZE) / 3 &&
               (survey->header.bit_depth >= 8 || transparency_size <= 1u << survey->header.bit_depth);
    default:
        return false;
    }
}

static void note_transparency(png_survey *survey, byte_cursor chunk) {
    bool is_intact = bpki_crc32(0, chunk.at + 4, chunk.left - 8) == load_big_endian(chunk.at + chunk.left - 4, 4);
    if (is_intact && !survey->has_data && !survey->transparency.at && applies(survey, chunk.left - CHUNK_FRAME_SIZE)) {
        survey->transparency = chunk;
    } else {
        survey->has_ignored_chunk = true;
    }
}

void bpki_mend_png(byte_cursor file, byte_buffer *copy) {
    png_survey survey = {0};
    byte_cursor chunks = file;
    if (!bpki_png_read_header(file, &survey.header) || !take_bytes(&chunks, FIRST_CHUNKS_END)) {
        return;
    }
    byte_cursor chunk;
    for (byte_cursor in = chunks; !survey.has_end && (chunk = take_chunk(&in)).at;) {
        if (is_of_type(chunk, "PLTE")) {
            note_palette(&survey, chunk);
        } else if (is_of_type(chunk, "tRNS")) {
            note_transparency(&survey, chunk);
        }
        survey.has_data |= is_of_type(chunk, "IDAT");
        survey.has_end = is_of_type(chunk, "IEND");
    }
    /* The runtime does without the end of any other. */
    bool lacks_end = !survey.has_end && !survey.header.has_plain_methods;
    if (!survey.has_ignored_chunk && !lacks_end) {
        return;
    }
    put_bytes(copy, file.at, FIRST_CHUNKS_END);
    put_bytes(copy, survey.palette.at, survey.palette.left);
    put_bytes(copy, survey.transparency.at, survey.transparency.left);
    while ((chunk = take_chunk(&chunks)).at && !is_of_type(chunk, "IEND")) {
        bool is_optional = chunk.at[4] & 0x20;
        put_bytes(copy, chunk.at, is_optional || is_of_type(chunk, "PLTE") ? 0 : chunk.left);
    }
    put_bytes(copy, END_CHUNK, CHUNK_FRAME_SIZE);
}
