/* The packs of a library, as a list. */
#ifndef BPKI_PACK_LIST_H
#define BPKI_PACK_LIST_H

#include "chunkspec/base/array.h"
#include "packer/input/settings.h"
#include "packer/song/report/reporter.h"

/* Zeroed, it is empty. */
typedef struct pack_list {
    const char *library; /* the last that was listed */
    ARRAY(char *) paths;
    bool may_be_empty;
    uint32_t fault_count; /* of the folders and packs that have been reported as unreadable */
} pack_list;

static inline size_t pack_count(const pack_list *list) {
    return list->paths.count;
}

static inline const char *pack_at(const pack_list *list, size_t number) {
    assert(number < list->paths.count);
    return list->paths.items[number];
}

/* Appends the packs below a folder in the order of their names, or the one file at `library`. Fails if that makes
 * none. Free the list after a failure too. */
bpk_result bpki_list_packs(pack_list *list, const char *library, const bpk_packer_options *listener, bpk_error *error);
void bpki_pack_list_free(pack_list *list);

/* Warns that the pack or folder is passed over. */
void bpki_report_passed_over(const bpk_packer_options *listener, const char *path, const char *cause);

/* The same for the one that the fault names, which counts against the list. */
void bpki_report_skipped(pack_list *list, const bpk_packer_options *listener, const bpk_error *fault);

/* Fails under BPK_PACKER_STRICT if anything has been passed over. */
bpk_result bpki_require_whole_list(const pack_list *list, const bpk_packer_options *options, bpk_error *error);

/* Fills `fault`, if it fails, with what is wrong with the pack. */
typedef bpk_result (*pack_visitor)(void *user, uint32_t number, bpk_error *fault);

/* Visits each pack in turn, with progress, and passes over those at fault. Fails if that is all of them, or under
 * BPK_PACKER_STRICT any; and at once for lack of memory. */
bpk_result bpki_visit_packs(pack_list *list, const bpk_packer_options *options, pack_visitor visit, void *user,
                            bpk_error *error);

#endif
