/* Adding files to a pack. The charts are all compiled again, since a new file may be one that an old chart lacked. */
#include "packer/base/table.h"
#include "packer/jobs/pack.h"
#include "packer/os/output.h"
#include "packer/selection.h"
#include "packer/text/names.h"
#include "runtime/pack/pack.h"

#include <fcntl.h>
#include <sys/file.h>
#include <unistd.h>

/* Two additions at once must not lose one's files. Whoever waited finds the pack replaced, and locks the new one.
 * Returns -1 if the pack cannot be opened, which the next step reports. */
static int lock_pack(const char *path) {
    for (;;) {
        int descriptor = open(path, O_RDONLY | O_CLOEXEC | O_NONBLOCK);
        struct stat locked, current;
        if (descriptor < 0 || flock(descriptor, LOCK_EX) != 0 || fstat(descriptor, &locked) != 0 ||
            stat(path, &current) != 0 || is_same_file(&locked, &current)) {
            return descriptor;
        }
        close(descriptor);
    }
}

static bool is_not_replaced(const source_file *file, uint32_t index, void *new_names) {
    (void)index;
    return file->packed == BPK_NO_FILE || bpki_table_find(new_names, file->name, strlen(file->name)) == NOT_IN_TABLE;
}

static bpk_result require_same_bytes(const song_source *source, const source_file *added, bpk_file_id old,
                                     bpk_error *error) {
    byte_buffer old_bytes = {0}, new_bytes = {0};
    bpk_result result = bpki_source_read(source, &(source_file){.packed = old}, &old_bytes, error);
    if (result == BPK_OK && old_bytes.size == added->size) {
        result = bpki_source_read(source, added, &new_bytes, error);
    }
    if (result == BPK_OK && (old_bytes.size != added->size ||
                             (added->size > 0 && memcmp(old_bytes.data, new_bytes.data, new_bytes.size) != 0))) {
        result =
            FAIL_IN(error, place_of(added), BPK_ERROR_SOURCE,
                    "the pack has another file called %s: rename this one, or replace that with --force", added->name);
    }
    bpki_buffer_free(&old_bytes);
    bpki_buffer_free(&new_bytes);
    return result;
}

static bpk_result drop_replaced_files(song_source *source, bool overwrite, bpk_error *error) {
    lookup_table new_names = {0};
    bpk_result result = BPK_OK;
    for (uint32_t i = 0; i < source_count(source) && result == BPK_OK; i++) {
        const source_file *file = source_at(source, i);
        bpk_file_id old = bpk_file_find(source->pack, file->name);
        if (file->packed == BPK_NO_FILE && !table_add_is_new(&new_names, file->name)) {
            result =
                FAIL_IN(error, place_of(file), BPK_ERROR_SOURCE, "two of the files to add are called %s", file->name);
        } else if (file->packed == BPK_NO_FILE && old != BPK_NO_FILE && !overwrite) {
            result = require_same_bytes(source, file, old, error);
        }
    }
    if (result == BPK_OK) {
        result = new_names.failed ? FAIL_MEMORY(error) : BPK_OK;
        bpki_source_filter(source, is_not_replaced, &new_names);
    }
    bpki_table_free(&new_names);
    return result;
}

static bpk_result list_all(song_source *source, const char *const *paths, size_t path_count, song_reporter *reporter,
                           bpk_error *error) {
    bpk_result result = bpki_list_pack(source, error);
    for (size_t i = 0; i < path_count && result == BPK_OK; i++) {
        struct stat status;
        bool is_archive = bpki_is_archive_name(paths[i]) && stat(paths[i], &status) == 0 && S_ISREG(status.st_mode);
        result = is_archive ? bpki_list_archived_song(source, paths[i], reporter, error)
                            : bpki_list_path(source, paths[i], source->label, reporter, error);
    }
    if (result == BPK_OK) {
        result = bpki_name_files(source, reporter->options->encoding, error);
    }
    if (result == BPK_OK) {
        result = drop_replaced_files(source, reporter->options->flags & BPK_PACKER_OVERWRITE, error);
    }
    return result == BPK_OK ? bpki_sort_files(source, reporter, error) : result;
}

bpk_result bpki_add(const char *const *paths, size_t path_count, song_reporter *reporter, bpk_error *error) {
    /* Nothing that is in the pack may be left out of it. */
    const bpk_packer_options *given = reporter->options;
    bpk_packer_options options = *given;
    options.exclude_count = 0;
    options.flags &= ~BPK_PACKER_USED_ONLY;
    reporter->options = &options;
    song_source source = source_labelled(reporter->source);
    source.is_addition = true;
    int lock = lock_pack(source.label);
    bpk_result result = list_all(&source, paths, path_count, reporter, error);
    if (result == BPK_OK) {
        options.profile = source.pack->summary->profile;
        options.layout = source.pack->summary->layout;
        result = bpki_select_files(&source, reporter, error);
    }
    if (result == BPK_OK) {
        result = bpki_pack_selected(&source, source.label, reporter, error);
    }
    bpki_source_close(&source);
    if (lock >= 0) {
        close(lock);
    }
    reporter->options = given;
    return result;
}

bpk_result bpk_packer_add(const char *pack, const char *const *paths, size_t path_count,
                          const bpk_packer_options *options, bpk_error *error) {
    bpk_packer_options chosen;
    bpk_result result = bpki_packer_options(&chosen, options, error);
    return result == BPK_OK ? bpki_add(paths, path_count, &(song_reporter){.options = &chosen, .source = pack}, error)
                            : result;
}
