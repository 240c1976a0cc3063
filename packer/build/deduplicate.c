#include "packer/build/deduplicate.h"

void bpki_holders_init(content_holders *holders) {
    *holders = (content_holders){0};
    bpki_os_mutex_init(&holders->lock);
}

void bpki_holders_free(content_holders *holders) {
    bpki_table_free(&holders->by_type);
    bpki_table_free(&holders->by_expectation);
    bpki_os_mutex_destroy(&holders->lock);
}

uint32_t bpki_holders_claim(content_holders *holders, content_key key, uint32_t number) {
    return bpki_table_add(&holders->by_type, &key, sizeof key, number);
}

void bpki_holders_foretell(content_holders *holders, content_key key, uint32_t holder) {
    bpki_os_lock(&holders->lock);
    bpki_table_add(&holders->by_expectation, &key, sizeof key, holder);
    bpki_os_unlock(&holders->lock);
}

uint32_t bpki_holders_foreseen(content_holders *holders, content_key key) {
    bpki_os_lock(&holders->lock);
    uint32_t holder = bpki_table_find(&holders->by_expectation, &key, sizeof key);
    bpki_os_unlock(&holders->lock);
    return holder;
}
