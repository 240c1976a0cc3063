#include "packer/mount/folder_sources.h"

#include "packer/mount/nodes.h"
#include "packer/song/os/paths.h"

#include <stdlib.h>

static void note_date(folder_makeup *makeup, const os_status *status) {
    if (status->change_stamp > makeup->change_stamp) {
        makeup->change_stamp = status->change_stamp;
    }
}

/* `stem` is the start of the shown path that the pack would stand for. */
static os_error add_layer(mounted_library *library, const char *path, byte_cursor stem, folder_makeup *makeup) {
    os_status status;
    if (bpki_os_status(path, &status) != 0 || status.kind != OS_FILE) {
        return ENOENT;
    }
    pack_layer layer = {.inner_start = (uint32_t)stem.left + (stem.at[stem.left] == '/')};
    os_error failure = bpki_shelf_note(&library->shelf, path, &status, inode_below(ROOT_INODE, stem), &layer.edition);
    if (!failure && edition_at(&library->shelf, layer.edition)->is_readable) {
        put_bytes(&makeup->layers, &layer, sizeof layer);
        note_date(makeup, &status);
    }
    return makeup->layers.failed ? ENOMEM : failure;
}

static os_error add_layer_for_stem(mounted_library *library, byte_cursor stem, folder_makeup *makeup) {
    static const char *const extensions[] = {".ck", ".CK", ".Ck", ".cK"};
    os_error failure = ENOENT;
    for (size_t i = 0; i < COUNT_OF(extensions) && failure == ENOENT; i++) {
        char *path = bpki_format("%s/%.*s%s", library->path, (int)stem.left, (const char *)stem.at, extensions[i]);
        failure = path ? add_layer(library, path, stem, makeup) : ENOMEM;
        free(path);
    }
    return failure == ENOENT ? 0 : failure;
}

static os_error add_disk_folder(const mounted_library *library, const char *shown_path, folder_makeup *makeup) {
    char *path = bpki_disk_join(library->path, shown_path);
    if (!path) {
        return ENOMEM;
    }
    os_status status;
    if (bpki_os_status(path, &status) == 0 && status.kind == OS_FOLDER) {
        makeup->disk_folder = status;
        note_date(makeup, &status);
    }
    free(path);
    return 0;
}

os_error bpki_find_makeup(mounted_library *library, const char *shown_path, folder_makeup *makeup) {
    *makeup = (folder_makeup){0};
    if (library->is_one_pack) {
        return add_layer(library, library->path, cursor_over(shown_path, 0), makeup);
    }
    os_error failure = add_disk_folder(library, shown_path, makeup);
    for (size_t length = strlen(shown_path); length > 0 && !failure; length--) {
        if (shown_path[length] == '\0' || shown_path[length] == '/') {
            failure = add_layer_for_stem(library, cursor_over(shown_path, length), makeup);
        }
    }
    bool is_nothing = makeup->disk_folder.kind == OS_NOTHING && makeup->layers.size == 0;
    return !failure && is_nothing ? ENOENT : failure;
}

bool bpki_is_same_makeup(const folder_makeup *a, const folder_makeup *b) {
    return a->disk_folder.kind == b->disk_folder.kind && a->disk_folder.number == b->disk_folder.number &&
           a->disk_folder.change_stamp == b->disk_folder.change_stamp && a->layers.size == b->layers.size &&
           (a->layers.size == 0 || memcmp(a->layers.data, b->layers.data, a->layers.size) == 0);
}

os_error bpki_note_library_pack(mounted_library *library, const char *name, const os_status *status, bool *is_shown) {
    *is_shown = false;
    char *path = bpki_format("%s/%s", library->path, name), *stem = bpki_copy_start(name, stem_length_of(name));
    os_error failure = path && stem ? 0 : ENOMEM;
    /* No folder can stand for ".ck" or "..ck". */
    if (!failure && bpki_path_stays_inside(stem)) {
        uint32_t number;
        failure = bpki_shelf_note(&library->shelf, path, status, inode_below(ROOT_INODE, text_cursor(stem)), &number);
        *is_shown = !failure && edition_at(&library->shelf, number)->is_readable;
    }
    free(stem);
    free(path);
    return failure;
}
