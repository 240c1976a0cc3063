#include "packer/mount/launchers.h"

#include "packer/song/base/path.h"
#include "packer/song/text/encoding.h"

#define OPTION "-javaagent:"
#define BYTE_ORDER_MARK "\xEF\xBB\xBF"
#define MAX_WORDS 256u

bool bpki_mentions(byte_cursor text, const char *word) {
    for (size_t start = 0; start < text.left; start++) {
        const char *rest = word;
        for (size_t i = start; i < text.left && *rest && ascii_lower((char)text.at[i]) == ascii_lower(*rest); rest++) {
            i += i + 1 < text.left && text.at[i + 1] == 0 ? 2 : 1;
        }
        if (!*rest) {
            return true;
        }
    }
    return false;
}

static bool starts_with(byte_cursor text, const char *start) {
    return text.left >= strlen(start) && memcmp(text.at, start, strlen(start)) == 0;
}

launcher_kind bpki_launcher_kind(const char *name, byte_cursor text) {
    static const struct {
        const char *extension;
        launcher_kind kind;
    } kinds[] = {{".bat", BATCH_SCRIPT},   {".cmd", BATCH_SCRIPT},      {".sh", SHELL_SCRIPT},
                 {".bash", SHELL_SCRIPT},  {".command", SHELL_SCRIPT},  {".desktop", SHELL_SCRIPT},
                 {".zsh", SHELL_SCRIPT},   {".ps1", POWERSHELL_SCRIPT}, {".vbs", OTHER_LAUNCHER},
                 {".lnk", OTHER_LAUNCHER}, {".ahk", OTHER_LAUNCHER},    {".py", OTHER_LAUNCHER}};
    const char *extension = bpki_extension(name);
    for (size_t i = 0; i < COUNT_OF(kinds); i++) {
        if (equals_in_any_case(extension, kinds[i].extension)) {
            /* A NUL is a sign of UTF-16. */
            return text.left > 0 && memchr(text.at, 0, text.left) ? OTHER_LAUNCHER : kinds[i].kind;
        }
    }
    if (equals_in_any_case(extension, ".ini") && contains_in_any_case(name, ".l4j.ini")) {
        return OPTIONS_FILE;
    }
    return !*extension && starts_with(text, "#!") ? SHELL_SCRIPT : NO_LAUNCHER;
}

/* ---- Splitting a script into commands, and those into words. */

typedef struct script_reader {
    byte_cursor text;
    size_t at;
    launcher_kind kind;
    bool has_double_bytes; /* as Shift JIS, whose second bytes may look like `^`, `|` or `\` */
    byte_cursor words[MAX_WORDS];
    size_t word_count;
} script_reader;

static script_reader reader_of(launcher_kind kind, byte_cursor text) {
    return (script_reader){.text = text,
                           .at = starts_with(text, BYTE_ORDER_MARK) ? strlen(BYTE_ORDER_MARK) : 0,
                           .kind = kind,
                           .has_double_bytes = kind != SHELL_SCRIPT && !bpki_is_utf8(text)};
}

static int peek(const script_reader *script, size_t ahead) {
    return script->at + ahead < script->text.left ? script->text.at[script->at + ahead] : '\n';
}

static bool is_at_escape(const script_reader *script) {
    static const char escapes[] = {[BATCH_SCRIPT] = '^', [SHELL_SCRIPT] = '\\', [POWERSHELL_SCRIPT] = '`'};
    return script->kind != OPTIONS_FILE && peek(script, 0) == escapes[script->kind];
}

/* The size of the blank that comes next, which may be an escaped line end; or 0. */
static size_t blank_size(const script_reader *script) {
    if (!is_at_escape(script)) {
        return strchr(" \t\r", peek(script, 0)) != NULL;
    }
    size_t size = peek(script, 1) == '\r' ? 3 : 2;
    return peek(script, size - 1) == '\n' ? size : 0;
}

static bool ends_command(const script_reader *script) {
    return strchr(script->kind == BATCH_SCRIPT ? "\n&|" : "\n&|;", peek(script, 0)) != NULL;
}

static byte_cursor take_word(script_reader *script) {
    size_t start = script->at;
    for (int quote = 0; peek(script, 0) != '\n' && (quote || !(blank_size(script) || ends_command(script)));) {
        int byte = peek(script, 0);
        bool is_escape = is_at_escape(script) && (!quote || (quote == '"' && script->kind != BATCH_SCRIPT));
        bool is_first_half = script->has_double_bytes && byte > 0x80 && peek(script, 1) >= '@';
        if (byte == quote) {
            quote = 0;
        } else if (!quote && (byte == '"' || (byte == '\'' && script->kind != BATCH_SCRIPT))) {
            quote = byte;
        }
        script->at += (is_escape || is_first_half) && peek(script, 1) != '\n' ? 2 : 1;
    }
    return cursor_over(script->text.at + start, script->at - start);
}

static byte_cursor bare(byte_cursor word) {
    while (word.left > 0 && strchr("\"'@(", word.at[0])) {
        (void)take_u8(&word);
    }
    while (word.left > 0 && strchr("\"')", word.at[word.left - 1])) {
        word.left--;
    }
    return word;
}

