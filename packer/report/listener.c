#include "packer/report/listener.h"

#include "packer/os/paths.h"

#include <stdlib.h>

void bpki_tell_finding(const bpk_packer_options *listener, const bpk_finding *finding) {
    if (listener->hear) {
        listener->hear(listener->user, finding);
    } else if (listener->warn && finding->is_warning) {
        char *path = bpki_disk_join(finding->source, finding->file);
        listener->warn(listener->user, path ? path : finding->file, finding->line, finding->message);
        free(path);
    }
}

bpk_result bpki_tell_progress(const bpk_packer_options *listener, const char *subject, uint64_t done, uint64_t total,
                              bpk_error *error) {
    if (listener->progress && !listener->progress(listener->user, done, total)) {
        return FAIL_IN(error, subject, BPK_ERROR_CANCELLED, "interrupted");
    }
    return BPK_OK;
}
