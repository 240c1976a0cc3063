/* JPEG files. stb_image refuses those whose picture is whole but that have stray bytes or no proper end, and gets wrong
 * the frames of Motion JPEG, which leave out their Huffman tables. Those are stored mended, with the original beside.
 */
#include "packer/song/media/jpeg_scan.h"
#include "packer/song/media/store.h"
#include "runtime/codecs/image_file.h"

#include <stdlib.h>

#define MARKER_SIZE 2u
#define END_MARKER "\xFF\xD9"

/* A segment with the tables of ITU-T T.81 annex K.3, which a file means if it has none. Each is its class and number,
 * how many codes it has of each length, and their symbols. */
static const char standard_tables[] =
    "\xFF\xC4\x01\xA2"
    /* DC of brightness */
    "\x00\x00\x01\x05\x01\x01\x01\x01\x01\x01\x00\x00\x00\x00\x00\x00\x00"
    "\x00\x01\x02\x03\x04\x05\x06\x07\x08\x09\x0A\x0B"
    /* AC of brightness */
    "\x10\x00\x02\x01\x03\x03\x02\x04\x03\x05\x05\x04\x04\x00\x00\x01\x7D"
    "\x01\x02\x03\x00\x04\x11\x05\x12\x21\x31\x41\x06\x13\x51\x61\x07\x22\x71\x14\x32\x81\x91\xA1\x08\x23\x42\xB1"
    "\xC1\x15\x52\xD1\xF0\x24\x33\x62\x72\x82\x09\x0A\x16\x17\x18\x19\x1A\x25\x26\x27\x28\x29\x2A\x34\x35\x36\x37"
    "\x38\x39\x3A\x43\x44\x45\x46\x47\x48\x49\x4A\x53\x54\x55\x56\x57\x58\x59\x5A\x63\x64\x65\x66\x67\x68\x69\x6A"
    "\x73\x74\x75\x76\x77\x78\x79\x7A\x83\x84\x85\x86\x87\x88\x89\x8A\x92\x93\x94\x95\x96\x97\x98\x99\x9A\xA2\xA3"
    "\xA4\xA5\xA6\xA7\xA8\xA9\xAA\xB2\xB3\xB4\xB5\xB6\xB7\xB8\xB9\xBA\xC2\xC3\xC4\xC5\xC6\xC7\xC8\xC9\xCA\xD2\xD3"
    "\xD4\xD5\xD6\xD7\xD8\xD9\xDA\xE1\xE2\xE3\xE4\xE5\xE6\xE7\xE8\xE9\xEA\xF1\xF2\xF3\xF4\xF5\xF6\xF7\xF8\xF9\xFA"
    /* DC of colour */
    "\x01\x00\x03\x01\x01\x01\x01\x01\x01\x01\x01\x01\x00\x00\x00\x00\x00"
    "\x00\x01\x02\x03\x04\x05\x06\x07\x08\x09\x0A\x0B"
    /* AC of colour */
    "\x11\x00\x02\x01\x02\x04\x04\x03\x04\x07\x05\x04\x04\x00\x01\x02\x77"
    "\x00\x01\x02\x03\x11\x04\x05\x21\x31\x06\x12\x41\x51\x07\x61\x71\x13\x22\x32\x81\x08\x14\x42\x91\xA1\xB1\xC1"
    "\x09\x23\x33\x52\xF0\x15\x62\x72\xD1\x0A\x16\x24\x34\xE1\x25\xF1\x17\x18\x19\x1A\x26\x27\x28\x29\x2A\x35\x36"
    "\x37\x38\x39\x3A\x43\x44\x45\x46\x47\x48\x49\x4A\x53\x54\x55\x56\x57\x58\x59\x5A\x63\x64\x65\x66\x67\x68\x69"
    "\x6A\x73\x74\x75\x76\x77\x78\x79\x7A\x82\x83\x84\x85\x86\x87\x88\x89\x8A\x92\x93\x94\x95\x96\x97\x98\x99\x9A"
    "\xA2\xA3\xA4\xA5\xA6\xA7\xA8\xA9\xAA\xB2\xB3\xB4\xB5\xB6\xB7\xB8\xB9\xBA\xC2\xC3\xC4\xC5\xC6\xC7\xC8\xC9\xCA"
    "\xD2\xD3\xD4\xD5\xD6\xD7\xD8\xD9\xDA\xE2\xE3\xE4\xE5\xE6\xE7\xE8\xE9\xEA\xF2\xF3\xF4\xF5\xF6\xF7\xF8\xF9\xFA";

