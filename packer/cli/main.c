/* The bmspack command: the list of what it can do, and how it starts. */
#include "packer/cli/arguments.h"
#include "packer/cli/commands/commands.h"
#include "packer/cli/console.h"
#include "packer/os/console.h"
#include "packer/song/base/path.h"

/* In the order of the help. */
static const command *const commands[] = {&pack_command,   &add_command,    &remove_command, &unpack_command,
                                          &mount_command,  &find_command,   &check_command,  &diff_command,
                                          &info_command,   &list_command,   &chart_command,  &extract_command,
                                          &verify_command, &render_command, &plot_command,   NULL};

static int run_words(int count, char **words) {
    command_line line;
    int status;
    if (parse_command_line(commands, count, words, &line, &status)) {
        status = line.command->run(&line);
    }
    free_command_line(&line);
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
    line.operands = words + 1;
    line.operand_count = (size_t)count - 1;
    int status = run_drop(&line);
    if (count == 1) {
        printf("To pack songs, drop their folders or archives on bmspack.exe. Each pack appears beside its song.\n"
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
        print_diagnostic("bmspack", 0, "error", "out of memory");
        return STATUS_FAILED;
    }
    int status = is_started_from_desktop(count, words) ? run_from_desktop(count, words) : run_words(count, words);
    if ((fflush(stdout) != 0 || ferror(stdout)) && status == STATUS_OK) {
        print_diagnostic("standard output", 0, "error", "cannot write");
        status = STATUS_FAILED;
    }
    os_end_command();
    return status;
}
