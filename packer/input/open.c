#include "packer/input/open.h"

#include "packer/input/archive_songs.h"
#include "packer/input/packed_file.h"
#include "packer/song/open/listing.h"
#include "packer/song/open/song_rules.h"
#include "packer/song/os/paths.h"
#include "packer/song/source/file_kinds.h"
#include "packer/song/source/folder.h"
#include "packer/song/source/names.h"

/* A file that was asked for by name has to be a pack or an archive, so its contents can decide which. */
static bpk_result open_file(song_source *source, song_reporter *reporter, bpk_error *error) {
    if (bpki_is_chart_name(bpki_disk_base_name(source->label))) {
        return FAIL_HINTING(error, BPK_HINT_ADD, source->label, BPK_ERROR_SOURCE,
                            "this is one chart: give the folder that holds it");
    }
    bpk_result result = bpki_list_pack(source, error);
    if (result != BPK_ERROR_NOT_A_PACK) {
        return result;
    }
    result = bpki_list_archived_song(source, source->label, reporter, error);
    if (result == BPK_ERROR_SOURCE && bpk_packer_detect_pack(source->label, NULL) == BPK_OK) {
        return FAIL_HINTING(error, BPK_HINT_UNPACK, source->label, BPK_ERROR_CORRUPT,
                            "the pack is damaged, but unpacking saves its files");
    }
    return result;
}

bpk_result bpki_source_open(song_source *source, const char *output, song_reporter *reporter, bpk_error *error) {
    os_status status;
    os_error failure = bpki_os_status(source->label, &status);
    if (failure) {
        return FAIL_TO_OPEN(error, source->label, failure);
    }
    if (status.kind == OS_DEVICE) {
        return FAIL_IN(error, source->label, BPK_ERROR_SOURCE, "this is not a folder, an archive or a pack");
    }
    if (status.kind == OS_FOLDER) {
        return bpki_list_song_folder(source, output, reporter, error);
    }
    bpk_result result = open_file(source, reporter, error);
    return result == BPK_OK ? bpki_make_names_unique(source, reporter, error) : result;
}
