#include "packer/song/source/folder.h"

#include "packer/song/base/path.h"
#include "packer/song/os/files.h"
#include "packer/song/os/paths.h"
#include "packer/song/source/walk.h"
#include "packer/song/text/encoding.h"
#include "packer/song/text/name_key.h"

#include <stdlib.h>

typedef struct file_gathering {
    song_source *source;
    song_reporter *reporter;
    song_bounds bounds;
    const char *output_path;
    os_status output;
    bpk_result result;
    bpk_error *error;
} file_gathering;

/* What is left out earns no warning and counts towards no limit. Names that are not UTF-8 wait until they are
 * decoded. */
static bool is_wanted(void *user, const char *name) {
    const file_gathering *listing = user;
    if (strcmp(bpki_extension(name), TEMPORARY_EXTENSION) == 0 || is_foreign(listing->bounds, name)) {
        return false;
    }
    if (bpki_is_own_name(name)) {
        bpki_report_left_out(listing->reporter, name, LEFT_OUT_AS_OURS);
        return false;
    }
    bool is_excluded = bpki_is_utf8(text_cursor(name)) && bpki_excludes(&listing->source->settings, name);
    if (is_excluded) {
        bpki_report_left_out(listing->reporter, name, LEFT_OUT_BY_OPTIONS);
    }
    return !is_excluded;
}

static bpk_result add_file(const file_gathering *listing, const walk_entry *entry, const char *name) {
    if (is_same_file(&entry->status, &listing->output) && bpki_is_same_place(entry->path, listing->output_path)) {
        return BPK_OK;
    }
    source_file file = bpki_disk_file(bpki_copy_text(entry->path), &entry->status);
    file.is_hidden = is_hidden(&listing->source->settings, entry->name);
    file.disk_name = file.path ? bpki_copy_text(name) : NULL;
    return bpki_source_add(listing->source, file, listing->error);
}

static bpk_result take_root(const file_gathering *listing, const walk_entry *root) {
    switch (root->status.kind) {
    case OS_NOTHING:
        return FAIL_TO_OPEN(listing->error, root->path, root->failure);
    case OS_FILE:
        return add_file(listing, root, bpki_disk_base_name(root->path));
    case OS_FOLDER:
        return root->failure ? FAIL_TO_LIST(listing->error, root) : BPK_OK;
    default:
        return FAIL_IN(listing->error, root->path, BPK_ERROR_SOURCE, "this is not a file or a folder");
    }
}

/* Returns NULL if the file can be read. */
static const char *why_unreadable(const song_settings *settings, const walk_entry *entry) {
    if (entry->refusal) {
        return entry->refusal;
    }
    if (entry->status.kind == OS_DEVICE) {
        return "it is not a regular file";
    }
    bool is_taken_on_trust = settings->is_lazy && ASKING_OPENS_A_FILE;
    os_error failure = entry->failure || is_taken_on_trust ? entry->failure : bpki_os_can_read(entry->path);
    return failure ? bpki_os_message(failure) : NULL;
}

static bpk_result take_entry(const file_gathering *listing, const walk_entry *entry) {
    if (entry->failure == OS_TOO_DEEP && !is_hidden(&listing->source->settings, entry->name)) {
        return FAIL_IN(listing->error, listing->source->label, BPK_ERROR_LIMIT, "the name %.40s... " PAST_FOLDER_DEPTH,
                       entry->name);
    }
    bool is_folder = entry->status.kind == OS_FOLDER;
    const char *cause = !is_folder       ? why_unreadable(&listing->source->settings, entry)
                        : entry->failure ? bpki_os_message(entry->failure)
                                         : NULL;
    if (!cause) {
        return is_folder ? BPK_OK : add_file(listing, entry, entry->name);
    }
    /* What is odd in a hidden folder would earn a warning each, and is hardly wanted. */
    if (!is_hidden(&listing->source->settings, entry->name)) {
        bpki_report(listing->reporter, BPK_FINDING_ODD_FILE, entry->name, 0,
                    is_folder ? "the folder cannot be read, so it is left out: %s"
                              : "cannot be read, so it is left out: %s",
                    cause);
    } else {
        put_text(&listing->source->unread_hidden, entry->name);
    }
    bpki_report_left_out(listing->reporter, entry->name, cause);
    return BPK_OK;
}

static walk_step visit(void *user, const walk_entry *entry) {
    file_gathering *listing = user;
    listing->result = *entry->name ? take_entry(listing, entry) : take_root(listing, entry);
    return listing->result == BPK_OK ? WALK_ON : WALK_STOP;
}

static bpk_result list(file_gathering *listing, const char *path) {
    bpk_result result = bpki_walk(path, (folder_walker){is_wanted, visit, listing, .is_in_song = true}, listing->error);
    return result == BPK_OK ? listing->result : result;
}

bpk_result bpki_list_path(song_source *source, const char *path, const char *output, song_reporter *reporter,
                          bpk_error *error) {
    file_gathering listing = {.source = source, .reporter = reporter, .output_path = output, .error = error};
    if (output) {
        (void)bpki_os_status(output, &listing.output);
    }
    return list(&listing, path);
}

bpk_result bpki_list_folder_within(song_source *source, song_bounds bounds, song_reporter *reporter, bpk_error *error) {
    return list(&(file_gathering){.source = source, .reporter = reporter, .bounds = bounds, .error = error},
                source->label);
}

/* A glob is also tried as it stands, since names like "song[ANOTHER].bms" are common. */
static bool matches_start(const char *glob, const char *path) {
    size_t length = strlen(glob);
    bool is_literal_match = strncmp(glob, path, length) == 0 && (!path[length] || path[length] == '/');
    return is_literal_match || bpki_os_glob_matches(glob, path);
}

/* A glob may match the whole name, or any run of its components. */
static bool matches(const char *glob, const char *name) {
    while (!matches_start(glob, name)) {
        name = strchr(name, '/');
        if (!name) {
            return false;
        }
        name++;
    }
    return true;
}

bpk_result bpki_match_exclusions(const song_settings *settings, const char *name, bool *is_excluded) {
    *is_excluded = false;
    if (settings->exclude_count == 0) {
        return BPK_OK;
    }
    char *key = bpki_name_key(name);
    bool failed = !key;
    for (size_t i = 0; i < settings->exclude_count && !failed && !*is_excluded; i++) {
        char *glob = bpki_name_key(settings->exclude[i]);
        failed = !glob;
        *is_excluded = glob && bpki_path_tidy(glob) && *glob && matches(glob, key);
        free(glob);
    }
    free(key);
    return failed ? BPK_ERROR_MEMORY : BPK_OK;
}
