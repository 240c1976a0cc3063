/* verify: the packs by themselves, or against their sources. */
#include "packer/cli/console.h"
#include "packer/cli/operands.h"
#include "packer/cli/watch.h"

#include <inttypes.h>

/* ---- With --against. */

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

static void print_json(const char *root, const bpk_proof *proof, const remark_list *missing, const bpk_error *error) {
    json_writer json = {0};
    json_open(&json, NULL, '{');
    json_put_text(&json, "root", root);
    json_put_bool(&json, "can_delete", !error);
    json_put_text(&json, "error", error ? explain(error).text : NULL);
    json_put_size(&json, "held_count", proof->held_count);
    json_put_size(&json, "excluded_count", proof->excluded_count);
    describe_remarks(&json, "not_held", missing, "path", "reason");
    json_close(&json, '}');
}

static int verify_against(command_line *line) {
    if (line->packer.flags & BPK_PACKER_DECODE) {
        return usage_error(line, "give --decode or --against, not both");
    }
    /* The proof rebuilds every file anyway. */
    line->packer.flags &= ~BPK_PACKER_RESTORE;
    watch_work(line, NULL);
    remark_list missing = {0};
    watch_left_out(&missing);
    bpk_proof proof = {.struct_size = sizeof proof};
    bpk_error error;
    bpk_result result =
        bpk_packer_verify_against(line->operands, line->operand_count, line->against, &line->packer, &proof, &error);
    stop_watching();
    const bpk_error *failure = result == BPK_OK ? NULL : &error;
    if (!line->json) {
        print_remarks(&missing, "", SIZE_MAX, "");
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
    return free_remarks(&missing, result, NULL) != BPK_OK ? STATUS_FAILED : STATUS_OK;
}

/* ---- Pack by pack. */

typedef struct verify_report {
    command_line *line;
    json_writer json;
    remark_list damaged; /* the files that the pack in hand has lost */
} verify_report;

static void hear_loss(void *user, const bpk_finding *finding) {
    keep_finding(&((verify_report *)user)->damaged, finding, false);
    print_heard(NULL, finding);
}

static int verify_and_tell(void *user, const char *path) {
    verify_report *job = user;
    bpk_error error;
    watch_work(job->line, NULL);
    job->line->packer.hear = hear_loss;
    job->line->packer.user = job;
    bpk_result result = bpk_packer_verify(path, &job->line->packer, &error);
    bool is_whole = result == BPK_OK;
    stop_watching();
    if (job->line->json) {
        json_open(&job->json, NULL, '{');
        json_put_text(&job->json, "path", path);
        json_put_bool(&job->json, "ok", is_whole);
        json_put_text(&job->json, "error", is_whole ? NULL : explain(&error).text);
        json_open(&job->json, "damaged", '[');
        for (size_t i = 0; i < job->damaged.count; i++) {
            json_put_text(&job->json, NULL, job->damaged.items[i].path);
        }
        json_close(&job->json, ']');
        json_close(&job->json, '}');
    } else if (is_whole && !job->line->quiet) {
        print_finding(stdout, path, 0, "", "OK");
    }
    return conclude(free_remarks(&job->damaged, result, &error), &error);
}

static int run_verify(command_line *line) {
    if (line->against) {
        return verify_against(line);
    }
    if (line->packer.exclude_count > 0) {
        return usage_error(line, "--exclude needs --against");
    }
    verify_report job = {.line = line};
    if (line->json) {
        json_open(&job.json, NULL, '[');
    }
    int status = STATUS_OK;
    for (size_t i = 0; i < line->operand_count && !os_is_interrupted(); i++) {
        if (for_each_pack(line->operands[i], verify_and_tell, &job) != STATUS_OK) {
            status = STATUS_FAILED;
        }
    }
    if (line->json) {
        json_close(&job.json, ']');
    }
    return status;
}

const command verify_command = {
    .name = "verify",
    .operands = "PACK|LIBRARY...",
    .summary = "Check every byte of packs",
    .details =
        "For a folder, checks every pack below it. Before you delete a folder or an archive, give it to --against,\n"
        "whose last line says whether you can. Later, --restore shows that every file can still be rebuilt.",
    .options = " decode restore against exclude jobs json quiet ",
    .min_operands = 1,
    .max_operands = SIZE_MAX,
    .run = run_verify,
};
