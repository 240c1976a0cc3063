/* A zip, opened as a game opens it. */
#include "chunkspec/base/deflate.h"
#include "tests/fuzz/target.h"

bool fuzz_one(byte_cursor input) {
    test_song song = song_create();
    write_whole_file(song.pack_path, input.at, input.left);
    bool has_played = play_song(song.pack_path);
    song_remove(&song);
    return has_played;
}

#define PUT_TEXT(out, text) put_bytes(out, text, sizeof(text) - 1)

/* A wide entry has its size in a zip64 field. The local header says no more than a reader needs. */
static void put_entry(byte_buffer *zip, byte_buffer *directory, const char *name, byte_cursor bytes, bool is_wide) {
    size_t offset = zip->size;
    PUT_TEXT(zip, "PK\3\4\0\0\0\0\0\0\0\0\0\0\0\0\0\0\0\0\0\0\0\0\0\0\0\0\0\0");
    size_t start = zip->size;
    bool is_deflated = is_wide && bpki_deflate(zip, bytes.at, bytes.left, 2 * bytes.left, 6);
    put_bytes(zip, bytes.at, is_deflated ? 0 : bytes.left);
    PUT_TEXT(directory, "PK\1\2\x14\3\x14\0\0\0");
    put_u16(directory, is_deflated ? 8 : 0);
    put_u32(directory, 0);
    put_u32(directory, bpki_crc32(0, bytes.at, bytes.left));
    put_u32(directory, (uint32_t)(zip->size - start));
    put_u32(directory, is_wide ? UINT32_MAX : (uint32_t)bytes.left);
    put_u16(directory, (uint16_t)strlen(name));
    put_u16(directory, is_wide ? 12 : 0);
    PUT_TEXT(directory, "\0\0\0\0\0\0\0\0\xA4\x81");
    put_u32(directory, (uint32_t)offset);
    put_bytes(directory, name, strlen(name));
    if (is_wide) {
        PUT_TEXT(directory, "\1\0\x08\0");
        put_u64(directory, bytes.left);
    }
}

static byte_buffer make_zip(bool is_wide) {
    byte_buffer song = list_seed_song(), zip = {0}, directory = {0};
    for (byte_cursor rest = buffer_cursor(&song); rest.left > 0;) {
        const char *name = take_text(&rest);
        put_entry(&zip, &directory, name, take_blob(&rest), is_wide);
    }
    size_t offset = zip.size;
    put_buffer(&zip, &directory);
    if (is_wide) {
        PUT_TEXT(&zip, "PK\6\6\x2C\0\0\0\0\0\0\0\0\0\0\0\0\0\0\0\0\0\0\0\0\0\0\0\0\0\0\0\0\0\0\0\0\0\0\0");
        put_u64(&zip, directory.size);
        put_u64(&zip, offset);
        PUT_TEXT(&zip, "PK\6\7\0\0\0\0");
        put_u64(&zip, offset + directory.size);
        put_u32(&zip, 1);
    }
    PUT_TEXT(&zip, "PK\5\6\0\0\0\0\0\0\0\0");
    put_u32(&zip, is_wide ? UINT32_MAX : (uint32_t)directory.size);
    put_u32(&zip, is_wide ? UINT32_MAX : (uint32_t)offset);
    put_u16(&zip, 0);
    bpki_buffer_free(&song);
    bpki_buffer_free(&directory);
    return zip;
}

void fuzz_seeds(seed_taker take) {
    take(make_zip(false));
    take(make_zip(true));
}
