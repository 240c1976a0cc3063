#include "packer/cli/json.h"

#include "packer/cli/console.h"

#include <inttypes.h>
#include <math.h>
#include <stdlib.h>

/* Down to here each item has a line of its own, so that a note or a chunk is one line. */
#define DEEPEST_ON_OWN_LINE 2u

static void print_string(const char *text) {
    putchar('"');
    while (*text) {
        int32_t character;
        size_t size = next_character(text, &character);
        if (character == '"' || character == '\\') {
            printf("\\%c", character);
        } else if (character < 0x20 || (character >= 0x7F && character <= 0x9F)) {
            printf("\\u%04x", character < 0 ? 0xFFFDu : (unsigned)character);
        } else {
            (void)fwrite(text, 1, size, stdout);
        }
        text += size;
    }
    putchar('"');
}

static void start_item(json_writer *json, const char *key) {
    if (json->depth > DEEPEST_ON_OWN_LINE) {
        printf("%s", json->has_items ? ", " : "");
    } else if (json->depth > 0) {
        printf("%s\n%*s", json->has_items ? "," : "", 2 * (int)json->depth, "");
    }
    json->has_items = true;
    if (key) {
        print_string(key);
        printf(": ");
    }
}

void json_open(json_writer *json, const char *key, char bracket) {
    start_item(json, key);
    putchar(bracket);
    json->depth++;
    json->has_items = false;
}

void json_close(json_writer *json, char bracket) {
    if (json->depth-- <= DEEPEST_ON_OWN_LINE && json->has_items) {
        printf("\n%*s", 2 * (int)json->depth, "");
    }
    printf("%c%s", bracket, json->depth ? "" : "\n");
    json->has_items = true;
}

void json_put_text(json_writer *json, const char *key, const char *text) {
    start_item(json, key);
    if (text) {
        print_string(text);
    } else {
        printf("null");
    }
}

void json_put_integer(json_writer *json, const char *key, int64_t value) {
    start_item(json, key);
    printf("%" PRId64, value);
}

void json_put_size(json_writer *json, const char *key, uint64_t value) {
    start_item(json, key);
    printf("%" PRIu64, value);
}

/* With as few digits as give back the same double. */
void json_put_number(json_writer *json, const char *key, double value) {
    char text[32] = "null";
    for (int digits = 15; digits <= 17 && isfinite(value) && (digits == 15 || strtod(text, NULL) != value); digits++) {
        (void)snprintf(text, sizeof text, "%.*g", digits, value);
    }
    start_item(json, key);
    printf("%s", text);
}

void json_put_bool(json_writer *json, const char *key, bool value) {
    start_item(json, key);
    printf("%s", value ? "true" : "false");
}

void json_put_hex(json_writer *json, const char *key, const uint8_t *bytes, size_t size) {
    start_item(json, key);
    putchar('"');
    for (size_t i = 0; i < size; i++) {
        printf("%02x", bytes[i]);
    }
    putchar('"');
}

void json_put_members(json_writer *json, const char *members) {
    if (!*members) {
        return;
    }
    start_item(json, NULL);
    /* JSON allows this one control character as it is, and only in a string. */
    for (; *members; members++) {
        if (*members == 0x7F) {
            printf("\\u007f");
        } else {
            putchar(*members);
        }
    }
}
