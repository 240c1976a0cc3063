/* Opening and closing a pack. */
#include "runtime/pack/pack.h"

#include "chunkspec/records/summary.h"

bpk_result bpk_summary_open_file(const char *path, const bpk_open_options *options, bpk_summary **summary,
                                 bpk_error *error) {
    *summary = NULL;
    os_file file;
    bpk_result result = bpki_os_file_open(path, &file, error);
    if (result == BPK_OK) {
        pack_input input = {.read = bpki_os_file_read, .user = &file, .size = file.size};
        result = bpki_summary_open(input, options, summary, error);
        bpki_os_file_close(&file);
    }
    return result;
}

static bpk_result read_whole_tables(const pack_input *input, bpk_reader **reader, bpk_summary **summary,
                                    bpk_error *error) {
    bpk_result result = bpki_reader_open(input, reader, error);
    return result == BPK_OK ? bpki_summary_read(input, &(*reader)->head, summary, error) : result;
}

/* Takes over `file`, if there is one. */
static bpk_result open_pack(pack_input input, os_file *file, const bpk_open_options *options, table_reader read_tables,
                            bpk_pack **pack, bpk_error *error) {
    *pack = NULL;
    bpk_result result = bpki_input_configure(&input, options, error);
    bpk_pack *opened = result == BPK_OK ? bpki_allocate_zeroed(&input.heap, 1, sizeof *opened, error) : NULL;
    if (!opened) {
        if (file) {
            bpki_os_file_close(file);
        }
        return result == BPK_OK ? BPK_ERROR_MEMORY : result;
    }
    opened->heap = input.heap;
    bpki_os_mutex_init(&opened->lock);
    if (file) {
        opened->file = *file;
        opened->owns_file = true;
        input.user = &opened->file;
    }
    result = read_tables(&input, &opened->reader, &opened->summary, error);
    if (result == BPK_OK) {
        result = bpki_pack_list_files(opened, error);
    }
    if (result != BPK_OK) {
        bpk_pack_close(opened);
        return result;
    }
    *pack = opened;
    return BPK_OK;
}

static bpk_result open_file(const char *path, const bpk_open_options *options, table_reader read_tables,
                            bpk_pack **pack, bpk_error *error) {
    *pack = NULL;
    os_file file;
    bpk_result result = bpki_os_file_open(path, &file, error);
    if (result != BPK_OK) {
        return result;
    }
    return open_pack((pack_input){.read = bpki_os_file_read, .size = file.size}, &file, options, read_tables, pack,
                     error);
}

bpk_result bpki_pack_open_file_with(const char *path, table_reader read_tables, bpk_pack **pack, bpk_error *error) {
    return open_file(path, NULL, read_tables, pack, error);
}

bpk_result bpk_pack_open_file(const char *path, const bpk_open_options *options, bpk_pack **pack, bpk_error *error) {
    bpk_result result = open_file(path, options, read_whole_tables, pack, error);
    /* Only instant packs gain from a mapping, and a mapped file that fails or shrinks raises a signal, not an error. */
    if (result == BPK_OK && (*pack)->summary->profile == BPK_PROFILE_INSTANT) {
        bpki_os_file_map(&(*pack)->file);
        (*pack)->reader->input.memory = (*pack)->file.mapping;
    }
    return result;
}

bpk_result bpk_pack_open_memory(const void *data, size_t size, const bpk_open_options *options, bpk_pack **pack,
                                bpk_error *error) {
    return open_pack((pack_input){.memory = data, .size = size}, NULL, options, read_whole_tables, pack, error);
}

bpk_result bpk_pack_open_callback(bpk_read_fn read, void *user, uint64_t size, const bpk_open_options *options,
                                  bpk_pack **pack, bpk_error *error) {
    return open_pack((pack_input){.read = read, .user = user, .is_callers = true, .size = size}, NULL, options,
                     read_whole_tables, pack, error);
}

void bpk_pack_close(bpk_pack *pack) {
    if (!pack) {
        return;
    }
    if (pack->close) {
        pack->close(pack);
        return;
    }
    for (const shared_chunks *chunks = pack->shared; chunks < pack->shared + SHARED_KINDS; chunks++) {
        for (uint32_t i = 0; i < chunks->count; i++) {
            if (chunks->items[i].parsed) {
                chunks->items[i].free_parsed(chunks->items[i].parsed);
            }
        }
        bpki_release(&pack->heap, chunks->items);
    }
    bpki_release(&pack->heap, pack->files);
    bpk_summary_close(pack->summary);
    bpk_reader_close(pack->reader);
    if (pack->owns_file) {
        bpki_os_file_close(&pack->file);
    }
    bpki_os_mutex_destroy(&pack->lock);
    bpki_release(&pack->heap, pack);
}

const bpk_summary *bpk_pack_summary(const bpk_pack *pack) {
    return pack->supplier ? pack->supplier->summarise(pack) : pack->summary;
}

const bpk_reader *bpk_pack_reader(const bpk_pack *pack) {
    return pack->reader;
}
