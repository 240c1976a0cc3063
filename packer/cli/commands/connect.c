#include <bmspack/connect.h>

#include "packer/cli/command.h"
#include "packer/cli/console.h"
#include "packer/os/programs.h"
#include "packer/song/os/paths.h"

/* Where `cmake --install` puts the agent, seen from the command. */
#ifndef BPK_AGENT_FOLDER
#define BPK_AGENT_FOLDER "../share/bmspack"
#endif

static void print_launcher(void *user, const bpk_launcher *launcher) {
    const command_line *line = user;
    if (launcher->error) {
        (void)print_error(launcher->error);
    } else if (launcher->status == BPK_LAUNCHER_UNSURE) {
        print_diagnostic(launcher->path, 0, "warning",
                         "it may not read the option in its .l4j.ini: start the game with a script instead");
    } else if (!line->quiet) {
        const char *connected = launcher->status == BPK_LAUNCHER_CHANGED ? "connected" : "connected already";
        print_finding(stdout, launcher->path, 0, "", line->undo ? "put back" : connected);
    }
}

static bpk_result connect_with(command_line *line, const char *folder, const char *program, bpk_error *error) {
    int length = (int)(bpki_disk_base_name(program) - program);
    char *beside = bpki_format("%.*s" BPK_AGENT_NAME, length, program);
    char *installed = bpki_format("%.*s" BPK_AGENT_FOLDER "/" BPK_AGENT_NAME, length, program);
    const char *agent = beside && kind_at(beside) == OS_FILE ? beside : installed;
    bpk_result result = beside && installed ? bpk_game_detect(folder, error) : FAIL_MEMORY(error);
    if (result == BPK_OK && kind_at(agent) != OS_FILE) {
        result = FAIL_IN(error, beside, BPK_ERROR_NOT_FOUND,
                         "it is missing: extract all of the download, or build bmspack with Java and ASM installed");
    }
    if (result == BPK_OK) {
        result = bpk_game_connect(folder, agent, program, &line->packer, print_launcher, error);
    }
    free(beside);
    free(installed);
    return result;
}

static void print_advice(const command_line *line, bool has_succeeded) {
    if (!has_succeeded && !line->undo) {
        (void)fputs("Until that is mended, do not let the game scan: without the agent it drops the packed songs, and\n"
                    "their favourites for good.\n",
                    stderr);
    } else if (has_succeeded && !line->quiet && line->undo) {
        printf("The game no longer sees packs. Unpack them in place before you start it: one scan drops the packed\n"
               "songs, and their favourites for good.\n");
    } else if (has_succeeded && !line->quiet) {
        printf("The game now sees each NAME.ck as the folder NAME.\n"
               "Start it only with the launchers above, never by its .jar or by a shortcut to Java. One scan without\n"
               "the agent drops the packed songs, and their favourites for good.\n"
               "After you update the game, connect it again before you start it.\n");
    }
}

int connect_game(command_line *line, const char *folder) {
    char *program;
    bpk_error error;
    os_error failure = bpki_os_own_program(&program);
    if (failure) {
        return conclude(FAIL_TO_OPEN(&error, "bmspack", failure), &error);
    }
    line->packer.user = line;
    bpk_result result = line->undo ? bpk_game_disconnect(folder, program, &line->packer, print_launcher, &error)
                                   : connect_with(line, folder, program, &error);
    free(program);
    (void)fflush(stdout);
    int status = conclude(result, &error);
    if (bpk_game_detect(folder, NULL) == BPK_OK) {
        print_advice(line, result == BPK_OK);
    }
    return status;
}

static int run_connect(command_line *line) {
    return connect_game(line, line->operands[0]);
}

const command connect_command = {
    .name = "connect",
    .operands = "GAME_FOLDER",
    .summary = "Let beatoraja play packs",
    .details = "Puts a Java agent and this command in the game's folder, and adds the agent to each launcher there.\n"
               "The game then sees any NAME.ck as the folder NAME. Run it again after you update the game: one scan\n"
               "without the agent drops the packed songs, and their favourites for good.",
    .options = " undo quiet ",
    .min_operands = 1,
    .max_operands = 1,
    .run = run_connect,
};
