/* The files of an open song. */
#include "packer/review/review.h"

#include "packer/input/archive.h"

song_source bpki_review_part(const bpk_review *review, const bool *is_wanted) {
    song_source part = review->source;
    part.files = (byte_buffer){0};
    for (uint32_t i = 0; i < source_count(&review->source); i++) {
        if (is_wanted[i]) {
            put_bytes(&part.files, source_at(&review->source, i), sizeof(source_file));
        }
    }
    return part;
}

bpk_result bpki_review_fetch(bpk_review *review, const bool *is_wanted, bpk_error *error) {
    if (!is_archived(review)) {
        return BPK_OK;
    }
    song_source part = bpki_review_part(review, is_wanted);
    if (part.files.failed) {
        bpki_buffer_free(&part.files);
        return FAIL_MEMORY(error);
    }
    bpk_result result = bpki_archive_fetch(&review->archive, &part, NULL, &review->reporter, error);
    for (uint32_t i = 0, fetched = 0; i < source_count(&review->source); i++) {
        if (is_wanted[i]) {
            *source_at(&review->source, i) = *source_at(&part, fetched++);
        }
    }
    bpki_buffer_free(&part.files);
    return result;
}

const char *bpk_review_file_name(const bpk_review *review, bpk_file_id file) {
    if (review->source.pack) {
        const bpk_file_info *info = bpk_file_get_info(review->source.pack, file);
        return info ? info->name : NULL;
    }
    return file < source_count(&review->source) ? source_at(&review->source, file)->name : NULL;
}
