/* Setting a game's folder up for the agent, and undoing that. */
#include <bmspack/connect.h>

#include "chunkspec/base/array.h"
#include "chunkspec/base/deflate.h"
#include "packer/mount/launchers.h"
#include "packer/os/output.h"
#include "packer/os/programs.h"
#include "packer/pack/options.h"
#include "packer/song/os/paths.h"
#include "packer/song/source/file_kinds.h"

#include <inttypes.h>
#include <stdio.h>

/* No double click runs a file with this ending. */
#define ORIGINAL_EXTENSION ".before-bmspack"
#define MAX_SCRIPT_SIZE (1u << 20)
#define MAX_PROGRAM_SIZE (1u << 30)

typedef struct game_setup {
    const char *folder;
    bpk_packer_options options;
    bpk_launcher_fn done;
    bool is_undoing;
    byte_buffer names; /* of what is in the folder */
    char *home;        /* the folder of the two copies */
    char below[32];
    agent_place place;
    uint32_t launcher_count, failure_count;
} game_setup;

/* ---- Files. */

static bool are_equal(const byte_buffer *a, const byte_buffer *b) {
    return a->size == b->size && (a->size == 0 || memcmp(a->data, b->data, a->size) == 0);
}

/* It gets the permissions of `model`. */
static bpk_result write_file(const char *path, const byte_buffer *bytes, const char *model, bpk_error *error) {
    if (bytes->failed) {
        return FAIL_MEMORY(error);
    }
    bool was_read_only = bpki_os_mark_read_only(path, false);
    output_file output;
    bpk_result result = bpki_output_open_path(&output, path, error);
    if (result == BPK_OK) {
        bpki_os_atomic_take_permissions(output.draft, model);
        (void)bpki_output_write(&output, 0, bytes->data, bytes->size);
    }
    result = bpki_output_close(&output, result, true, error);
    if (was_read_only) {
        (void)bpki_os_mark_read_only(path, true);
    }
    return result;
}

static bpk_result delete_file(const char *path, bpk_error *error) {
    (void)bpki_os_mark_read_only(path, false);
    os_error failure = bpki_os_delete_file(path);
    return failure && failure != ENOENT
               ? FAIL_IN(error, path, BPK_ERROR_IO, "cannot delete: %s", bpki_os_message(failure))
               : BPK_OK;
}

/* An equal copy stays, since a game that is running holds it. */
static bpk_result copy_file(const char *from, const char *to, bpk_error *error) {
    byte_buffer wanted = {0}, present = {0};
    bpk_result result = to ? bpki_read_whole_file(from, MAX_PROGRAM_SIZE, &wanted, error) : FAIL_MEMORY(error);
    if (result == BPK_OK &&
        (bpki_read_whole_file(to, MAX_PROGRAM_SIZE, &present, NULL) != BPK_OK || !are_equal(&wanted, &present))) {
        result = write_file(to, &wanted, from, error);
    }
    bpki_buffer_free(&wanted);
    bpki_buffer_free(&present);
    return result;
}

/* Fills an empty buffer with as much of a file as a script may have. */
static os_error read_start(const char *path, byte_buffer *start) {
    os_file file;
    os_error failure = bpki_os_open_for_reading(path, &file);
    if (failure) {
        return failure;
    }
    os_status status;
    failure = bpki_os_open_status(&file, &status);
    size_t size = status.size < MAX_SCRIPT_SIZE ? (size_t)status.size : MAX_SCRIPT_SIZE;
    if (!failure && size > 0) {
        failure = buffer_extend(start, size) ? bpki_os_read_at(&file, 0, start->data, size) : ENOMEM;
    }
    bpki_os_file_close(&file);
    return failure;
}

/* ---- The game. */

static bool is_part_of_a_game(const char *name) {
    static const char *const extensions[] = {".jar", ".exe", ".bat", ".command", NULL};
    return contains_in_any_case(name, "oraja") && bpki_has_extension(name, extensions);
}

