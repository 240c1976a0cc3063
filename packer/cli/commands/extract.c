#include "packer/cli/console.h"
#include "packer/cli/operands.h"
#include "packer/cli/output.h"
#include "packer/os/folder.h"
#include "packer/song/base/path.h"

#include <stdlib.h>

typedef struct extraction {
    const bpk_pack *pack;
    bpk_file_id file;
    bool raw;
} extraction;

static bpk_result send_file(void *user, byte_sink sink, bpk_error *error) {
    const extraction *job = user;
    return bpk_export_file(job->pack, job->file, job->raw ? BPK_EXPORT_DECODED : 0, sink.take, sink.user, error);
}

typedef struct first_bytes {
    uint8_t bytes[8];
    size_t count;
} first_bytes;

static bpk_result take_first_bytes(void *user, const uint8_t *data, size_t size, bpk_error *error) {
    first_bytes *start = user;
    for (size_t i = 0; i < size && start->count < sizeof start->bytes; i++) {
        start->bytes[start->count++] = data[i];
    }
    return start->count < sizeof start->bytes ? BPK_OK : FAIL(error, BPK_ERROR_CANCELLED, "that is enough");
}

/* A song's file may be of another format than its name says, so its bytes count too. */
static bool check_format(const command_line *line, const extraction *job, const char *output) {
    if (job->raw) {
        return check_against_formats(line, output, (byte_cursor){0}, "", "raw data");
    }
    const char *converted = bpk_export_extension(job->pack, job->file);
    const char *name = bpk_file_get_info(job->pack, job->file)->name;
    first_bytes start = {0};
    if (!converted && !equals_in_any_case(bpki_extension(name), bpki_extension(output)) &&
        !is_standard_output(output)) {
        (void)bpk_export_file(job->pack, job->file, 0, take_first_bytes, &start, NULL);
    }
    char what[300];
    (void)snprintf(what, sizeof what, converted ? "a %s file" : "a copy of %s", converted ? converted : name);
    return check_against_formats(line, output, cursor_over(start.bytes, start.count), converted ? converted : name,
                                 what);
}

static int extract_to(const command_line *line, extraction *job, const char *output) {
    if (!check_format(line, job, output)) {
        return STATUS_FAILED;
    }
    if (!job->raw && bpk_export_extension(job->pack, job->file)) {
        print_diagnostic(line->operands[0], 0, "warning",
                         "an instant pack has no original sounds and images, so this is written as WAV or PNG");
    }
    return write_output(line, output, send_file, job);
}

/* The file's name without its folders, and with the extension of what it comes out as. Gives malloc's memory, or NULL.
 */
static char *default_name(const extraction *job) {
    const char *name = bpki_base_name(bpk_file_get_info(job->pack, job->file)->name);
    const char *converted = bpk_export_extension(job->pack, job->file);
    if (!converted || equals_in_any_case(bpki_extension(name), converted)) {
        return bpki_copy_text(name);
    }
    return bpki_format("%.*s%s", (int)stem_length_of(name), name, converted);
}

static int extract_here(const command_line *line, extraction *job) {
    char *name = default_name(job), *output = name ? bpki_valid_path(name, name_rules_at(".")) : NULL;
    int status = STATUS_FAILED;
    if (!output) {
        status = print_out_of_memory();
    } else if (kind_at(output) == OS_DEVICE) {
        print_diagnostic(output, 0, "error", "this is a device or a pipe: name an output with -o");
    } else {
        if (strcmp(output, name) != 0) {
            print_diagnostic(output, 0, "warning", "this disk cannot hold the file's own name, so it gets this one");
        }
        status = extract_to(line, job, output);
    }
    free(output);
    free(name);
    return status;
}

static int run_extract(command_line *line) {
    if (line->raw && !line->output) {
        return usage_error(line, "--raw needs -o FILE, or -o - for standard output");
    }
    bpk_pack *pack = open_pack(line->operands[0]);
    if (!pack) {
        return STATUS_FAILED;
    }
    extraction job = {pack, bpk_export_find(pack, line->operands[1]), line->raw};
    int status;
    if (job.file == BPK_NO_FILE) {
        bpk_error error;
        bpk_result result = FAIL_HINTING(&error, BPK_HINT_LIST, line->operands[0], BPK_ERROR_NOT_FOUND,
                                         "the song has no file called %s", line->operands[1]);
        status = conclude(result, &error);
    } else {
        status = line->output ? extract_to(line, &job, line->output) : extract_here(line, &job);
    }
    bpk_pack_close(pack);
    return status;
}

const command extract_command = {
    .name = "extract",
    .operands = "PACK NAME",
    .summary = "Write one file of a pack",
    .details = "NAME is the file's path in the song, as `bmspack list` shows it.",
    .options = " output raw force ",
    .own_help = {{"output", "the file to write, or - for standard output (default: NAME without its folders)"}},
    .min_operands = 2,
    .max_operands = 2,
    .takes_names = true,
    .run = run_extract,
};
