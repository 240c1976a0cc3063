/* Adding files to a pack. */
#include "packer/jobs/edit_pack.h"
#include "packer/jobs/merge.h"
#include "packer/jobs/options.h"
#include "packer/source/archive_kinds.h"
#include "packer/source/decode_names.h"
#include "packer/source/folder.h"
#include "packer/source/only_song.h"

typedef struct path_list {
    const char *const *paths;
    size_t count;
} path_list;

static bpk_result add_paths(song_source *source, song_reporter *reporter, void *user, bpk_error *error) {
    const path_list *list = user;
    bpk_result result = BPK_OK;
    for (size_t i = 0; i < list->count && result == BPK_OK; i++) {
        const char *path = list->paths[i];
        result = is_archive(path, kind_at(path)) ? bpki_list_archived_song(source, path, reporter, error)
                                                 : bpki_list_path(source, path, source->label, reporter, error);
    }
    if (result == BPK_OK) {
        result = bpki_decode_names(source, error);
    }
    return result == BPK_OK ? bpki_merge_new_files(source, reporter, error) : result;
}

bpk_result bpk_packer_add(const char *pack, const char *const *paths, size_t path_count,
                          const bpk_packer_options *options, bpk_error *error) {
    bpk_packer_options chosen;
    bpk_result result = bpki_take_options_of_any_flags(&chosen, options, error);
    return result == BPK_OK ? bpki_edit_pack(pack, chosen, add_paths, &(path_list){paths, path_count}, error) : result;
}
