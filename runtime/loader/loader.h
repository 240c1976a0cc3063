#ifndef BPKI_LOADER_H
#define BPKI_LOADER_H

#include <bmspack/loader.h>

const bpk_pack *bpki_loader_pack(const bpk_loader *loader);

#endif
