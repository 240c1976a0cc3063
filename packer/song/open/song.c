/* The calls of song.h: finding out what a path is, and listing the song there. */
#include <bmspack/song.h>

#include "packer/song/media/store.h"
#include "packer/song/open/entries.h"
#include "packer/song/open/lazy_pack.h"
#include "packer/song/open/listing.h"
#include "packer/song/open/song_rules.h"
#include "packer/song/os/paths.h"
#include "packer/song/source/zip.h"
#include "packer/song/text/encoding.h"

/* All that its lazy pack borrows. */
typedef struct listed_song {
    char *given_path, *encoding;
    char *real_path;    /* the game may change its working folder before a file is read */
    char *chart_folder; /* if the path is a chart file's, like the next */
    bpk_file_id chart;
    song_source source;
    song_zip *zip;
    song_reporter reporter;
} listed_song;

static void close_song(void *user) {
    listed_song *song = user;
    bpki_source_close(&song->source);
    bpki_zip_close(song->zip);
    free(song->chart_folder);
    free(song->real_path);
    free(song->encoding);
    free(song->given_path);
    free(song);
}

static bool starts_as_archive(byte_cursor start) {
    return starts_with(start, 0, "7z\xBC\xAF") || starts_with(start, 0, "Rar!");
}

static bpk_result refuse_file(const char *path, byte_cursor start, bpk_error *error) {
    if (starts_with(start, 0, "PK")) {
        return FAIL_AS_CUT_SHORT(error, path);
    }
    const char *name = bpki_disk_base_name(path);
    if (starts_as_archive(start) || (bpki_is_archive_name(name) && !equals_in_any_case(bpki_extension(name), ".zip"))) {
        return FAIL_IN(error, path, BPK_ERROR_UNSUPPORTED,
                       "only a zip can be played in place: pack this archive, or extract it first");
    }
    return FAIL_IN(error, path, BPK_ERROR_NOT_A_PACK, "this is not a pack, a song's folder, a chart or a zip");
}

static bpk_result take_song_below(listed_song *song, const song_source *entries, const char *root, bpk_error *error) {
    bpk_result result = bpki_select_entries(entries, root, (song_bounds){0}, &song->source, &song->reporter, error);
    if (result != BPK_OK) {
        return result;
    }
    bpki_zip_attach(song->zip, &song->source);
    return bpki_name_entries(&song->source, root, &song->reporter, error);
}

static bpk_result take_only_song(listed_song *song, song_source *entries, bpk_error *error) {
    bpk_result result = bpki_settle_entries(entries, &song->reporter, error);
    if (result != BPK_OK) {
        return result;
    }
    char *root;
    result = bpki_find_only_song(entries, &song->source, &root, &song->reporter, error);
    result = result == BPK_OK ? take_song_below(song, entries, root, error) : result;
    free(root);
    return result;
}

static bpk_result list_zip(listed_song *song, const os_status *status, bpk_error *error) {
    song_source entries = source_like(&song->source, song->real_path);
    entries.is_tree = true;
    source_file whole = bpki_disk_file(song->real_path, status);
    byte_buffer start = {0};
    bpk_result result = bpki_source_read_start(&entries, &whole, &start, error);
    if (result == BPK_OK) {
        /* Another archive may end with a zip that it holds. */
        result = starts_as_archive(buffer_cursor(&start)) ? BPK_ERROR_NOT_FOUND
                                                          : bpki_zip_open(&entries, &song->reporter, &song->zip, error);
    }
    if (result == BPK_ERROR_NOT_FOUND) {
        result = refuse_file(song->real_path, buffer_cursor(&start), error);
    } else if (result == BPK_OK) {
        result = take_only_song(song, &entries, error);
    }
    bpki_buffer_free(&start);
    bpki_source_close(&entries);
    return result;
}

static bpk_result list_around_chart(listed_song *song, bpk_error *error) {
    chart_song found;
    bpk_result result = bpki_find_song_of_chart(song->real_path, &song->source, &found, error);
    song->chart_folder = found.folder;
    song->source = found.source;
    song->chart = found.chart;
    return result;
}

/* Windows puts one before a real path. The game will show the path, and hand it to its video decoder. */
static void drop_device_prefix(char *path) {
    const char *share = after_word(path, "//?/UNC/"), *rest = share ? share : after_word(path, "//?/");
    if (share || (rest && has_drive_letter(rest))) {
        memmove(path + (share ? 2 : 0), rest, strlen(rest) + 1);
    }
}

