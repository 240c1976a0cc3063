#include "packer/cli/plot/plot.h"
#include "packer/cli/console.h"
#include "packer/cli/operands.h"
#include "packer/cli/output.h"
#include "packer/cli/plot/canvas.h"
#include "packer/export/marked_file.h"

#include <inttypes.h>
#include <stdlib.h>

static bpk_result send_png(void *user, byte_sink sink, bpk_error *error) {
    const plot_picture *picture = user;
    return bpki_send_marked_png(picture->rgba, picture->width, picture->height, sink, error);
}

static bool is_korean(const bpk_chart_summary *chart) {
    return has_hangul(chart->title) || has_hangul(chart->subtitle) || has_hangul(chart->artist);
}

static void warn_of_undrawn(const char *output, int32_t character) {
    char message[200];
    (void)snprintf(message, sizeof message,
                   "found no font for some of the text (such as U+%04X), so that is drawn as '?': %s",
                   (unsigned)character, os_fonts_remedy);
    print_diagnostic(is_standard_output(output) ? "standard output" : output, 0, "warning", message);
}

static int plot(const command_line *line, const chosen_chart *chosen) {
    os_fonts *fonts = os_fonts_open(is_korean(chosen->summary));
    plot_picture picture;
    bpk_error error;
    bpk_result result = plot_chart(chosen->chart, chosen->summary, fonts, &picture, &error);
    os_fonts_close(fonts);
    if (result != BPK_OK) {
        return print_pack_error(line->operands[0], &error);
    }
    if (picture.undrawn) {
        warn_of_undrawn(line->output, picture.undrawn);
    }
    int status = write_output(line, line->output, send_png, &picture);
    if (status == STATUS_OK && !line->quiet && !is_standard_output(line->output)) {
        print_escaped(stdout, line->output);
        printf(": %" PRIu32 " x %" PRIu32 " picture of ", picture.width, picture.height);
        print_escaped(stdout, chosen->summary->name);
        printf("\n");
    }
    free(picture.rgba);
    return status;
}

static int run_plot(command_line *line) {
    if (!line->output) {
        return usage_error(line, "plot needs -o FILE.png");
    }
    static const char *const extensions[] = {".png", NULL};
    return check_extension(line, line->output, extensions, "PNG (.png)") ? with_chosen_chart(line, NEEDS_NOTES, plot)
                                                                         : STATUS_FAILED;
}

const command plot_command = {
    .name = "plot",
    .operands = "SOURCE [NAME]",
    .summary = "Draw a chart as a PNG picture",
    .details = CHART_OPERANDS_HELP
    "Measures run from bottom to top, in columns from left to right, below the counts and a graph of the notes in\n"
    "each second.",
    .options = " output encoding random seed force quiet ",
    .own_help = {{"output", "the PNG file to write, or - for standard output (required)"}},
    .min_operands = 1,
    .max_operands = 2,
    .takes_names = true,
    .run = run_plot,
};
