#include "packer/mount/folder_sources.h"

#include "packer/mount/open_packs.h"
#include "packer/song/os/paths.h"

#include <stdlib.h>

static void note_date(folder_sources *sources, const os_status *status) {
    if (status->change_stamp > sources->change_stamp) {
        sources->change_stamp = status->change_stamp;
    }
}

/* `stem` is the start of the shown path that the pack would stand for. */
static os_error add_layer(mounted_library *library, const char *path, byte_cursor stem, folder_sources *sources) {
    os_status status;
    if (bpki_os_status(path, &status) != 0 || status.kind != OS_FILE) {
        return ENOENT;
    }
    pack_layer layer = {.inner_start = (uint32_t)stem.left + (stem.at[stem.left] == '/')};
    os_error failure = bpki_note_edition(&library->packs, path, &status, inode_below(ROOT_INODE, stem), &layer.edition);
    if (!failure && edition_at(&library->packs, layer.edition)->is_readable) {
        ARRAY_ADD(sources->layers, layer);
        note_date(sources, &status);
    }
    return sources->layers.failed ? ENOMEM : failure;
}

static os_error add_layer_for_stem(mounted_library *library, byte_cursor stem, folder_sources *sources) {
    static const char *const extensions[] = {".ck", ".CK", ".Ck", ".cK"};
    os_error failure = ENOENT;
    for (size_t i = 0; i < COUNT_OF(extensions) && failure == ENOENT; i++) {
        char *path = bpki_format("%s/%.*s%s", library->path, (int)stem.left, (const char *)stem.at, extensions[i]);
        failure = path ? add_layer(library, path, stem, sources) : ENOMEM;
        free(path);
    }
    return failure == ENOENT ? 0 : failure;
}

static os_error add_disk_folder(const mounted_library *library, const char *shown_path, folder_sources *sources) {
    char *path = bpki_disk_join(library->path, shown_path);
    if (!path) {
        return ENOMEM;
    }
    os_status status;
    if (bpki_os_status(path, &status) == 0 && status.kind == OS_FOLDER) {
        sources->disk_folder = status;
        note_date(sources, &status);
    }
    free(path);
    return 0;
}

os_error bpki_find_folder_sources(mounted_library *library, const char *shown_path, folder_sources *sources) {
    *sources = (folder_sources){0};
    if (library->is_one_pack) {
        return add_layer(library, library->path, cursor_over(shown_path, 0), sources);
    }
    os_error failure = add_disk_folder(library, shown_path, sources);
    for (size_t length = strlen(shown_path); length > 0 && !failure; length--) {
        if (shown_path[length] == '\0' || shown_path[length] == '/') {
            failure = add_layer_for_stem(library, cursor_over(shown_path, length), sources);
        }
    }
    bool is_nothing = sources->disk_folder.kind == OS_NOTHING && sources->layers.count == 0;
    return !failure && is_nothing ? ENOENT : failure;
}

bool bpki_are_same_sources(const folder_sources *a, const folder_sources *b) {
    return a->disk_folder.kind == b->disk_folder.kind && a->disk_folder.number == b->disk_folder.number &&
           a->disk_folder.change_stamp == b->disk_folder.change_stamp && a->layers.count == b->layers.count &&
           (a->layers.count == 0 ||
            memcmp(a->layers.items, b->layers.items, a->layers.count * sizeof(pack_layer)) == 0);
}

os_error bpki_note_library_pack(mounted_library *library, const char *name, const os_status *status, bool *is_shown) {
    *is_shown = false;
    char *path = bpki_format("%s/%s", library->path, name), *stem = bpki_copy_start(name, stem_length_of(name));
    os_error failure = path && stem ? 0 : ENOMEM;
    /* No folder can stand for ".ck" or "..ck". */
    if (!failure && bpki_path_stays_inside(stem)) {
        uint32_t number;
        failure = bpki_note_edition(&library->packs, path, status, inode_below(ROOT_INODE, text_cursor(stem)), &number);
        *is_shown = !failure && edition_at(&library->packs, number)->is_readable;
    }
    free(stem);
    free(path);
    return failure;
}
