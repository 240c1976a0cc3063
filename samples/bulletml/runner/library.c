#include "runner/library.h"

#include "format/failure.h"

#include <stdlib.h>

enum { BUCKET_COUNT = 251 };

typedef struct loaded_pattern {
    const bpk_chunk *container;
    struct loaded_pattern *next;
    bml_pattern pattern;
} loaded_pattern;

struct bml_library {
    const bpk_reader *reader;
    loaded_pattern *buckets[BUCKET_COUNT]; /* by the container's offset */
};

bpk_result bml_library_open(const bpk_reader *reader, bml_library **library, bpk_error *error) {
    *library = calloc(1, sizeof **library);
    if (!*library) {
        return BML_OUT_OF_MEMORY(error, "patterns");
    }
    (*library)->reader = reader;
    return BPK_OK;
}

static void discard(loaded_pattern *loaded) {
    bml_pattern_release(&loaded->pattern);
    free(loaded);
}

void bml_library_close(bml_library *library) {
    for (size_t i = 0; library && i < BUCKET_COUNT; i++) {
        while (library->buckets[i]) {
            loaded_pattern *loaded = library->buckets[i];
            library->buckets[i] = loaded->next;
            discard(loaded);
        }
    }
    free(library);
}

bpk_result bml_library_pattern(bml_library *library, const char *name, const bml_pattern **pattern, bpk_error *error) {
    const bpk_chunk *container = bpk_reader_find(library->reader, NULL, BML_CHUNK_PATTERN, name);
    if (!container) {
        return BML_FAIL(error, BPK_ERROR_NOT_FOUND, name, 0, "the pack has no such pattern");
    }
    loaded_pattern **link = &library->buckets[container->offset % BUCKET_COUNT];
    while (*link && (*link)->container != container) {
        link = &(*link)->next;
    }
    if (!*link) {
        loaded_pattern *loaded = malloc(sizeof *loaded);
        if (!loaded) {
            return BML_OUT_OF_MEMORY(error, name);
        }
        bpk_result result = bml_pattern_load(&loaded->pattern, library->reader, container, error);
        if (result != BPK_OK) {
            discard(loaded);
            return result;
        }
        loaded->container = container;
        loaded->next = NULL;
        *link = loaded;
    }
    *pattern = &(*link)->pattern;
    return BPK_OK;
}