typedef struct jpeg_survey {
    bool is_progressive, lacks_tables;
    uint32_t defined_tables; /* a bit for each, at the byte that names it: DC from 0x00, AC from 0x10 */
    uint32_t component_count;
    uint64_t finished_coefficients; /* of one block of each component */
    bool has_end, has_stray_bytes;  /* the second, before its last scan is over */
} jpeg_survey;

static uint32_t table_bit(unsigned name) {
    return 1u << (name & 0x1F);
}

static bool has_all_scans(const jpeg_survey *survey) {
    return survey->finished_coefficients >= (uint64_t)survey->component_count * BLOCK_COEFFICIENTS;
}

static void note_tables(jpeg_survey *survey, byte_cursor body) {
    while (body.left > 0) {
        survey->defined_tables |= table_bit(take_u8(&body));
        uint32_t symbol_count = 0;
        for (int length = 1; length <= 16; length++) {
            symbol_count += take_u8(&body);
        }
        take_bytes(&body, symbol_count);
    }
}

static void note_scan(jpeg_survey *survey, byte_cursor body) {
    uint32_t component_count = take_u8(&body), dc_tables = 0, ac_tables = 0;
    for (uint32_t i = 0; i < component_count; i++) {
        take_u8(&body);
        uint8_t tables = take_u8(&body);
        dc_tables |= table_bit(tables >> 4);
        ac_tables |= table_bit(0x10 | (tables & 15));
    }
    uint32_t first = 0, last = BLOCK_COEFFICIENTS - 1, bits = 0;
    if (survey->is_progressive) {
        first = take_u8(&body);
        last = take_u8(&body);
        bits = take_u8(&body);
    }
    bool is_first_pass = bits >> 4 == 0, is_last_pass = (bits & 15) == 0;
    uint32_t needed = (first == 0 && is_first_pass ? dc_tables : 0) | (last > 0 ? ac_tables : 0);
    survey->lacks_tables |= (needed & ~survey->defined_tables) != 0;
    if (is_last_pass && last >= first) {
        survey->finished_coefficients += (uint64_t)component_count * (last - first + 1);
    }
}

/* Leaves `in` at the next marker that is no restart, or else at the end. */
static void skip_to_segment(byte_cursor *in) {
    for (byte_cursor after = *in;; *in = after) {
        uint8_t marker = bpki_take_jpeg_marker(&after);
        if (marker != TEMPORARY && !is_restart(marker)) {
            take_bytes(in, in->left - after.left - (marker ? MARKER_SIZE : 0));
            return;
        }
    }
}

/* Unless `reader` is NULL, it gets each segment and reads each scan, up to the last that the picture needs. */
static jpeg_survey survey_jpeg(byte_cursor in, jpeg_reader *reader) {
    jpeg_survey survey = {0};
    take_bytes(&in, MARKER_SIZE);
    while (survey.component_count == 0 || !has_all_scans(&survey)) {
        size_t left = in.left;
        skip_to_segment(&in);
        survey.has_stray_bytes |= in.left != left;
        const uint8_t *start = take_bytes(&in, MARKER_SIZE);
        uint8_t marker = start ? start[1] : 0;
        survey.has_end = marker == END_OF_IMAGE;
        const uint8_t *length = survey.has_end ? NULL : take_bytes(&in, 2);
        uint64_t size = start && length ? load_big_endian(length, 2) : 0;
        if (size < 2 || size - 2 > in.left) {
            break;
        }
        byte_cursor body = take_part(&in, size - 2);
        if (marker == HUFFMAN_TABLES) {
            note_tables(&survey, body);
        } else if (is_frame(marker) && survey.component_count == 0) {
            byte_cursor frame = body;
            survey.is_progressive = marker == PROGRESSIVE_FRAME;
            take_bytes(&frame, 5);
            survey.component_count = take_u8(&frame);
        } else if (marker == START_OF_SCAN) {
            note_scan(&survey, body);
        }
        if (reader) {
            put_bytes(reader->copy, start, MARKER_SIZE + (size_t)size);
            survey.has_stray_bytes |= bpki_read_jpeg_segment(reader, marker, body, &in);
        }
    }
    return survey;
}

