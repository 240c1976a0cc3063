#include "packer/cli/operands.h"

#include "packer/cli/console.h"
#include "packer/cli/watch.h"
#include "packer/song/base/path.h"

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

int for_each_pack(const char *path, int (*act)(void *user, const char *path), void *user) {
    pack_visit visit = {.act = act, .user = user, .status = STATUS_OK, .is_watched = os_is_terminal(stdout)};
    bpk_error error;
    if (kind_at(path) != OS_FOLDER) {
        visit_pack(&visit, path, NULL);
    } else if (bpk_packer_find_packs(path, visit_pack, &visit, &error) != BPK_OK) {
        return print_error(&error);
    } else if (visit.found == 0) {
        print_diagnostic(path, 0, "error", "this is a folder, and there is no pack (.ck) below it");
        return STATUS_FAILED;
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

static void print_unless_about_files(void *user, const bpk_finding *finding) {
    if (finding->kind == BPK_FINDING_REPAIR || finding->kind == BPK_FINDING_UNDECODABLE) {
        print_heard(user, finding);
    }
}

bpk_packer_options review_options(const command_line *line, chart_need need) {
    bpk_packer_options options = line->packer;
    options.hear = need == NEEDS_SOUNDS ? print_heard : print_unless_about_files;
    return options;
}

static void note_the_default(const command_line *line, const char *name) {
    const char *source = line->operands[0];
    bool is_the_source = equals_in_any_case(bpki_extension(source), bpki_extension(name)) && kind_at(source) == OS_FILE;
    if (line->operand_count > 1 || line->quiet || is_the_source) {
        return;
    }
    char *note = bpki_format("no chart was named, so, templates aside, this is the first: %s", name);
    print_diagnostic(source, 0, "note", note ? note : "");
    free(note);
}

int with_chosen_chart(const command_line *line, chart_need need,
                      int (*act)(const command_line *line, const chosen_chart *chosen)) {
    bpk_packer_options options = review_options(line, need);
    chosen_chart chosen = {0};
    bpk_error error;
    if (bpk_review_open(line->operands[0], &options, &chosen.review, &error) != BPK_OK) {
        return print_error(&error);
    }
    const char *name = line->operand_count > 1 ? line->operands[1] : NULL;
    uint32_t flags = need == NEEDS_NOTES ? BPK_REVIEW_TRUST_NAMES : 0;
    bpk_chart *chart;
    int status;
    if (bpk_review_load_chart(chosen.review, name, &line->chart, flags, &chart, &chosen.summary, &error) == BPK_OK) {
        chosen.chart = chart;
        note_the_default(line, chosen.summary->name);
        status = act(line, &chosen);
    } else {
        status = print_error(&error);
    }
    bpk_chart_close(chart);
    bpk_review_close(chosen.review);
    return status;
}
