/* Writes JSON to standard output as it goes, since a chart may have millions of notes. It is valid UTF-8 whatever the
 * text that it is given. `key` is NULL inside an array and at the top. */
#ifndef BPKI_JSON_H
#define BPKI_JSON_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

typedef struct json_writer {
    unsigned depth;
    bool has_items;
} json_writer;

/* `bracket` is '{' or '[', and then '}' or ']'. */
void json_open(json_writer *json, const char *key, char bracket);
void json_close(json_writer *json, char bracket);

/* NULL gives null. */
void json_put_text(json_writer *json, const char *key, const char *text);
void json_put_integer(json_writer *json, const char *key, int64_t value);
void json_put_size(json_writer *json, const char *key, uint64_t value);
void json_put_number(json_writer *json, const char *key, double value);
void json_put_bool(json_writer *json, const char *key, bool value);
void json_put_hex(json_writer *json, const char *key, const uint8_t *bytes, size_t size);

/* Takes members of an object that are JSON already, or "". */
void json_put_members(json_writer *json, const char *members);

#endif
