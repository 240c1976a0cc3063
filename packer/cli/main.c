/* The bmspack command: the list of what it can do, and how it starts. */
#include "packer/cli/console.h"
#include "packer/cli/help.h"
#include "packer/cli/options.h"
#include "packer/song/base/path.h"

/* In the order of the help. */
static const command *const commands[] = {&pack_command,
                                          &add_command,
                                          &remove_command,
                                          &history_command,
                                          &unpack_command,
                                          &mount_command,
                                          &connect_command,
                                          &serve_command,
                                          &find_command,
                                          &check_command,
                                          &diff_command,
                                          &info_command,
                                          &list_command,
                                          &chart_command,
                                          &extract_command,
                                          &verify_command,
                                          &render_command,
                                          &plot_command,
                                          NULL};

static command_line empty_command_line(void) {
    return (command_line){.packer.struct_size = sizeof(bpk_packer_options),
                          .chart.struct_size = sizeof(bpk_chart_options),
                          .render.struct_size = sizeof(bpk_render_options)};
}

static const command *command_called(const char *name) {
    const command *const *listed = commands;
    while (*listed && strcmp((*listed)->name, name) != 0) {
        listed++;
    }
    return *listed;
}

/* Answers what is asked of the program as a whole, and returns the exit status; or GO_ON. */
static int answer_general_request(int count, char **words) {
    const char *first = count > 1 ? words[1] : "";
    bool wants_help = strcmp(first, "--help") == 0 || strcmp(first, "-h") == 0 || strcmp(first, "help") == 0;
    if (wants_help && count > 2 && command_called(words[2])) {
        print_help(command_called(words[2]));
        return STATUS_OK;
    }
    if (count < 2 || wants_help) {
        print_overview(commands, wants_help ? stdout : stderr);
        return wants_help ? STATUS_OK : STATUS_USAGE;
    }
    if (strcmp(first, "--version") == 0) {
        printf("bmspack %s (format version %u)\n", bpk_version(), BPK_FORMAT_VERSION);
        return STATUS_OK;
    }
    if (strcmp(first, "--completion") == 0) {
        if (count == 3 && print_completion(commands, words[2])) {
            return STATUS_OK;
        }
        print_diagnostic("bmspack", 0, "error", "--completion takes bash or zsh");
        return STATUS_USAGE;
    }
    return GO_ON;
}

static int check_line(const command_line *line, bool names_command) {
    if (!names_command && line->operand_count > 1 && kind_at(line->operands[0]) == OS_NOTHING) {
        return usage_error(line, "there is no command \"%s\"", line->operands[0]);
    }
    if (line->operand_count < line->command->min_operands) {
        return usage_error(line, "too few arguments");
    }
    if (line->operand_count > line->command->max_operands) {
        return usage_error(line, "too many arguments");
    }
    return line->chart.draws && line->chart.seed ? usage_error(line, "give --random or --seed, not both") : GO_ON;
}

static int run_words(int count, char **words) {
    int status = answer_general_request(count, words);
    if (status != GO_ON) {
        return status;
    }
    const command *named = command_called(words[1]);
    command_line line = empty_command_line();
    line.command = named ? named : commands[0];
    status = named ? parse_arguments(count - 1, words + 1, &line) : parse_arguments(count, words, &line);
    if (status == GO_ON) {
        status = check_line(&line, named != NULL);
    }
    if (status == GO_ON) {
        status = line.command->run(&line);
    } else if (status == WANTS_HELP) {
        print_help(line.command);
        status = STATUS_OK;
    }
    ARRAY_FREE(line.words);
    ARRAY_FREE(line.excludes);
    ARRAY_FREE(line.draws);
    return status;
}

/* Explorer gives the whole path of each thing that is dropped, and a double click gives nothing. */
static bool is_started_from_desktop(int count, char **words) {
    for (int i = 1; i < count; i++) {
        if (!has_drive_letter(words[i]) && strncmp(words[i], "\\\\", 2) != 0) {
            return false;
        }
    }
    return os_has_own_window();
}

static int run_from_desktop(int count, char **words) {
    command_line line = empty_command_line();
    line.operands = (const char *const *)words + 1;
    line.operand_count = (size_t)count - 1;
    int status = pack_dropped(&line);
    if (count == 1) {
        printf("To pack songs, drop their folders or archives on bmspack.exe. Each pack appears beside its song.\n"
               "To let beatoraja play packs, drop its folder on bmspack.exe.\n"
               "For all else, run `bmspack --help` in a terminal.\n");
    }
    if (!os_is_interrupted()) {
        printf("\nPress any key to close this window.\n");
        (void)fflush(stdout);
        os_wait_for_key();
    }
    return status;
}

int main(int count, char **words) {
    if (!os_start_command(&count, &words)) {
        return print_out_of_memory();
    }
    int status = is_started_from_desktop(count, words) ? run_from_desktop(count, words) : run_words(count, words);
    if ((fflush(stdout) != 0 || ferror(stdout)) && status == STATUS_OK) {
        print_diagnostic("standard output", 0, "error", "cannot write");
        status = STATUS_FAILED;
    }
    os_end_command();
    return status;
}
