/* The two ends of the way that decoded pieces go, from the worker's loader to the mixer's. */
#include "runtime/bindings/web/wasm/host.h"
#include "runtime/loader/loader.h"

FROM_HOST("takePiece")
void host_take_piece(bpk_file_id file, uint64_t first_frame, size_t size, const void *data, const void *transparent,
                     uint64_t run_first, uint64_t run_end);

static void take_piece(void *user, const loaded_piece *piece) {
    (void)user;
    host_take_piece(piece->file, piece->first_frame, piece->size, piece->data, piece->transparent, piece->run_first,
                    piece->run_end);
}

bpk_result bpkw_loader_start_handing_over(const bpk_pack *pack, const bpk_chart *chart,
                                          const bpk_loader_options *options, bpk_loader **loader, bpk_error *error) {
    return bpki_loader_start_handing_over(pack, chart, options, (piece_listener){take_piece, NULL}, loader, error);
}

void *bpkw_loader_receive(bpk_loader *loader, bpk_file_id file, uint64_t first_frame, uint64_t run_first,
                          uint64_t run_end) {
    loaded_piece piece = {.file = file, .first_frame = first_frame, .run_first = run_first, .run_end = run_end};
    return bpki_loader_receive(loader, &piece);
}