static bpk_result list_game(const char *folder, byte_buffer *names, bpk_error *error) {
    os_error failure = bpki_os_list_folder(folder, names);
    if (failure) {
        return FAIL_TO_OPEN(error, folder, failure);
    }
    for (byte_cursor rest = buffer_cursor(names); rest.left > 0;) {
        if (is_part_of_a_game(take_text(&rest))) {
            return BPK_OK;
        }
    }
    return FAIL_IN(error, folder, BPK_ERROR_SOURCE, "this is not the game's folder: name the one with " GAME_JAR_NAME);
}

bpk_result bpk_game_detect(const char *folder, bpk_error *error) {
    byte_buffer names = {0};
    bpk_result result = list_game(folder, &names, error);
    bpki_buffer_free(&names);
    return result;
}

static bool has_name(const game_setup *setup, const char *name) {
    for (byte_cursor rest = buffer_cursor(&setup->names); rest.left > 0;) {
        if (equals_in_any_case(take_text(&rest), name)) {
            return true;
        }
    }
    return false;
}

/* Java cannot load an agent whose path its code page lacks. Each such game has copies of its own elsewhere. */
static bpk_result choose_home(game_setup *setup, bpk_error *error) {
    os_error failure = bpki_os_real_path(setup->folder, &setup->home);
    if (failure) {
        return FAIL_TO_OPEN(error, setup->folder, failure);
    }
    if (bpki_os_fits_code_page(setup->home)) {
        setup->place.is_beside_game_jar = has_name(setup, GAME_JAR_NAME) && !strchr(setup->home, '=');
        return BPK_OK;
    }
    uint32_t checksum = bpki_crc32(0, setup->home, strlen(setup->home));
    (void)snprintf(setup->below, sizeof setup->below, "bmspack\\%08" PRIx32, checksum);
    setup->place.below = setup->below;
    char *outer = bpki_os_plain_program_folder(&setup->place.variable);
    if (!outer) {
        return FAIL_IN(error, setup->folder, BPK_ERROR_UNSUPPORTED,
                       "Java cannot load the agent from here: move the game to a path of plain English letters");
    }
    free(setup->home);
    setup->home = bpki_disk_join(outer, setup->below);
    free(outer);
    return setup->home ? BPK_OK : FAIL_MEMORY(error);
}

static char *path_of_command(const game_setup *setup) {
    return bpki_format("%s/bmspack%s", setup->home, bpki_os_program_extension);
}

static bpk_result put_copies(const game_setup *setup, const char *agent, const char *command, bpk_error *error) {
    char *agent_copy = bpki_disk_join(setup->home, BPK_AGENT_NAME), *command_copy = path_of_command(setup);
    bpk_result result = bpki_make_folders(setup->home, error);
    if (result == BPK_OK && (result = copy_file(command, command_copy, error)) == BPK_OK) {
        result = copy_file(agent, agent_copy, error);
    }
    free(agent_copy);
    free(command_copy);
    return result;
}

static bpk_result delete_copies(const game_setup *setup, const char *command, bpk_error *error) {
    char *agent_copy = bpki_disk_join(setup->home, BPK_AGENT_NAME), *command_copy = path_of_command(setup);
    bpk_result result = agent_copy && command_copy ? BPK_OK : FAIL_MEMORY(error);
    if (result == BPK_OK && !(command && bpki_is_same_place(command, command_copy)) &&
        (result = delete_file(command_copy, error)) == BPK_OK) {
        result = delete_file(agent_copy, error);
    }
    if (setup->place.variable) {
        (void)bpki_os_delete_folder(setup->home);
    }
    free(agent_copy);
    free(command_copy);
    return result;
}

/* ---- Its launchers. */

typedef struct launcher_edit {
    const char *path;
    char *original; /* the path of the kept one */
    launcher_kind kind;
    bool exists;
    byte_buffer present, plain, wanted; /* `plain` has no option */
} launcher_edit;

static bpk_result connect_script(const game_setup *setup, launcher_edit *edit, bpk_error *error) {
    uint32_t unclear_line =
        bpki_add_agent_option(edit->kind, buffer_cursor(&edit->plain), &setup->place, &edit->wanted);
    bpk_result result = buffer_result(&edit->wanted, error);
    if (result == BPK_OK && !are_equal(&edit->wanted, &edit->present)) {
        /* One without the option is new from an update of the game. */
        if (edit->exists && are_equal(&edit->plain, &edit->present)) {
            result = write_file(edit->original, &edit->present, edit->path, error);
        }
        result = result == BPK_OK ? write_file(edit->path, &edit->wanted, edit->path, error) : result;
    }
    if (result != BPK_OK || !unclear_line) {
        return result;
    }
    return FAIL_IN(error, edit->path, BPK_ERROR_UNSUPPORTED,
                   "cannot tell how it starts Java, from line %" PRIu32 " on: move it away, or copy the -javaagent "
                   "option of another launcher into it",
                   unclear_line);
}

