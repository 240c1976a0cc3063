/* The part of rendering that has to be settled before any sound is read. */
#ifndef BPKI_RENDER_H
#define BPKI_RENDER_H

#include <bmspack/export.h>

/* Copies and checks a caller's options, and fills in the defaults. `pack` has the stored start of a preview. */
bpk_result bpki_take_render_options(bpk_render_options *options, const bpk_render_options *given, const bpk_pack *pack,
                                    const bpk_chart *chart, bpk_error *error);

/* No sound that starts after this time is needed. */
int64_t bpki_render_needs_until_us(const bpk_render_options *options);

#endif