/* The list ends with NULL. */
static bool is_one_of(byte_cursor word, const char *const *names) {
    word = bare(word);
    while (*names && !(word.left == strlen(*names) && bpki_mentions(word, *names))) {
        names++;
    }
    return *names != NULL;
}

static bool starts_comment(const script_reader *script, byte_cursor word) {
    if (script->kind != BATCH_SCRIPT) {
        return starts_with(word, "#");
    }
    return script->word_count == 0 && (starts_with(word, ":") || is_one_of(word, (const char *const[]){"rem", NULL}));
}

/* Returns false at the end of the script. */
static bool take_command(script_reader *script) {
    script->word_count = 0;
    if (script->at >= script->text.left) {
        return false;
    }
    while (!ends_command(script) && script->word_count < MAX_WORDS) {
        if (blank_size(script) > 0) {
            script->at += blank_size(script);
            continue;
        }
        byte_cursor word = take_word(script);
        if (!starts_comment(script, word)) {
            script->words[script->word_count++] = word;
            continue;
        }
        while (peek(script, 0) != '\n') {
            script->at++;
        }
    }
    script->at += ends_command(script);
    return true;
}

/* ---- What a command means. */

static bool names_java(byte_cursor word) {
    word = bare(word);
    size_t start = word.left;
    while (start > 0 && !strchr("/\\=\"", word.at[start - 1])) {
        start--;
    }
    return is_one_of(cursor_over(word.at + start, word.left - start),
                     (const char *const[]){"java", "javaw", "java.exe", "javaw.exe", NULL});
}

/* Java's long options have a second dash. */
static bool names_classes(byte_cursor word) {
    (void)take_bytes(&word, word.left > 1 && word.at[0] == '-' && word.at[1] == '-');
    return word.at[0] == '-' &&
           is_one_of(word, (const char *const[]){"-jar", "-cp", "-classpath", "-class-path", NULL});
}

static bool only_talks(byte_cursor word) {
    static const char *const names[] = {"echo",  "echo.", "printf", "title", "Write-Host", "where",
                                        "which", "type",  "-v",     "read",  NULL};
    return is_one_of(word, names);
}

/* The word that the option goes before, or the count of the words if the command does not start Java. Sets
 * `is_unclear` if it may, all the same. */
static size_t find_place(const script_reader *script, bool *is_unclear) {
    size_t count = script->word_count, java = count;
    bool is_main_named = false, has_inner_command = false;
    for (size_t i = 0; i < count; i++) {
        byte_cursor word = script->words[i];
        if (java == count && only_talks(word)) {
            return count;
        }
        if (java == count && is_one_of(word, (const char *const[]){"exist", NULL})) {
            i++;
        } else if (i > 0 && names_classes(word)) {
            return java < count ? java + 1 : i;
        } else if (java == count && names_java(word)) {
            java = i;
        } else {
            /* The rest of the command may be in a variable, or in a file of arguments. */
            is_main_named |= java < count && (strchr("%$@", word.at[word.at[0] == '"' && word.left > 1]) != NULL ||
                                              bpki_mentions(word, "oraja") || bpki_mentions(word, "-jar"));
            has_inner_command |= bpki_mentions(word, "-jar ") || bpki_mentions(word, "MainLoader");
        }
    }
    bool is_assignment = count > 0 && is_one_of(script->words[0], (const char *const[]){"set", "export", "for", NULL});
    bool is_a_test = count > 0 && is_one_of(script->words[count - 1], (const char *const[]){"]", "]]", NULL});
    bool takes_a_list = count > 0 && is_one_of(script->words[0], (const char *const[]){"Start-Process", NULL});
    if (is_main_named && !is_assignment && !is_a_test && !takes_a_list) {
        return java + 1;
    }
    /* An assignment is of no concern once a command that may use it has the option. */
    bool is_a_value = is_assignment || (count == 1 && memchr(script->words[0].at, '=', script->words[0].left));
    *is_unclear = (has_inner_command || (is_main_named && takes_a_list)) && !is_a_value;
    return count;
}

/* If the command finds the game's jar through a variable or from the root, it may be run from any folder. Gives the
 * word for that jar, and its name in the word; or NULL. */
static const uint8_t *find_anchored_jar(const script_reader *script, byte_cursor *word) {
    for (size_t i = 1; i < script->word_count; i++) {
        *word = script->words[i];
        byte_cursor path = bare(*word);
        const uint8_t *name = bpki_find_bytes(path, text_cursor(GAME_JAR_NAME));
        if (name && name + strlen(GAME_JAR_NAME) == path.at + path.left && starts_with(script->words[i - 1], "-jar") &&
            (strchr("%$/", path.at[0]) || path.at[1] == ':')) {
            return name;
        }
    }
    return NULL;
}

static void put_words(byte_buffer *out, const char *text) {
    put_bytes(out, text, strlen(text));
}

