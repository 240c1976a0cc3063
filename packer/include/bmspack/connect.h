/* Letting an unchanged Java game play packs, as `bmspack connect` and `bmspack serve` do. It is part of the packing
 * library, and the rules of packer.h hold. docs/agent.md has the details, and the server's protocol. */
#ifndef BMSPACK_CONNECT_H
#define BMSPACK_CONNECT_H

#include <bmspack/packer.h>

#ifdef __cplusplus
extern "C" {
#endif

/* The agent works under no other. */
#define BPK_AGENT_NAME "bmspack-agent.jar"

typedef enum bpk_launcher_status {
    BPK_LAUNCHER_CHANGED = 0,
    BPK_LAUNCHER_UNCHANGED = 1, /* it was as it should be */
    BPK_LAUNCHER_UNSURE = 2,    /* a program that has been given the option in a file that it may not read */
    BPK_LAUNCHER_FAILED = 3
} bpk_launcher_status;

/* Something that starts the game. It lasts until the callback returns. */
typedef struct bpk_launcher {
    const char *path;
    const bpk_error *error; /* why it failed, or NULL */
    bpk_launcher_status status;
} bpk_launcher;

typedef void (*bpk_launcher_fn)(void *user, const bpk_launcher *launcher);

/* Fails with BPK_ERROR_SOURCE unless the folder is that of beatoraja, or of a game that derives from it. */
BPK_API bpk_result bpk_game_detect(const char *folder, bpk_error *error);

/* Copies the files `agent` (bmspack-agent.jar) and `command` (bmspack) to where the game's Java can load them, and
 * gives each launcher in the folder the agent's option. Calls `done` (which may be NULL) with the options' `user` for
 * each. A launcher that fails does not stop the others. But the call then fails, as it does if there is no launcher,
 * because a game that scans without the agent forgets the packed songs. */
BPK_API bpk_result bpk_game_connect(const char *folder, const char *agent, const char *command,
                                    const bpk_packer_options *options, bpk_launcher_fn done, bpk_error *error);

/* Takes the option out again, and keeps any other change that a launcher has had since. If that succeeds for all, it
 * deletes the copies, unless `command` (which may be NULL) is one of them. */
BPK_API bpk_result bpk_game_disconnect(const char *folder, const char *command, const bpk_packer_options *options,
                                       bpk_launcher_fn done, bpk_error *error);

#define BPK_SERVER_PROTOCOL 1u

/* Each moves all `size` bytes, waiting as long as that takes, or returns false. */
typedef bool (*bpk_pipe_read_fn)(void *user, void *buffer, size_t size);
typedef bool (*bpk_pipe_write_fn)(void *user, const void *data, size_t size);

/* Answers an agent's requests for what is in packs, until `receive` fails between two of them. Both callbacks get the
 * options' `user`, on the calling thread, and findings go to the agent. A pack that has not been used for a second is
 * closed. Fails with BPK_ERROR_ARGUMENT on what is no request, and with _IO if `send` fails. */
BPK_API bpk_result bpk_library_serve(bpk_pipe_read_fn receive, bpk_pipe_write_fn send,
                                     const bpk_packer_options *options, bpk_error *error);

#ifdef __cplusplus
}
#endif
#endif