static bpk_result disconnect_script(launcher_edit *edit, bpk_error *error) {
    put_buffer(&edit->wanted, &edit->plain);
    bpk_result result = BPK_OK;
    if (!are_equal(&edit->wanted, &edit->present)) {
        bool was_made = edit->kind == OPTIONS_FILE && edit->wanted.size == 0 && kind_at(edit->original) == OS_NOTHING;
        result = was_made ? delete_file(edit->path, error) : write_file(edit->path, &edit->wanted, edit->path, error);
    }
    if (result == BPK_OK && bpki_has_inner_agent_option(edit->kind, buffer_cursor(&edit->plain))) {
        return FAIL_IN(error, edit->path, BPK_ERROR_UNSUPPORTED, "take the -javaagent option out of it by hand");
    }
    return result == BPK_OK ? delete_file(edit->original, error) : result;
}

static bpk_result edit_launcher(const game_setup *setup, launcher_edit *edit, bpk_error *error) {
    if (edit->present.size >= MAX_SCRIPT_SIZE) {
        return FAIL_IN(error, edit->path, BPK_ERROR_LIMIT, "a script of 1 MiB or more is not changed");
    }
    bpki_remove_agent_option(edit->kind, buffer_cursor(&edit->present), &edit->plain);
    edit->original = bpki_format("%s" ORIGINAL_EXTENSION, edit->path);
    if (!edit->original || edit->plain.failed) {
        return FAIL_MEMORY(error);
    }
    return setup->is_undoing ? disconnect_script(edit, error) : connect_script(setup, edit, error);
}

static void tell(game_setup *setup, const bpk_launcher *launcher) {
    setup->launcher_count++;
    setup->failure_count += launcher->status == BPK_LAUNCHER_FAILED;
    if (setup->done) {
        setup->done(setup->options.user, launcher);
    }
}

/* `shown` is the launcher, and `path` the script that is changed for it. */
static void treat_script(game_setup *setup, const char *shown, const char *path, bool is_sure) {
    launcher_edit edit = {.path = path};
    os_error failure = read_start(path, &edit.present);
    edit.exists = failure != ENOENT;
    edit.kind = bpki_launcher_kind(bpki_disk_base_name(path), buffer_cursor(&edit.present));
    if (edit.kind != NO_LAUNCHER) {
        bpk_error error;
        bpk_result result =
            failure && edit.exists ? FAIL_TO_OPEN(&error, path, failure) : edit_launcher(setup, &edit, &error);
        bool is_changed = !are_equal(&edit.wanted, &edit.present);
        if (result != BPK_OK) {
            tell(setup, &(bpk_launcher){shown, &error, BPK_LAUNCHER_FAILED});
        } else if (!is_sure && !setup->is_undoing) {
            tell(setup, &(bpk_launcher){shown, NULL, BPK_LAUNCHER_UNSURE});
        } else if (is_changed || bpki_mentions(buffer_cursor(&edit.wanted), BPK_AGENT_NAME)) {
            tell(setup, &(bpk_launcher){shown, NULL, is_changed ? BPK_LAUNCHER_CHANGED : BPK_LAUNCHER_UNCHANGED});
        }
    }
    free(edit.original);
    bpki_buffer_free(&edit.present);
    bpki_buffer_free(&edit.plain);
    bpki_buffer_free(&edit.wanted);
}

