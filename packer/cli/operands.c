#include "packer/cli/operands.h"

#include "packer/cli/console.h"
#include "packer/os/console.h"
#include "packer/song/base/text.h"
#include "packer/song/os/files.h"

#include <stdlib.h>

typedef struct pack_visit {
    int (*act)(void *user, const char *path);
    void *user;
    int status;
    size_t found;
    bool is_watched; /* by a person, who should see each result as it comes */
} pack_visit;

static bool visit_pack(void *user, const char *path, const bpk_error *failure) {
    pack_visit *visit = user;
    if (failure) {
        visit->status = print_error(failure);
        return true;
    }
    visit->found++;
    if (visit->act(visit->user, path) != STATUS_OK) {
        visit->status = STATUS_FAILED;
    }
    if (visit->is_watched) {
        (void)fflush(stdout);
    }
    return !os_is_interrupted();
}

int for_each_pack(const command_line *line, int (*act)(void *user, const char *path), void *user) {
    pack_visit visit = {.act = act, .user = user, .status = STATUS_OK, .is_watched = os_is_terminal(stdout)};
    for (size_t i = 0; i < line->operand_count && !os_is_interrupted(); i++) {
        const char *path = line->operands[i];
        bpk_error error;
        size_t found_before = visit.found;
        if (kind_at(path) != OS_FOLDER) {
            visit_pack(&visit, path, NULL);
        } else if (bpk_packer_find_packs(path, visit_pack, &visit, &error) != BPK_OK) {
            visit.status = print_error(&error);
        } else if (visit.found == found_before) {
            print_diagnostic(path, 0, "error", "this is a folder, and there is no pack (.ck) below it");
            visit.status = STATUS_FAILED;
        }
    }
    return visit.status;
}

bpk_pack *open_pack(const char *path) {
    bpk_pack *pack;
    bpk_error error;
    if (bpk_pack_open_file(path, NULL, &pack, &error) != BPK_OK) {
        print_pack_error(path, &error);
    }
    return pack;
}

bpk_file_id find_file(const char *path, const bpk_pack *pack, const char *name) {
    bpk_file_id found = bpk_export_find(pack, name);
    if (found == BPK_NO_FILE) {
        bpk_error error;
        bpki_error_set(&error, BPK_ERROR_NOT_FOUND, "the song has no file called %s: `bmspack list` shows the names",
                       name);
        print_pack_error(path, &error);
    }
    return found;
}

static int load_and_act(const command_line *line, const bpk_pack *pack,
                        int (*act)(const command_line *, const bpk_pack *, const bpk_chart *)) {
    const char *path = line->operands[0], *name = NULL;
    if (line->operand_count > 1) {
        const bpk_file_info *file = bpk_file_get_info(pack, find_file(path, pack, line->operands[1]));
        if (!file) {
            return STATUS_FAILED;
        }
        name = file->name;
    }
    bpk_chart *chart;
    bpk_error error;
    if (bpk_chart_load(pack, name, &line->chart, &chart, &error) != BPK_OK) {
        return print_pack_error(path, &error);
    }
    if (!name && !line->quiet) {
        char *note = bpki_format("no chart was named, so this is the first: %s", bpk_chart_get_info(chart)->name);
        print_diagnostic(path, 0, "note", note ? note : "");
        free(note);
    }
    int status = act(line, pack, chart);
    bpk_chart_close(chart);
    return status;
}

int with_chart(const command_line *line,
               int (*act)(const command_line *line, const bpk_pack *pack, const bpk_chart *chart)) {
    bpk_pack *pack = open_pack(line->operands[0]);
    int status = pack ? load_and_act(line, pack, act) : STATUS_FAILED;
    bpk_pack_close(pack);
    return status;
}
