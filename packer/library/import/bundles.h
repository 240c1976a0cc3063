/* What is to be added to a library, in bundles: a folder that directly holds charts, with what lies below it. */
#ifndef BPKI_BUNDLES_H
#define BPKI_BUNDLES_H

#include "packer/input/settings.h"
#include "packer/song/source/source.h"

typedef struct chart_bundle {
    char *label;
    song_source files;       /* named from the bundle's folder, and sorted */
    bool is_among_downloads; /* archives or packs lie there too, so a file may have nothing to do with the charts */
} chart_bundle;

/* Zeroed, it is empty. */
typedef struct bundle_list {
    byte_buffer bundles; /* of chart_bundle */
    os_file *spool;      /* one for all the archives, however many there are */
} bundle_list;

static inline uint32_t bundle_count(const bundle_list *list) {
    return (uint32_t)ITEM_COUNT(list->bundles, chart_bundle);
}

static inline chart_bundle *bundle_at(const bundle_list *list, uint32_t index) {
    return &ITEMS(list->bundles, chart_bundle)[index];
}

/* Moves the files of a tree into new bundles, and reports those that lie beside no chart. */
bpk_result bpki_bundle_tree(bundle_list *list, song_source *tree, bool has_downloads, song_reporter *reporter,
                            bpk_error *error);
void bpki_bundle_list_free(bundle_list *list);

static inline song_reporter reporter_for(const bpk_packer_options *options, const char *label) {
    return (song_reporter){
        .listener = listener_of(options), .source = label, .full_list = BPK_HINT_SEE_LEFT_OUT, .accounts = true};
}

/* Warns that a file, or for "" the reporter's source, goes into no pack. */
void bpki_report_not_added(song_reporter *reporter, const char *name, const char *reason);

/* ---- Reading the files, folders and archives that add-on charts come in. */

/* Single files make one bundle if they lie in one folder. Fails if a path cannot be read. */
bpk_result bpki_gather_bundles(bundle_list *list, const char *const *paths, size_t path_count,
                               const bpk_packer_options *options, bpk_error *error);

#endif