/* A program that Launch4j made takes Java's options from NAME.l4j.ini. */
static bool treat_program(game_setup *setup, const char *path) {
    const char *name = bpki_disk_base_name(path);
    char *options = bpki_format("%.*s.l4j.ini", (int)(strlen(path) - strlen(".exe")), path);
    if (!options) {
        return false;
    }
    byte_buffer start = {0};
    bool is_own = equals_in_any_case(name, "bmspack.exe");
    bool reads_options = !is_own && read_start(path, &start) == 0 && bpki_mentions(buffer_cursor(&start), "l4j.ini");
    if (reads_options || is_part_of_a_game(name) || kind_at(options) == OS_FILE) {
        treat_script(setup, path, options, reads_options);
    }
    bpki_buffer_free(&start);
    free(options);
    return true;
}

static bool treat_entry(game_setup *setup, const char *name) {
    char *path = bpki_disk_join(setup->folder, name);
    launcher_kind kind = bpki_launcher_kind(name, text_cursor("#!"));
    /* An options file is treated with its program, if that is there. */
    char *program = kind == OPTIONS_FILE ? bpki_format("%.*s.exe", (int)(strlen(name) - strlen(".l4j.ini")), name)
                                         : bpki_copy_text("");
    bool has_memory = path && program;
    if (has_memory && kind_at(path) == OS_FILE && !bpki_is_sidecar(name)) {
        if (equals_in_any_case(bpki_extension(name), ".exe")) {
            has_memory = treat_program(setup, path);
        } else if (kind != NO_LAUNCHER && !has_name(setup, program)) {
            treat_script(setup, path, path, true);
        }
    }
    free(program);
    free(path);
    return has_memory;
}

static int compare_names(const void *left, const void *right) {
    return strcmp(*(const char *const *)left, *(const char *const *)right);
}

static bpk_result treat_launchers(game_setup *setup, bpk_error *error) {
    ARRAY(const char *) names = {0};
    for (byte_cursor rest = buffer_cursor(&setup->names); rest.left > 0 && !names.failed;) {
        ARRAY_ADD(names, take_text(&rest));
    }
    ARRAY_SORT(names, compare_names);
    bool has_memory = !names.failed;
    for (size_t i = 0; i < names.count && has_memory; i++) {
        has_memory = treat_entry(setup, names.items[i]);
    }
    ARRAY_FREE(names);
    if (!has_memory) {
        return FAIL_MEMORY(error);
    }
    if (setup->failure_count > 0) {
        return FAIL_IN(error, setup->folder, BPK_ERROR_SOURCE, "%" PRIu32 " of %" PRIu32 " launchers could not be %s",
                       setup->failure_count, setup->launcher_count, setup->is_undoing ? "put back" : "connected");
    }
    if (setup->launcher_count == 0 && !setup->is_undoing) {
        return FAIL_IN(
            error, setup->folder, BPK_ERROR_NOT_FOUND,
            "no launcher is there: put one beside the game, such as beatoraja-config.bat, and connect again");
    }
    return BPK_OK;
}

/* In this order, no launcher ever names an agent that is missing. */
static bpk_result change_game(game_setup *setup, const char *agent, const char *command, bpk_error *error) {
    bpk_result result = choose_home(setup, error);
    if (result == BPK_OK && !setup->is_undoing) {
        result = put_copies(setup, agent, command, error);
    }
    if (result != BPK_OK) {
        return result;
    }
    result = treat_launchers(setup, error);
    return result == BPK_OK && setup->is_undoing ? delete_copies(setup, command, error) : result;
}

static bpk_result set_up(game_setup *setup, const char *agent, const char *command, const bpk_packer_options *options,
                         bpk_error *error) {
    bpk_result result = bpki_take_options(&setup->options, options, 0, error);
    if (result != BPK_OK) {
        return result;
    }
    result = list_game(setup->folder, &setup->names, error);
    if (result == BPK_OK) {
        result = change_game(setup, agent, command, error);
    }
    bpki_buffer_free(&setup->names);
    free(setup->home);
    return result;
}

bpk_result bpk_game_connect(const char *folder, const char *agent, const char *command,
                            const bpk_packer_options *options, bpk_launcher_fn done, bpk_error *error) {
    return set_up(&(game_setup){.folder = folder, .done = done}, agent, command, options, error);
}

bpk_result bpk_game_disconnect(const char *folder, const char *command, const bpk_packer_options *options,
                               bpk_launcher_fn done, bpk_error *error) {
    return set_up(&(game_setup){.folder = folder, .done = done, .is_undoing = true}, NULL, command, options, error);
}
