/* The rules about the song's files, which go by their names. */
#include "packer/review/checklist/rules.h"

#include "packer/os/valid_names.h"
#include "packer/song/base/path.h"
#include "packer/song/base/text.h"
#include "packer/song/os/charset.h"
#include "packer/song/os/files.h"
#include "packer/song/text/encoding.h"
#include "packer/song/text/name_key.h"

#include <stdlib.h>
#include <utf8proc.h>

typedef struct stray_kind {
    const char *what;
    bool is_work;          /* it was made on purpose, though hardly for the release */
    const char *globs[24]; /* for one component of a name, in the form of bpki_name_key() */
} stray_kind;

static const stray_kind stray_kinds[] = {
    {"a backup", false, {"*.bak", "*.bak[0-9]", "*.bak.*", "*.backup", "*.old", "*.old[0-9]", "*.orig", "*~"}},
    {"a copy that a file manager has made",
     false,
     {"* - copy.*", "* - copy (*).*", "copy of *", "* copy.bm*", "* - \u30B3\u30D4\u30FC*",
      "\u30B3\u30D4\u30FC \uFF5E *", "*\u306E\u30B3\u30D4\u30FC.*", "* - \uBCF5\uC0AC\uBCF8*", "*conflicted copy*"}},
    {"left by Windows",
     false,
     {"thumbs.db", "ehthumbs.db", "desktop.ini", "*.lnk", "$recycle.bin", "*:zone.identifier"}},
    {"left by macOS", false, {".ds_store", "._*", "__macosx", ".spotlight-v100", ".trashes", ".fseventsd", "icon\r"}},
    {"left by an editor or another tool",
     false,
     {"*.tmp", ".*.sw[op]", "#*#", "~$*", "*.sfk", "*.asd", "*.reapeaks", "*.pkf", "___tempbms.*", ".git", ".svn",
      ".directory"}},
    {"a project of a music program", true, {"*.flp",    "*.als",  "*.cpr",  "*.npr",  "*.rpp",       "*.rpp-bak",
                                            "*.logicx", "*.band", "*.ptx",  "*.song", "*.bwproject", "*.cwp",
                                            "*.reason", "*.xrns", "*.mmp",  "*.mmpz", "*.aup",       "*.aup3",
                                            "*.sesx",   "*.ust",  "*.vsqx", "*.vpr",  "*.svp"}},
    {"a project of a drawing program",
     true,
     {"*.psd", "*.psb", "*.ai", "*.xcf", "*.kra", "*.clip", "*.sai", "*.sai2", "*.mdp", "*.pdn", "*.afphoto",
      "*.afdesign", "*.aseprite", "*.procreate"}},
    {"a project of a video program",
     true,
     {"*.aep", "*.aepx", "*.prproj", "*.aup2", "*.exo", "*.veg", "*.drp", "*.kdenlive", "*.ymmp", "*.blend", "*.blend1",
      "*.c4d", "*.pmm", "*.fla"}},
    {"a project of a chart editor", true, {"*.ibmsc", "*.wos"}},
    {"a document",
     true,
     {"*.doc", "*.docx", "*.xls", "*.xlsx", "*.xlsm", "*.ppt", "*.pptx", "*.odt", "*.ods", "*.odp", "*.pdf", "*.rtf",
      "*.pages", "*.numbers", "*.hwp", "*.eml"}},
};

static bool is_for_readers(const char *key) {
    return after_word(key, "readme") || after_word(key, "license") || after_word(key, "licence");
}

/* Returns NULL if it is no stray. */
static const stray_kind *kind_of_component(const char *key) {
    for (size_t kind = 0; kind < COUNT_OF(stray_kinds); kind++) {
        for (const char *const *glob = stray_kinds[kind].globs; *glob; glob++) {
            if (bpki_os_glob_matches(*glob, key)) {
                return stray_kinds[kind].is_work && is_for_readers(key) ? NULL : &stray_kinds[kind];
            }
        }
    }
    return NULL;
}

/* Gives in `length` how much of the name is the stray: all of it, or a folder. */
static const stray_kind *kind_of_stray(const char *name, size_t *length, advice_list *list) {
    const stray_kind *kind = NULL;
    for (size_t start = 0; !kind && name[start]; start = *length + (name[*length] == '/')) {
        *length = start + strcspn(name + start, "/");
        char *component = bpki_copy_start(name + start, *length - start);
        char *key = component ? bpki_name_key(component) : NULL;
        list->failed |= !key;
        kind = key ? kind_of_component(key) : NULL;
        free(key);
        free(component);
    }
    return kind;
}

/* The plan has the files in another order. Returns malloc's memory, or NULL. */
static bool *find_named_files(const song_plan *plan) {
    bool *is_named = calloc((size_t)plan->file_count + 1, sizeof *is_named);
    for (uint32_t i = 0; is_named && i < plan->file_count; i++) {
        is_named[plan->files[i].number] = plan->files[i].is_used && !plan->files[i].chart;
    }
    return is_named;
}

static void advise_of_strays(const song_plan *plan, bool is_work, advice_list *list) {
    bool *is_named = find_named_files(plan);
    list->failed |= !is_named;
    const char *latest = "";
    for (uint32_t i = 0; is_named && i < plan->file_count; i++) {
        const char *name = source_at(plan->source, i)->name;
        size_t length = 0;
        /* What a chart plays belongs to the song, whatever it is called. */
        const stray_kind *kind = is_named[i] ? NULL : kind_of_stray(name, &length, list);
        if (!kind || kind->is_work != is_work || strncmp(name, latest, length + 1) == 0) {
            continue;
        }
        if (name[length]) {
            bpki_advise(list, name, 0, 1, "the whole folder %.*s is %s", (int)length, name, kind->what);
        } else {
            bpki_advise(list, name, 0, 1, "it is %s", kind->what);
        }
        latest = name;
    }
    free(is_named);
}

