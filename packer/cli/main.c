/* The bmspack command: what it can do, and what it says of that. */
#include "packer/base/path.h"
#include "packer/cli/arguments.h"
#include "packer/cli/commands/commands.h"
#include "packer/cli/console.h"
#include "packer/os/console.h"

static const command commands[] = {
    {"pack", "SOURCE", "Pack a song, or a whole library",
     "SOURCE is a song's folder, a zip, 7z or rar archive, or a pack. A pack at the output is replaced; any\n"
     "other file is not. With --recursive, every song below SOURCE becomes a pack in the same place below the\n"
     "output folder, and songs that have not changed since the last run are skipped.",
     " output profile layout recursive exclude used-only loudness encoding strict no-backup jobs force json quiet ",
     "the pack to write (default: SOURCE's name plus .ck), or the folder for --recursive",
     "with --recursive, pack unchanged songs too", 1, 1, run_pack},
    {"add", "PACK FILE...", "Add charts or other files to a pack",
     "Each FILE, or the contents of a folder or an archive, goes to the top of the song. The pack's sounds and\n"
     "images are not encoded again, and the pack is replaced in one step.",
     " encoding strict jobs force json quiet ", NULL, "replace the pack's files that have the same names", 2, SIZE_MAX,
     run_add},
    {"unpack", "PACK", "Write a pack's files into a folder",
     "A compact pack gives back every file byte for byte. An instant pack gives its sounds and images as WAV and\n"
     "PNG. If a file is in the way, nothing is written.",
     " output force quiet ", "the folder to write into (default: PACK's name without .ck)",
     "replace files that are in the way", 1, 1, run_unpack},
    {"check", "SOURCE", "Say what is wrong with a song",
     "Lists missing, undecodable and unused files, names that are only found in another case or with another\n"
     "extension, chart repairs, and the memory that the song needs. Unused files and other extensions are normal\n"
     "practice, so --strict does not count them.",
     " exclude encoding strict jobs json ", NULL, NULL, 1, 1, run_check},
    {"info", "PACK...", "Show the charts and sizes of packs", "For a folder, shows every pack below it.", " json ",
     NULL, NULL, 1, SIZE_MAX, run_info},
    {"list", "PACK", "Show a pack's chunks",
     "Shows each chunk's offset, stored size, type and name, and what a file decodes to.", " json ", NULL, NULL, 1, 1,
     run_list},
    {"chart", "PACK [NAME]", "Show a chart as a game gets it",
     "NAME is the chart's path in the song; the default is the first. --json gives every bar, timing change, note\n"
     "and slot.",
     " random seed json ", NULL, NULL, 1, 2, run_chart},
    {"extract", "PACK NAME", "Write one file of a pack",
     "NAME is the file's path in the song, as `bmspack list` shows it.", " output raw force ",
     "the file to write, or - for standard output (default: NAME without its folders)",
     "replace a file at the default output", 2, 2, run_extract},
    {"verify", "PACK...", "Check every byte of packs",
     "For a folder, checks every pack below it. Before you delete a song's folder, use --restore.",
     " decode restore jobs json quiet ", NULL, NULL, 1, SIZE_MAX, run_verify},
    {"render", "PACK [NAME]", "Play a chart into a WAV file",
     "Writes 16-bit stereo, turned down just enough not to clip. An excerpt fades at the ends that are cut.",
     " output start length rate background-only random seed jobs quiet ",
     "the WAV file to write, or - for standard output (required)", NULL, 1, 2, run_render},
    {"plot", "PACK [NAME]", "Draw a chart as a PNG picture",
     "Measures run from bottom to top, in columns from left to right.", " output random seed quiet ",
     "the PNG file to write, or - for standard output (required)", NULL, 1, 2, run_plot},
    {0},
};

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
