/* verify --against. */
#include "packer/cli/arguments.h"
#include "packer/cli/commands/commands.h"
#include "packer/cli/console.h"
#include "packer/cli/left_out.h"
#include "packer/cli/watch.h"

#include <inttypes.h>

static void add_missing(void *missing, const bpk_finding *finding) {
    note_or_print(missing, finding);
}

static void print_verdict(const char *root, const bpk_proof *proof, const bpk_error *error) {
    print_escaped(stdout, root);
    if (error) {
        printf(" must NOT be deleted: ");
        print_escaped(stdout, strcmp(error->name, root) == 0 ? explain(error).text : "the proof was not finished");
        printf("\n");
        return;
    }
    printf(" can be deleted: the packs hold its %" PRIu64 " file%s byte for byte", proof->held_count,
           plural(proof->held_count));
    if (proof->excluded_count > 0) {
        printf(", but not the %" PRIu64 " that you excluded", proof->excluded_count);
    }
    printf("\n");
}

static void print_json(const char *root, const bpk_proof *proof, const left_out_list *missing, const bpk_error *error) {
    json_writer json = {0};
    json_open(&json, NULL, '{');
    json_put_text(&json, "root", root);
    json_put_bool(&json, "can_delete", !error);
    json_put_text(&json, "error", error ? explain(error).text : NULL);
    json_put_size(&json, "held_count", proof->held_count);
    json_put_size(&json, "excluded_count", proof->excluded_count);
    describe_left_out(&json, "not_held", missing);
    json_close(&json, '}');
}

int run_verify_against(command_line *line) {
    if (line->packer.flags & BPK_PACKER_DECODE) {
        return usage_error(line, "give --decode or --against, not both");
    }
    /* The proof rebuilds every file anyway. */
    line->packer.flags &= ~BPK_PACKER_RESTORE;
    watch_work(line, NULL);
    left_out_list missing = {0};
    line->packer.hear = add_missing;
    line->packer.user = &missing;
    bpk_proof proof = {.struct_size = sizeof proof};
    bpk_error error;
    bpk_result result = bpk_packer_verify_against((const char *const *)line->operands, line->operand_count,
                                                  line->against, &line->packer, &proof, &error);
    stop_watching();
    const bpk_error *failure = result == BPK_OK ? NULL : &error;
    if (!line->json) {
        print_left_out(&missing, UINT64_MAX);
        (void)fflush(stdout);
    }
    /* The verdict stands last, so an error that kept the proof from its end comes before. */
    bool has_compared = proof.held_count + proof.missing_count > 0;
    if (failure && (line->json || !has_compared || strcmp(error.name, line->against) != 0)) {
        print_error(&error);
    }
    if (line->json) {
        print_json(line->against, &proof, &missing, failure);
    } else if (failure || !line->quiet) {
        print_verdict(line->against, &proof, failure);
    }
    bpki_buffer_free(&missing.texts);
    return failure ? STATUS_FAILED : STATUS_OK;
}
