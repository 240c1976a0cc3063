/* render. */
#include "packer/cli/arguments.h"
#include "packer/cli/commands/commands.h"
#include "packer/cli/console.h"
#include "packer/cli/destination.h"
#include "packer/cli/operands.h"

#include <math.h>

typedef struct rendering {
    const bpk_pack *pack;
    const bpk_chart *chart;
    const bpk_render_options *options;
    bpk_render_report report;
} rendering;

static bpk_result send_wav(void *user, byte_sink sink, bpk_error *error) {
    rendering *job = user;
    return bpk_export_render(job->pack, job->chart, job->options, sink.take, sink.user, &job->report, error);
}

static int render(const command_line *line, const bpk_pack *pack, const bpk_chart *chart) {
    rendering job = {pack, chart, &line->render, {.struct_size = sizeof job.report}};
    int status = write_output(line, line->output, send_wav, &job);
    if (status == STATUS_OK && !line->quiet && !is_standard_output(line->output)) {
        print_escaped(stdout, line->output);
        printf(": %s of ", format_duration((double)job.report.length_us / 1e6).text);
        print_escaped(stdout, bpk_chart_get_info(chart)->name);
        if (job.report.gain < 1) {
            printf(", turned down by %.1f dB", -20 * log10(job.report.gain));
        }
        printf("\n");
    }
    return status;
}

static int run_render(command_line *line) {
    line->render.threads = line->packer.threads;
    return line->output ? with_chart(line, render) : usage_error(line, "render needs -o FILE.wav");
}

const command render_command = {
    .name = "render",
    .operands = "PACK [NAME]",
    .summary = "Play a chart into a WAV file",
    .details = "Writes 16-bit stereo, turned down just enough not to clip. An excerpt fades at the ends that are cut.",
    .options = " output start length rate background-only random seed jobs quiet ",
    .output = "the WAV file to write, or - for standard output (required)",
    .min_operands = 1,
    .max_operands = 2,
    .takes_names = true,
    .run = run_render,
};
