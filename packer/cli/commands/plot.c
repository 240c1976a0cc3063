/* plot. */
#include "packer/cli/plot/plot.h"
#include "packer/base/png_writer.h"
#include "packer/cli/arguments.h"
#include "packer/cli/commands/commands.h"
#include "packer/cli/console.h"
#include "packer/cli/destination.h"
#include "packer/cli/operands.h"

#include <inttypes.h>
#include <stdlib.h>

static bpk_result send_png(void *user, byte_sink sink, bpk_error *error) {
    const plot_picture *picture = user;
    return bpki_send_png(picture->rgba, picture->width, picture->height, sink, error);
}

static int plot(const command_line *line, const bpk_pack *pack, const bpk_chart *chart) {
    (void)pack;
    plot_picture picture = {0};
    bpk_error error;
    if (plot_chart(chart, &picture, &error) != BPK_OK) {
        return print_pack_error(line->operands[0], &error);
    }
    int status = write_output(line, line->output, send_png, &picture);
    if (status == STATUS_OK && !line->quiet && !is_standard_output(line->output)) {
        print_escaped(stdout, line->output);
        printf(": %" PRIu32 " x %" PRIu32 " picture of ", picture.width, picture.height);
        print_escaped(stdout, bpk_chart_get_info(chart)->name);
        printf("\n");
    }
    free(picture.rgba);
    return status;
}

static int run_plot(command_line *line) {
    return line->output ? with_chart(line, plot) : usage_error(line, "plot needs -o FILE.png");
}

const command plot_command = {
    .name = "plot",
    .operands = "PACK [NAME]",
    .summary = "Draw a chart as a PNG picture",
    .details = "Measures run from bottom to top, in columns from left to right.",
    .options = " output random seed quiet ",
    .output = "the PNG file to write, or - for standard output (required)",
    .min_operands = 1,
    .max_operands = 2,
    .takes_names = true,
    .run = run_plot,
};
