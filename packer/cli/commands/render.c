#include "packer/cli/console.h"
#include "packer/cli/operands.h"
#include "packer/cli/output.h"
#include "packer/song/base/path.h"

#include <math.h>

typedef struct render_request {
    const chosen_chart *chosen;
    const bpk_render_options *options;
    bpk_render_report report;
} render_request;

static bpk_result send_sound(void *user, byte_sink sink, bpk_error *error) {
    render_request *job = user;
    return bpk_review_render(job->chosen->review, job->chosen->chart, job->options, sink.take, sink.user, &job->report,
                             error);
}

static void print_outcome(const command_line *line, const render_request *job) {
    print_escaped(stdout, line->output);
    printf(": %s of ", format_duration((double)job->report.length_us / 1e6).text);
    print_escaped(stdout, job->chosen->summary->name);
    if (line->preview) {
        printf(" from %s", format_duration((double)job->report.start_us / 1e6).text);
    }
    if (job->report.gain != 1) {
        printf(", turned %s by %.1f dB", job->report.gain < 1 ? "down" : "up", fabs(20 * log10(job->report.gain)));
    }
    printf("\n");
}

static int render(const command_line *line, const chosen_chart *chosen) {
    render_request job = {chosen, &line->render, {.struct_size = sizeof job.report}};
    int status = write_output(line, line->output, send_sound, &job);
    if (status == STATUS_OK && !line->quiet && !is_standard_output(line->output)) {
        print_outcome(line, &job);
    }
    return status;
}

static int run_render(command_line *line) {
    if (!line->output) {
        return usage_error(line, "render needs -o FILE.wav or -o FILE.ogg");
    }
    static const char *const extensions[] = {".wav", ".wave", ".ogg", ".oga", NULL};
    static const char *const ogg_extensions[] = {".ogg", ".oga", NULL};
    if (!check_extension(line, line->output, extensions, "WAV (.wav) or Ogg Vorbis (.ogg)")) {
        return STATUS_FAILED;
    }
    line->render.start_us = (int64_t)line->start_us.value;
    line->render.threads = line->packer.threads;
    line->render.flags |= bpki_has_extension(line->output, ogg_extensions) ? BPK_RENDER_OGG : 0;
    line->render.flags |= line->preview ? BPK_RENDER_PREVIEW : 0;
    line->render.flags |= line->background_only ? BPK_RENDER_BACKGROUND_ONLY : 0;
    /* To the library, a start of 0 means the chart's preview point. A microsecond is less than a frame. */
    if (line->preview && line->start_us.is_given && line->render.start_us == 0) {
        line->render.start_us = 1;
    }
    return with_chosen_chart(line, NEEDS_SOUNDS, render);
}

const command render_command = {
    .name = "render",
    .operands = "SOURCE [NAME]",
    .summary = "Play a chart into a WAV or Ogg file",
    .details = CHART_OPERANDS_HELP
    "Writes stereo, turned down just enough not to clip. An excerpt fades at the ends that are cut. --preview takes\n"
    "the busiest 15 seconds, unless --start or --length say otherwise.",
    .options = " output encoding preview start length rate background-only random seed jobs force quiet ",
    .own_help = {{"output", "the .wav or .ogg file to write, or - for WAV on standard output (required)"}},
    .min_operands = 1,
    .max_operands = 2,
    .takes_names = true,
    .run = run_render,
};
