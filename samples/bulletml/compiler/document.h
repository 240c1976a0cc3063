/* A BulletML file as a tree whose elements and attributes are known to be in their right places. */
#ifndef BML_DOCUMENT_H
#define BML_DOCUMENT_H

#include "format/code.h"

typedef enum bml_tag {
    BML_TAG_BULLETML,
    BML_TAG_ACTION,
    BML_TAG_BULLET,
    BML_TAG_FIRE,
    BML_TAG_ACTION_REF,
    BML_TAG_BULLET_REF,
    BML_TAG_FIRE_REF,
    BML_TAG_REPEAT,
    BML_TAG_CHANGE_DIRECTION,
    BML_TAG_CHANGE_SPEED,
    BML_TAG_ACCEL,
    BML_TAG_VANISH,
    BML_TAG_WAIT, /* from here on, an element holds an expression */
    BML_TAG_DIRECTION,
    BML_TAG_SPEED,
    BML_TAG_HORIZONTAL,
    BML_TAG_VERTICAL,
    BML_TAG_TERM,
    BML_TAG_TIMES,
    BML_TAG_PARAM,
    BML_TAG_COUNT
} bml_tag;

typedef struct bml_element {
    bml_tag tag;
    bml_mode mode;
    uint32_t line;
    uint32_t child_tags; /* bit 1 << tag for each child */
    uint32_t definition; /* for the translator: the number of the chunk that this becomes */
    char *label;         /* or NULL */
    char *text;          /* or NULL */
    size_t text_length;
    size_t text_capacity;
    struct bml_element *parent;
    struct bml_element *first_child;
    struct bml_element *last_child;
    struct bml_element *next_sibling;
    struct bml_element *next_in_file;
} bml_element;

typedef struct bml_document {
    bml_element *root;
    size_t element_count;
    bool is_horizontal;
} bml_document;

/* Release `document` whether or not this succeeds. */
bpk_result bml_document_parse(bml_document *document, const char *file, const void *xml, size_t size, bpk_error *error);
void bml_document_release(bml_document *document);

/* The first child with this tag, or NULL. */
const bml_element *bml_child(const bml_element *parent, bml_tag tag);
const char *bml_tag_name(bml_tag tag);

#endif
