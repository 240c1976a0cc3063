/* The agent's option in the scripts that start a game. A script is bytes in any encoding that extends ASCII, and all of
 * them but the option's stay as they are. */
#ifndef BPKI_LAUNCHERS_H
#define BPKI_LAUNCHERS_H

#include <bmspack/connect.h>

#include "packer/song/base/text.h"

#define GAME_JAR_NAME "beatoraja.jar"

typedef enum launcher_kind {
    NO_LAUNCHER,
    BATCH_SCRIPT,
    SHELL_SCRIPT,
    POWERSHELL_SCRIPT,
    OPTIONS_FILE,  /* of a program that Launch4j made */
    OTHER_LAUNCHER /* it may start Java, and cannot be changed */
} launcher_kind;

/* Where the agent lies. Zeroed, that is the game's folder. */
typedef struct agent_place {
    const char *variable; /* of Windows' environment, which names a folder */
    const char *below;    /* a path from there, of ASCII letters, digits and backslashes */
    bool is_beside_game_jar;
} agent_place;

launcher_kind bpki_launcher_kind(const char *name, byte_cursor text);

/* Appends the text without any option for the agent. */
void bpki_remove_agent_option(launcher_kind kind, byte_cursor text, byte_buffer *out);

/* Appends a text that has no such option, with one wherever it starts Java. Returns the number of the first line that
 * seems to start the game in a way that is not understood, or 0. */
uint32_t bpki_add_agent_option(launcher_kind kind, byte_cursor text, const agent_place *place, byte_buffer *out);

/* Whether a text from which the option has been removed still has it, as a part of a longer word. */
bool bpki_has_inner_agent_option(launcher_kind kind, byte_cursor text);

/* Whether the ASCII word occurs in any case, also as UTF-16. */
bool bpki_mentions(byte_cursor text, const char *word);

#endif
