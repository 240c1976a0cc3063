/* extract. */
#include "packer/base/path.h"
#include "packer/cli/arguments.h"
#include "packer/cli/commands/commands.h"
#include "packer/cli/console.h"
#include "packer/cli/destination.h"
#include "packer/cli/operands.h"
#include "packer/os/files.h"

typedef struct extraction {
    const bpk_pack *pack;
    bpk_file_id file;
    bool raw;
} extraction;

static bpk_result send_file(void *user, byte_sink sink, bpk_error *error) {
    const extraction *job = user;
    return bpk_export_file(job->pack, job->file, job->raw ? BPK_EXPORT_DECODED : 0, sink.take, sink.user, error);
}

static int extract(const command_line *line, extraction *job) {
    /* A name that was not asked for in so many words must not cost a file. */
    const char *output = line->output ? line->output : bpki_base_name(bpk_file_get_info(job->pack, job->file)->name);
    os_status status;
    if (!line->output && !(line->packer.flags & BPK_PACKER_OVERWRITE) && bpki_os_link_status(output, &status) == 0) {
        print_diagnostic(output, 0, "error", "the file exists: name an output with -o, or overwrite it with --force");
        return STATUS_FAILED;
    }
    if (!job->raw && bpk_export_extension(job->pack, job->file)) {
        print_diagnostic(line->operands[0], 0, "warning",
                         "an instant pack has no original sounds and images, so this is written as WAV or PNG");
    }
    return write_output(line, output, send_file, job);
}

int run_extract(command_line *line) {
    if (line->raw && !line->output) {
        return usage_error(line, "--raw needs -o FILE, or -o - for standard output");
    }
    bpk_pack *pack = open_pack(line->operands[0]);
    extraction job = {pack, pack ? find_file(line->operands[0], pack, line->operands[1]) : BPK_NO_FILE, line->raw};
    int status = job.file == BPK_NO_FILE ? STATUS_FAILED : extract(line, &job);
    bpk_pack_close(pack);
    return status;
}
