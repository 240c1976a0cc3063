#include "packer/pack/losses.h"

#include "packer/song/base/blame.h"
#include "packer/song/base/text.h"

#include <inttypes.h>

bpk_result bpki_note_loss(file_losses *losses, song_reporter *reporter, const char *name, const bpk_error *fault,
                          bpk_error *error) {
    if (is_fatal(fault->result)) {
        return FAIL_IN(error, reporter->source, fault->result, "%s", fault->message);
    }
    if (losses->count++ == 0) {
        losses->first = *fault;
        bpki_error_locate(&losses->first, name, fault->offset);
    }
    bpki_report(reporter, BPK_FINDING_LOST, name, 0, "cannot be restored: %s", fault->message);
    return BPK_OK;
}

bpk_result bpki_fail_on_losses(const file_losses *losses, const char *pack, uint32_t file_count, const char *done,
                               bpk_error *error) {
    const bpk_error *first = &losses->first;
    if (losses->count == 0) {
        return BPK_OK;
    }
    return FAIL_AT(error, pack, first->offset, first->result,
                   "%.150s: %.200s; %" PRIu32 " of %" PRIu32 " file%s could not be %s", first->name, first->message,
                   losses->count, file_count, plural(file_count), done);
}