/* Those that the file does have come later, and so replace the standard ones. */
static void start_copy(byte_buffer *copy, byte_cursor file, bool lacks_tables) {
    copy->size = 0;
    put_bytes(copy, file.at, MARKER_SIZE);
    put_bytes(copy, standard_tables, lacks_tables ? sizeof standard_tables - 1 : 0);
}

/* Copies only the segments, and of each scan only the bytes that its blocks take. */
static bpk_result copy_picture_alone(const store_job *job, bool lacks_tables, byte_buffer *copy) {
    jpeg_reader *reader = bpki_allocate_zeroed(NULL, 1, sizeof *reader, job->error);
    if (!reader) {
        return BPK_ERROR_MEMORY;
    }
    reader->copy = copy;
    start_copy(copy, job->original, lacks_tables);
    byte_cursor tables =
        cursor_over(standard_tables + 2 * (size_t)MARKER_SIZE, sizeof standard_tables - 1 - 2 * (size_t)MARKER_SIZE);
    bpki_read_jpeg_segment(reader, HUFFMAN_TABLES, tables, NULL);
    jpeg_survey survey = survey_jpeg(job->original, reader);
    put_bytes(copy, END_MARKER, MARKER_SIZE);
    bool is_whole = !reader->is_damaged && survey.component_count > 0 && (has_all_scans(&survey) || survey.has_end);
    bpki_jpeg_reader_free(reader);
    free(reader);
    job->file->mended = survey.has_stray_bytes ? "the JPEG has stray bytes before a marker, which are ignored"
                                               : "the JPEG's end is missing or damaged, but its picture is whole";
    if (copy->failed) {
        return FAIL_MEMORY(job->error);
    }
    return is_whole ? BPK_OK : FAIL(job->error, BPK_ERROR_CORRUPT, "the image is damaged or cut short");
}

static bpk_result store_copy(const store_job *job, const byte_buffer *copy) {
    uint32_t width, height;
    if (copy->failed) {
        return FAIL_MEMORY(job->error);
    }
    if (!bpki_image_file_size(buffer_cursor(copy), &width, &height)) {
        return FAIL(job->error, BPK_ERROR_CORRUPT, "its header is damaged");
    }
    bpk_result result = bpki_start_image(job->file, CODEC_IMAGE_FILE, width, height, job->original.left, job->error);
    return result == BPK_OK ? bpki_add_image_file(job, buffer_cursor(copy), LEVEL_STORE) : result;
}

bpk_result bpki_store_jpeg(const store_job *job) {
    byte_cursor file = job->original;
    bool lacks_tables = survey_jpeg(file, NULL).lacks_tables;
    byte_buffer copy = {0};
    start_copy(&copy, file, lacks_tables);
    put_bytes(&copy, file.at + MARKER_SIZE, file.left - MARKER_SIZE);
    bpk_result result = store_copy(job, &copy);
    bool needs_mending = result == BPK_ERROR_CORRUPT;
    if (needs_mending) {
        result = copy_picture_alone(job, lacks_tables, &copy);
        result = result == BPK_OK ? store_copy(job, &copy) : result;
    }
    if (result == BPK_OK && (needs_mending || lacks_tables)) {
        bpki_add_original(job->file, file, LEVEL_STORE);
    }
    bpki_buffer_free(&copy);
    return result == BPK_ERROR_CORRUPT ? BPK_ERROR_SOURCE : result;
}
