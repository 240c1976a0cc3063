/* JPEG files. stb_image refuses those whose picture is whole but whose end is not, and gets wrong the frames of Motion
 * JPEG, which leave out their Huffman tables. Those are stored mended, with the original beside. */
#include "packer/song/media/store.h"
#include "runtime/codecs/image_file.h"

#include <stdlib.h>

#define MARKER_SIZE 2u
#define END_MARKER "\xFF\xD9"
#define FILLER "\xB7\x5D\xA9\x6B\xD5\x93"
#define BLOCK_COEFFICIENTS 64u

enum marker {
    BASELINE_FRAME = 0xC0,
    PROGRESSIVE_FRAME = 0xC2,
    HUFFMAN_TABLES = 0xC4,
    FIRST_RESTART = 0xD0,
    LAST_RESTART = 0xD7,
    END_OF_IMAGE = 0xD9,
    START_OF_SCAN = 0xDA,
    ESCAPE = 0xFF
};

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
    uint64_t finished_coefficients;        /* of one block of each component */
    size_t last_scan_start, last_scan_end; /* of its data */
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

/* Leaves `in` at the next marker that is no restart, on the first of its escapes, or else at the end. */
static void skip_to_marker(byte_cursor *in) {
    for (const uint8_t *escape; in->left > 0 && (escape = memchr(in->at, ESCAPE, in->left));) {
        take_bytes(in, (size_t)(escape - in->at));
        byte_cursor after = *in;
        uint8_t marker = ESCAPE;
        while (marker == ESCAPE) {
            marker = take_u8(&after);
        }
        if (after.failed || (marker != 0 && (marker < FIRST_RESTART || marker > LAST_RESTART))) {
            return;
        }
        *in = after;
    }
    take_bytes(in, in->left);
}

static jpeg_survey survey_jpeg(byte_cursor file) {
    jpeg_survey survey = {0};
    byte_cursor in = file;
    take_bytes(&in, MARKER_SIZE);
    for (skip_to_marker(&in); in.left > 0; skip_to_marker(&in)) {
        uint8_t marker = ESCAPE;
        while (marker == ESCAPE) {
            marker = take_u8(&in);
        }
        const uint8_t *length = marker == END_OF_IMAGE ? NULL : take_bytes(&in, 2);
        uint64_t size = length ? load_big_endian(length, 2) : 0;
        if (size < 2 || size - 2 > in.left) {
            break;
        }
        byte_cursor body = cursor_over(take_bytes(&in, size - 2), (size_t)size - 2);
        if (marker == HUFFMAN_TABLES) {
            note_tables(&survey, body);
        } else if (marker >= BASELINE_FRAME && marker <= PROGRESSIVE_FRAME && survey.component_count == 0) {
            survey.is_progressive = marker == PROGRESSIVE_FRAME;
            take_bytes(&body, 5);
            survey.component_count = take_u8(&body);
        } else if (marker == START_OF_SCAN && !has_all_scans(&survey)) {
            note_scan(&survey, body);
            survey.last_scan_start = file.left - in.left;
            skip_to_marker(&in);
            survey.last_scan_end = file.left - in.left;
        }
    }
    return survey;
}

typedef struct jpeg_mending {
    const store_job *job;
    jpeg_survey survey;
    byte_buffer copy;
    uint8_t *pixels;
} jpeg_mending;

/* Makes the copy of the file's first `kept` bytes and `ending`, and decodes that. */
static bpk_result try_copy(jpeg_mending *mending, size_t kept, const char *ending) {
    const store_job *job = mending->job;
    byte_buffer *copy = &mending->copy;
    copy->size = 0;
    put_bytes(copy, job->original.at, MARKER_SIZE);
    /* Those that the file does have come later, and so replace these. */
    put_bytes(copy, standard_tables, mending->survey.lacks_tables ? sizeof standard_tables - 1 : 0);
    put_bytes(copy, job->original.at + MARKER_SIZE, kept - MARKER_SIZE);
    put_bytes(copy, ending, strlen(ending));
    if (copy->failed) {
        return FAIL_MEMORY(job->error);
    }
    const file_record *image = &job->file->record;
    return bpki_image_file_decode(NULL, buffer_cursor(copy), image->width, image->height, mending->pixels, job->error);
}

/* Leftovers after the last scan may pass for its data, and stb_image then trips over them. It takes a scan that is too
 * short, so a search by halves finds the most of it that decodes. */
static bpk_result find_usable_size(jpeg_mending *mending, size_t *usable) {
    size_t too_much = mending->survey.last_scan_end + 1;
    *usable = mending->survey.last_scan_start;
    for (size_t size = too_much - 1; size > *usable; size = *usable + (too_much - *usable) / 2) {
        bpk_result result = try_copy(mending, size, END_MARKER);
        if (result == BPK_OK) {
            *usable = size;
        } else if (result == BPK_ERROR_CORRUPT) {
            too_much = size;
        } else {
            return result;
        }
    }
    return BPK_OK;
}

/* stb_image does not say when a scan runs out of data, and goes on with zeroes. The picture is whole if other bytes in
 * their place change nothing. */
static bpk_result mend_end(jpeg_mending *mending) {
    size_t size = (size_t)mending->job->file->decoded_size, usable;
    uint8_t *with_filler = bpki_allocate(NULL, size, 1, mending->job->error);
    if (!with_filler) {
        return BPK_ERROR_MEMORY;
    }
    bpk_result result = find_usable_size(mending, &usable);
    if (result == BPK_OK) {
        result = try_copy(mending, usable, FILLER END_MARKER);
    }
    if (result == BPK_OK) {
        memcpy(with_filler, mending->pixels, size);
        result = try_copy(mending, usable, END_MARKER);
    }
    if (result == BPK_OK && memcmp(with_filler, mending->pixels, size) != 0) {
        result = FAIL(mending->job->error, BPK_ERROR_CORRUPT, "the image is damaged or cut short");
    }
    free(with_filler);
    return result;
}

bpk_result bpki_store_jpeg(const store_job *job) {
    jpeg_mending mending = {.job = job, .survey = survey_jpeg(job->original)};
    mending.pixels = bpki_allocate(NULL, job->file->decoded_size, 1, job->error);
    bpk_result result = mending.pixels ? try_copy(&mending, job->original.left, "") : BPK_ERROR_MEMORY;
    bool has_bad_end =
        result == BPK_ERROR_CORRUPT && mending.survey.last_scan_end > 0 && has_all_scans(&mending.survey);
    if (has_bad_end) {
        result = mend_end(&mending);
        job->file->mended = "the JPEG's end is missing or damaged, but its picture is whole";
    }
    if (result == BPK_OK) {
        bpki_add_media(job->file, buffer_cursor(&mending.copy), LEVEL_STORE);
    }
    if (result == BPK_OK && (has_bad_end || mending.survey.lacks_tables)) {
        bpki_add_original(job->file, job->original, LEVEL_STORE);
    }
    bpki_buffer_free(&mending.copy);
    free(mending.pixels);
    return result;
}