/* No part of the game's path is written, so none can be taken for a command. */
static void put_option(const script_reader *script, const agent_place *place, byte_buffer *out) {
    bool is_powershell = script->kind == POWERSHELL_SCRIPT;
    byte_cursor word;
    const uint8_t *name = place->is_beside_game_jar && !is_powershell ? find_anchored_jar(script, &word) : NULL;
    if (place->variable && script->kind != SHELL_SCRIPT) {
        put_words(out, is_powershell ? "\"" OPTION "${env:" : OPTION "\"%");
        put_words(out, place->variable);
        put_words(out, is_powershell ? "}\\" : "%\\");
        put_words(out, place->below);
        put_words(out, "\\" BPK_AGENT_NAME "\"");
    } else if (name) {
        const uint8_t *after = name + strlen(GAME_JAR_NAME);
        put_words(out, OPTION);
        put_bytes(out, word.at, (size_t)(name - word.at));
        put_words(out, BPK_AGENT_NAME);
        put_bytes(out, after, after < word.at + word.left && *after != ')');
    } else {
        put_words(out, is_powershell ? "\"" OPTION BPK_AGENT_NAME "\"" : OPTION BPK_AGENT_NAME);
    }
}

static uint32_t line_of(byte_cursor text, const uint8_t *place) {
    uint32_t line = 1;
    for (const uint8_t *at = text.at; at < place; at++) {
        line += *at == '\n';
    }
    return line;
}

/* Appends what is left of the text before `end`. */
static void copy_up_to(byte_cursor *rest, const uint8_t *end, byte_buffer *out) {
    size_t size = (size_t)(end - rest->at);
    put_bytes(out, take_bytes(rest, size), size);
}

static bool seems_to_start_the_game(byte_cursor text) {
    return bpki_mentions(text, "java") && (bpki_mentions(text, "-jar") || bpki_mentions(text, "MainLoader"));
}

static bool names_agent(byte_cursor text) {
    return bpki_mentions(text, OPTION) && bpki_mentions(text, BPK_AGENT_NAME);
}

static bool has_agent_in_a_word(const script_reader *script) {
    for (size_t i = 0; i < script->word_count && !only_talks(script->words[0]); i++) {
        if (names_agent(script->words[i])) {
            return true;
        }
    }
    return false;
}

bool bpki_has_inner_agent_option(launcher_kind kind, byte_cursor text) {
    if (kind == OTHER_LAUNCHER) {
        return names_agent(text);
    }
    for (script_reader script = reader_of(kind, text); take_command(&script);) {
        if (has_agent_in_a_word(&script)) {
            return true;
        }
    }
    return false;
}

uint32_t bpki_add_agent_option(launcher_kind kind, byte_cursor text, const agent_place *place, byte_buffer *out) {
    script_reader script = reader_of(kind, text);
    byte_cursor rest = text;
    uint32_t unclear_line = kind == OTHER_LAUNCHER && seems_to_start_the_game(text) && !names_agent(text);
    uint32_t suspect_line = 0;
    if (kind == OPTIONS_FILE) {
        put_bytes(out, take_bytes(&rest, script.at), script.at);
        put_option(&script, place, out);
        put_words(out, "\r\n");
    }
    while (kind != OPTIONS_FILE && kind != OTHER_LAUNCHER && take_command(&script)) {
        if (has_agent_in_a_word(&script)) {
            continue;
        }
        bool is_unclear = false;
        size_t index = find_place(&script, &is_unclear);
        if (index < script.word_count) {
            copy_up_to(&rest, script.words[index].at, out);
            put_option(&script, place, out);
            put_u8(out, ' ');
        } else if (is_unclear && !unclear_line) {
            unclear_line = line_of(text, script.words[0].at);
        }
        for (size_t i = 0; i < script.word_count && !suspect_line && !only_talks(script.words[0]); i++) {
            suspect_line = bpki_mentions(script.words[i], "-jar") ? line_of(text, script.words[i].at) : 0;
        }
    }
    bool is_unchanged = rest.at == text.at;
    put_bytes(out, rest.at, rest.left);
    return unclear_line || !is_unchanged ? unclear_line : suspect_line;
}

void bpki_remove_agent_option(launcher_kind kind, byte_cursor text, byte_buffer *out) {
    script_reader script = reader_of(kind, text);
    byte_cursor rest = text;
    while (kind != OTHER_LAUNCHER && take_command(&script)) {
        for (size_t i = 0; i < script.word_count; i++) {
            byte_cursor word = script.words[i];
            byte_cursor option = bare(word);
            size_t length = strlen(BPK_AGENT_NAME);
            if (!starts_with(option, OPTION) || option.left < length ||
                !starts_with(cursor_over(option.at + option.left - length, length), BPK_AGENT_NAME)) {
                continue;
            }
            copy_up_to(&rest, word.at, out);
            (void)take_bytes(&rest, word.left);
            bool has_own_line = kind == OPTIONS_FILE && script.word_count == 1 && starts_with(rest, "\r\n");
            (void)take_bytes(&rest, has_own_line ? 2 : starts_with(rest, " "));
        }
    }
    put_bytes(out, rest.at, rest.left);
}
