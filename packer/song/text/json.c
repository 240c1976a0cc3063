#include "packer/song/text/json.h"

#include "packer/song/os/files.h"

#include <assert.h>
#include <setjmp.h>
#include <stdlib.h>

#define BLOCK_WORDS (1u << 13)

typedef struct json_block {
    struct json_block *next;
    uint64_t words[]; /* as aligned as anything of jansson's */
} json_block;

typedef struct json_reading {
    json_document *document;
    uint64_t *room;
    size_t words_left;
    jmp_buf out_of_memory;
} json_reading;

/* jansson has one allocator for the whole process. Ours stands in only while some thread is reading, and passes on the
 * calls of any other, which may be the program's own. */
static _Thread_local json_reading *reading;
static unsigned reader_count;
static _Atomic json_malloc_t former_allocate;
static _Atomic json_free_t former_release;

static uint64_t *add_block(size_t word_count) {
    json_block *block = malloc(sizeof *block + word_count * sizeof *block->words);
    if (!block) {
        longjmp(reading->out_of_memory, 1);
    }
    block->next = reading->document->blocks;
    reading->document->blocks = block;
    return block->words;
}

static void *allocate(size_t size) {
    if (!reading) {
        return former_allocate(size);
    }
    size_t word_count = (size + sizeof *reading->room - 1) / sizeof *reading->room;
    if (word_count > BLOCK_WORDS / 8) {
        return add_block(word_count);
    }
    if (word_count > reading->words_left) {
        reading->room = add_block(BLOCK_WORDS);
        reading->words_left = BLOCK_WORDS;
    }
    reading->words_left -= word_count;
    return reading->room + reading->words_left;
}

static void release(void *memory) {
    if (!reading) {
        former_release(memory);
    }
}

static void start_reading(json_reading *own) {
    assert(!reading);
    reading = own;
    bpki_os_lock_globals();
    if (reader_count++ == 0) {
        json_malloc_t their_allocate;
        json_free_t their_release;
        json_get_alloc_funcs(&their_allocate, &their_release);
        former_allocate = their_allocate;
        former_release = their_release;
        json_set_alloc_funcs(allocate, release);
    }
    bpki_os_unlock_globals();
}

static void finish_reading(void) {
    bpki_os_lock_globals();
    if (--reader_count == 0) {
        json_set_alloc_funcs(former_allocate, former_release);
    }
    bpki_os_unlock_globals();
    reading = NULL;
}

static bpk_result check_limits(const char *text, json_limits limits, bpk_error *error) {
    size_t containers = 0, commas = 0;
    for (bool is_in_string = false; *text && containers <= limits.containers; text++) {
        if (*text == '"') {
            is_in_string = !is_in_string;
        } else if (is_in_string) {
            text += *text == '\\' && text[1];
        } else {
            containers += *text == '{' || *text == '[';
            commas += *text == ',';
        }
    }
    if (containers > limits.containers) {
        return FAIL(error, BPK_ERROR_LIMIT, "it passes the limit of %u JSON objects and arrays", limits.containers);
    }
    return containers + commas > limits.values
               ? FAIL(error, BPK_ERROR_LIMIT, "it passes the limit of %u JSON values", limits.values)
               : BPK_OK;
}

static bpk_result load(json_document *document, const char *text, size_t flags, bpk_error *error) {
    json_reading own = {.document = document};
    start_reading(&own);
    if (setjmp(own.out_of_memory)) {
        finish_reading();
        return FAIL_MEMORY(error);
    }
    document->root = json_loads(text, flags, &document->status);
    finish_reading();
    return BPK_OK;
}

bpk_result bpki_json_open(json_document *document, const char *text, size_t flags, json_limits limits,
                          bpk_error *error) {
    *document = (json_document){0};
    bpk_result result = check_limits(text, limits, error);
    return result == BPK_OK ? load(document, text, flags, error) : result;
}

void bpki_json_close(json_document *document) {
    for (json_block *block = document->blocks, *next; block; block = next) {
        next = block->next;
        free(block);
    }
    *document = (json_document){0};
}
