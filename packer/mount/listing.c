#include "packer/mount/listing.h"

#include "packer/mount/open_packs.h"
#include "packer/song/os/paths.h"
#include "packer/song/source/file_kinds.h"
#include "packer/song/text/name_key.h"

#include <stdlib.h>

typedef struct lister {
    folder_listing *listing;
    mounted_library *library;
    const char *shown_path;
    uint64_t inode;
} lister;

static size_t keep_text(folder_listing *listing, byte_cursor text) {
    size_t start = listing->texts.size;
    put_bytes(&listing->texts, text.at, text.left);
    put_u8(&listing->texts, 0);
    return start;
}

/* The first to claim a name keeps it. */
static void add_entry(folder_listing *listing, byte_cursor name, byte_cursor meaning, os_node node) {
    uint32_t next = (uint32_t)listing->entries.count;
    if (bpki_table_add(&listing->by_name, name.at, name.left, next) != next) {
        return;
    }
    listed_entry entry = {.node = node};
    entry.name = entry.meaning = keep_text(listing, name);
    if (meaning.left != name.left || memcmp(meaning.at, name.at, name.left) != 0) {
        entry.meaning = keep_text(listing, meaning);
    }
    ARRAY_ADD(listing->entries, entry);
}

static void add_folder(const lister *job, byte_cursor name, byte_cursor meaning) {
    add_entry(job->listing, name, meaning, (os_node){.inode = inode_below(job->inode, name), .is_folder = true});
}

/* A game would follow a link to a folder above round and round. */
static bool leads_upward(const char *link, const char *folder) {
    char *target;
    if (bpki_os_real_path(link, &target) != 0) {
        return true;
    }
    bool is_above = bpki_lies_below(folder, target);
    free(target);
    return is_above;
}

static os_error add_pack(const lister *job, const char *name, const os_status *status) {
    char *in_library = bpki_path_join(job->shown_path, name);
    bool is_shown = false;
    os_error failure = in_library ? bpki_note_library_pack(job->library, in_library, status, &is_shown) : ENOMEM;
    if (is_shown) {
        byte_cursor stem = cursor_over(name, stem_length_of(name));
        add_folder(job, stem, stem);
    }
    free(in_library);
    return failure;
}

static os_error add_from_disk(const lister *job, const char *folder, const char *name) {
    char *path = bpki_disk_join(folder, name);
    if (!path) {
        return ENOMEM;
    }
    os_status status;
    (void)bpki_os_link_status(path, &status);
    if (status.kind == OS_LINK && !leads_upward(path, folder)) {
        (void)bpki_os_status(path, &status);
    }
    free(path);
    if (status.kind == OS_FOLDER) {
        add_folder(job, text_cursor(name), text_cursor(name));
    }
    return status.kind == OS_FILE && bpki_is_pack_name(name) ? add_pack(job, name, &status) : 0;
}

bool bpki_is_never_shown(const char *name) {
    return bpki_is_sidecar(name) || equals_in_any_case(name, HISTORY_FOLDER);
}

static os_error add_disk_folder(const lister *job) {
    char *folder = bpki_disk_join(job->library->path, job->shown_path);
    byte_buffer names = {0};
    os_error failure = folder ? bpki_os_list_folder(folder, &names) : ENOMEM;
    for (byte_cursor rest = buffer_cursor(&names); rest.left > 0 && !failure;) {
        const char *name = take_text(&rest);
        failure = bpki_is_never_shown(name) ? 0 : add_from_disk(job, folder, name);
    }
    bpki_buffer_free(&names);
    free(folder);
    return failure;
}

static byte_cursor first_component(const char *path) {
    return cursor_over(path, strcspn(path, "/"));
}

/* The part of a file's name that stands where `shown`, a part of its disk name, does. */
static byte_cursor meaning_of(const source_file *file, const char *shown) {
    const char *name = file->name;
    for (const char *at = file->disk_name; at < shown && name; at++) {
        if (*at == '/') {
            name = strchr(name, '/');
            name += name != NULL;
        }
    }
    return first_component(name ? name : shown);
}

static os_error add_layer(const lister *job, pack_layer layer) {
    open_song *song;
    os_error failure = bpki_open_edition(&job->library->packs, layer.edition, &song);
    if (failure) {
        /* A pack that proves unreadable hides nothing else. */
        const open_packs *packs = &job->library->packs;
        return failure == EIO && !is_missed(packs, edition_at(packs, layer.edition)) ? 0 : failure;
    }
    const char *inner = job->shown_path + layer.inner_start;
    size_t length = strlen(inner);
    for (uint32_t id = 0; id < source_count(&song->source); id++) {
        const source_file *file = source_at(&song->source, id);
        if (length > 0 && (strncmp(file->disk_name, inner, length) != 0 || file->disk_name[length] != '/')) {
            continue;
        }
        const char *rest = file->disk_name + length + (length > 0);
        if (strchr(rest, '/')) {
            add_folder(job, first_component(rest), meaning_of(file, rest));
        } else {
            add_entry(job->listing, text_cursor(rest), meaning_of(file, rest),
                      file_node(&job->library->packs, song, id));
        }
    }
    return 0;
}

os_error bpki_list_shown_folder(folder_listing *listing, mounted_library *library, const char *shown_path,
                                const folder_sources *sources) {
    lister job = {listing, library, shown_path, inode_below(ROOT_INODE, text_cursor(shown_path))};
    os_error failure = sources->disk_folder.kind == OS_FOLDER ? add_disk_folder(&job) : 0;
    for (size_t i = 0; i < sources->layers.count && !failure; i++) {
        failure = add_layer(&job, sources->layers.items[i]);
    }
    return listing->entries.failed || listing->texts.failed || listing->by_name.failed ? ENOMEM : failure;
}

void bpki_listing_free(folder_listing *listing) {
    ARRAY_FREE(listing->entries);
    bpki_buffer_free(&listing->texts);
    bpki_table_free(&listing->by_name);
    bpki_table_free(&listing->by_key);
}

static void index_key(folder_listing *listing, size_t text, uint32_t number) {
    char *key = bpki_name_key((const char *)listing->texts.data + text);
    if (key) {
        bpki_table_add(&listing->by_key, key, strlen(key), number);
    }
    free(key);
}

static uint32_t find_by_key(folder_listing *listing, const char *name) {
    uint32_t unindexed_count = listing->by_key.count == 0 ? (uint32_t)listing->entries.count : 0;
    for (uint32_t i = 0; i < unindexed_count; i++) {
        const listed_entry *entry = &listing->entries.items[i];
        index_key(listing, entry->name, i);
        if (entry->meaning != entry->name) {
            index_key(listing, entry->meaning, i);
        }
    }
    char *key = bpki_name_key(name);
    uint32_t number = key ? bpki_table_find(&listing->by_key, key, strlen(key)) : NOT_IN_TABLE;
    free(key);
    return number;
}

const listed_entry *bpki_listing_find(folder_listing *listing, const char *name) {
    uint32_t number = bpki_table_find(&listing->by_name, name, strlen(name));
    if (number == NOT_IN_TABLE) {
        number = find_by_key(listing, name);
    }
    return number == NOT_IN_TABLE ? NULL : &listing->entries.items[number];
}
