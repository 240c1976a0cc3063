/* The parts of a caller's options that song/ takes. */
#ifndef BPKI_SETTINGS_H
#define BPKI_SETTINGS_H

#include <bmspack/packer.h>

#include "packer/song/source/folder.h"

/* Both are copies, so the options have to be final. */

static inline song_settings settings_of(const bpk_packer_options *options) {
    return (song_settings){.encoding = options->encoding,
                           .exclude = options->exclude,
                           .exclude_count = options->exclude_count,
                           .takes_hidden = options->flags & BPK_PACKER_HIDDEN};
}

static inline song_listener listener_of(const bpk_packer_options *options) {
    return (song_listener){options->hear, options->progress, options->user};
}

static inline bool bpki_is_excluded(const bpk_packer_options *options, const char *name) {
    song_settings settings = settings_of(options);
    return bpki_excludes(&settings, name);
}

static inline void bpki_tell_finding(const bpk_packer_options *options, const bpk_finding *finding) {
    bpki_pass_finding(listener_of(options), finding);
}

static inline bpk_result bpki_tell_progress(const bpk_packer_options *options, const char *subject, uint64_t done,
                                            uint64_t total, bpk_error *error) {
    return bpki_pass_progress(listener_of(options), subject, done, total, error);
}

#endif