void bpki_check_strays(const song_plan *plan, advice_list *list) {
    if (plan->source->has_macos_folder) {
        bpki_advise(list, MACOS_FOLDER, 0, 1, "macOS has put this folder into the archive, beside the song");
    }
    advise_of_strays(plan, false, list);
}

void bpki_check_project_files(const song_plan *plan, advice_list *list) {
    advise_of_strays(plan, true, list);
}

/* ---- Names that other systems cannot hold. */

#define CHARACTER_COUNT 0x10000

/* The characters that Shift-JIS has, as Windows extends it. Zeroed at first, and filled from the system's converter
 * once a text needs it. */
typedef struct shift_jis_repertoire {
    uint8_t has[CHARACTER_COUNT / 8]; /* a bit for each character; it has none past these */
    bool is_filled;
} shift_jis_repertoire;

static bool is_private(utf8proc_int32_t character) {
    return utf8proc_category(character) == UTF8PROC_CATEGORY_CO;
}

static void add_decoded(shift_jis_repertoire *repertoire, os_decoder *decoder, byte_cursor bytes, byte_buffer *text) {
    text->size = 0;
    bpki_os_decode(decoder, &bytes, text);
    utf8proc_int32_t character;
    bool is_character = text->size > 0 && utf8proc_iterate(text->data, (utf8proc_ssize_t)text->size, &character) > 0;
    if (is_character && character < CHARACTER_COUNT && !is_private(character)) {
        repertoire->has[character / 8] |= (uint8_t)(1u << character % 8);
    }
}

/* Without a converter there is no telling, and nothing is held against a name. */
static void fill(shift_jis_repertoire *repertoire) {
    repertoire->is_filled = true;
    os_decoder decoder;
    if (bpki_os_decoder_open(&decoder, "CP932") != 0) {
        memset(repertoire->has, 0xFF, sizeof repertoire->has);
        return;
    }
    byte_buffer text = {0};
    for (unsigned lead = 0x81; lead <= 0xFC; lead++) {
        for (unsigned trail = 0x40; trail <= 0xFC; trail++) {
            /* Where the first byte is a whole character, as half-width kana are, that is the one that is added. */
            add_decoded(repertoire, &decoder, cursor_over((uint8_t[]){(uint8_t)lead, (uint8_t)trail}, 2), &text);
        }
    }
    bpki_buffer_free(&text);
    bpki_os_decoder_close(&decoder);
}

/* The bytes of the first character of a UTF-8 text that Shift-JIS lacks; or none. */
static byte_cursor first_outside_shift_jis(shift_jis_repertoire *repertoire, const char *text) {
    for (byte_cursor rest = text_cursor(text); rest.left > 0;) {
        utf8proc_int32_t character;
        utf8proc_ssize_t size = utf8proc_iterate(rest.at, (utf8proc_ssize_t)rest.left, &character);
        if (size <= 0) {
            return cursor_over(rest.at, 1);
        }
        if (character >= 0x80 && !repertoire->is_filled) {
            fill(repertoire);
        }
        bool is_known =
            character < 0x80 || (character < CHARACTER_COUNT && repertoire->has[character / 8] >> character % 8 & 1);
        if (!is_known) {
            return cursor_over(rest.at, (size_t)size);
        }
        take_bytes(&rest, (uint64_t)size);
    }
    return (byte_cursor){0};
}

static bool is_refused_by_windows(const char *name, advice_list *list) {
    char *valid = bpki_valid_path(name, (name_rules){.is_like_windows = true});
    list->failed |= !valid;
    bool is_refused = valid && strcmp(valid, name) != 0;
    free(valid);
    return is_refused;
}

/* macOS stores a voiced kana as two characters, and other systems do not take them for the one that a chart has. */
static bool is_decomposed(const source_file *file, advice_list *list) {
    if (is_ascii(file->disk_name) || !bpki_is_utf8(text_cursor(file->disk_name))) {
        return false;
    }
    char *composed = bpki_name_nfc(file->disk_name);
    list->failed |= !composed;
    bool differs = composed && strcmp(composed, file->disk_name) != 0;
    free(composed);
    return differs;
}

static bool has_twin_in_case(const char *name, lookup_table *upper_names, advice_list *list) {
    char *upper = bpki_name_upper(name);
    bool has_twin = upper && !table_add_is_new(upper_names, upper);
    list->failed |= !upper || upper_names->failed;
    free(upper);
    return has_twin;
}

void bpki_check_file_names(const song_plan *plan, advice_list *list) {
    shift_jis_repertoire repertoire = {0};
    lookup_table upper_names = {0};
    for (uint32_t i = 0; i < plan->file_count; i++) {
        const source_file *file = source_at(plan->source, i);
        byte_cursor foreign = first_outside_shift_jis(&repertoire, file->name);
        if (has_twin_in_case(file->name, &upper_names, list)) {
            bpki_advise(list, file->name, 0, 1, "Windows takes it for another file, whose name differs only in case");
        } else if (is_refused_by_windows(file->name, list)) {
            bpki_advise(list, file->name, 0, 1, "Windows refuses the name");
        } else if (foreign.left > 0) {
            bpki_advise(list, file->name, 0, 1, "Shift-JIS has no \"%.*s\", so older players cannot open it",
                        (int)foreign.left, (const char *)foreign.at);
        } else if (is_decomposed(file, list)) {
            bpki_advise(list, file->name, 0, 1, "its name has a letter and its mark apart, as only macOS expects");
        }
    }
    bpki_table_free(&upper_names);
}