static bpk_result list_song(listed_song *song, bpk_error *error) {
    os_status status;
    os_error failure = bpki_os_real_path(song->given_path, &song->real_path);
    failure = failure ? failure : bpki_os_status(song->real_path, &status);
    if (failure) {
        return failure == ENOMEM ? FAIL_MEMORY(error) : FAIL_TO_OPEN(error, song->given_path, failure);
    }
    drop_device_prefix(song->real_path);
    song->source = (song_source){.label = song->real_path, .settings = {.encoding = song->encoding, .is_lazy = true}};
#ifdef BPK_HAVE_SOUND_LIBRARIES
    static const media_hooks hooks = {.decode = bpki_decode_through_libraries};
    song->source.settings.hooks = &hooks;
#endif
    if (status.kind == OS_DEVICE) {
        return refuse_file(song->real_path, (byte_cursor){0}, error);
    }
    if (bpki_is_chart_file(song->real_path)) {
        return list_around_chart(song, error);
    }
    bpk_result result = status.kind == OS_FOLDER ? bpki_list_song_folder(&song->source, NULL, &song->reporter, error)
                                                 : list_zip(song, &status, error);
    return result == BPK_OK ? bpki_apply_reading_options(&song->source, error) : result;
}

/* If it succeeds, the song is the pack's. */
static bpk_result open_listed(listed_song *song, const bpk_song_options *options, bool trusts_names, bpk_pack **pack,
                              bpk_error *error) {
    pack_input input = {0};
    bpk_result result = bpki_input_configure(&input, options->open, error);
    if (result == BPK_OK && song->encoding) {
        result = bpki_require_converter(song->encoding, error);
    }
    result = result == BPK_OK ? list_song(song, error) : result;
    if (result != BPK_OK) {
        return result;
    }
    lazy_song lazy = {&song->source, &song->reporter, song->chart, trusts_names, input.heap, close_song, song};
    return bpki_lazy_pack_open(&lazy, pack, error);
}

static bpk_result open_unpacked(const char *path, const bpk_song_options *options, bool trusts_names, bpk_pack **pack,
                                bpk_error *error) {
    listed_song *song = bpki_allocate_zeroed(NULL, 1, sizeof *song, error);
    if (!song) {
        return BPK_ERROR_MEMORY;
    }
    song->chart = BPK_NO_FILE;
    song->given_path = bpki_copy_text(path);
    song->encoding = options->encoding ? bpki_copy_text(options->encoding) : NULL;
    song->reporter = (song_reporter){
        .listener = {.hear = options->hear, .user = options->user}, .source = song->given_path, .is_endless = true};
    bool has_copies = song->given_path && (song->encoding || !options->encoding);
    bpk_result result = has_copies ? open_listed(song, options, trusts_names, pack, error) : FAIL_MEMORY(error);
    if (result == BPK_OK) {
        return BPK_OK;
    }
    if (error && song->real_path && strncmp(error->name, song->real_path, sizeof error->name - 1) == 0) {
        bpki_error_locate(error, path, 0);
    }
    close_song(song);
    return result;
}

static bpk_result blame_path(bpk_result result, const char *path, bpk_error *error) {
    if (result != BPK_OK && error && !*error->name) {
        bpki_error_locate(error, path, 0);
    }
    return result;
}

static bpk_result take_options(const char *path, const bpk_song_options *given, bpk_song_options *options,
                               bpk_error *error) {
    return path ? COPY_OPTIONS(bpk_song_options, options, given, error)
                : FAIL(error, BPK_ERROR_ARGUMENT, "there is no path");
}

bpk_result bpk_song_open(const char *path, const bpk_song_options *options, bpk_pack **pack, bpk_error *error) {
    *pack = NULL;
    bpk_song_options chosen;
    bpk_result result = take_options(path, options, &chosen, error);
    if (result != BPK_OK) {
        return result;
    }
    result = kind_at(path) == OS_FILE ? bpk_pack_open_file(path, chosen.open, pack, error) : BPK_ERROR_NOT_A_PACK;
    if (result == BPK_ERROR_NOT_A_PACK) {
        result = open_unpacked(path, &chosen, false, pack, error);
    }
    return blame_path(result, path, error);
}

bpk_result bpk_song_summary(const char *path, const bpk_song_options *options, bpk_summary **summary,
                            bpk_error *error) {
    *summary = NULL;
    bpk_song_options chosen;
    bpk_result result = take_options(path, options, &chosen, error);
    if (result != BPK_OK) {
        return result;
    }
    result = kind_at(path) == OS_FILE ? bpk_summary_open_file(path, chosen.open, summary, error) : BPK_ERROR_NOT_A_PACK;
    bpk_pack *pack = NULL;
    if (result == BPK_ERROR_NOT_A_PACK) {
        result = open_unpacked(path, &chosen, true, &pack, error);
    }
    if (pack) {
        result = bpki_lazy_pack_copy_summary(pack, summary, error);
        bpk_pack_close(pack);
    }
    return blame_path(result, path, error);
}
