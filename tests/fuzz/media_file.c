#include "packer/encode/encode.h"
#include "packer/input/packed_file.h"
#include "packer/song/base/path.h"
#include "packer/song/media/store.h"
#include "runtime/media/restore.h"
#include "tests/faults/forge.h"
#include "tests/fuzz/target.h"

/* A small RLE BMP may rightly be huge, and decoding those would take all of the fuzzer's time. */
#define MAX_DECODED_SIZE (1u << 20)

void seed_with_fixtures(const char *extension, seed_taker take) {
    const fixture *file;
    for (size_t i = 0; (file = fixture_at(i)); i++) {
        if (strcmp(bpki_extension(file->name), extension) == 0) {
            take(file->make(file->variant));
        }
    }
}

/* Opens a pack of this one file, which lies in `stored`. */
static bpk_pack *pack_alone(byte_cursor bytes, unsigned expected, bpk_profile profile, byte_buffer *stored) {
    stored_file file = {0};
    bpk_error fault;
    assert_ok(bpki_store_file(bytes, expected, profile, &file, &fault, &error));
    *stored = forge_pack_of(&file);
    bpki_stored_free(&file);
    bpk_pack *pack;
    assert_ok(bpk_pack_open_memory(stored->data, stored->size, NULL, &pack, &error));
    return pack;
}

static bool is_media(const bpk_pack *pack) {
    bpk_file_kind kind = bpk_file_get_info(pack, 0)->kind;
    return kind == BPK_FILE_SOUND || kind == BPK_FILE_IMAGE;
}

static void require_same(const byte_buffer *found, byte_cursor expected) {
    require(found->size == expected.left && (found->size == 0 || memcmp(found->data, expected.at, found->size) == 0));
}

static void compare_with_instant(const bpk_pack *compact, byte_cursor bytes, unsigned expected) {
    byte_buffer stored = {0}, from_compact = {0}, from_instant = {0};
    bpk_pack *instant = pack_alone(bytes, expected, BPK_PROFILE_INSTANT, &stored);
    assert_ok(bpki_export_decoded(compact, 0, bpki_buffer_sink(&from_compact), &error));
    require(is_media(instant));
    assert_ok(bpki_export_decoded(instant, 0, bpki_buffer_sink(&from_instant), &error));
    require_same(&from_instant, buffer_cursor(&from_compact));
    bpk_pack_close(instant);
    bpki_buffer_free(&stored);
    bpki_buffer_free(&from_compact);
    bpki_buffer_free(&from_instant);
}

bool store_media_file(byte_cursor bytes, unsigned expected) {
    byte_buffer stored = {0}, restored = {0};
    bpk_pack *pack = pack_alone(bytes, expected, BPK_PROFILE_COMPACT, &stored);
    assert_ok(bpki_file_restore(pack, 0, bpki_buffer_sink(&restored), &error));
    require_same(&restored, bytes);
    bool taken = is_media(pack);
    if (taken && bpk_file_get_info(pack, 0)->decoded_size <= MAX_DECODED_SIZE) {
        compare_with_instant(pack, bytes, expected);
    }
    bpk_pack_close(pack);
    bpki_buffer_free(&stored);
    bpki_buffer_free(&restored);
    return taken;
}
