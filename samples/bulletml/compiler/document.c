#include "compiler/document.h"

#include "format/failure.h"
#include "format/grow.h"

#include <expat.h>
#include <string.h>

enum { MAX_XML_BYTES = 16 << 20, MAX_ELEMENTS = 1 << 18, MAX_LABEL_BYTES = 255, NAMESPACE_END = '|' };

#define TAG(name) (1u << BML_TAG_##name)
#define ANY_ACTION (TAG(ACTION) | TAG(ACTION_REF))
#define ANY_BULLET (TAG(BULLET) | TAG(BULLET_REF))
#define ANY_REFERENCE (TAG(ACTION_REF) | TAG(BULLET_REF) | TAG(FIRE_REF))
#define STATEMENTS                                                                                                     \
    (ANY_ACTION | TAG(FIRE) | TAG(FIRE_REF) | TAG(REPEAT) | TAG(CHANGE_DIRECTION) | TAG(CHANGE_SPEED) | TAG(ACCEL) |   \
     TAG(VANISH) | TAG(WAIT))

enum { SLOT_COUNT = 3 };

/* A slot is a set of tags that takes one child. Children may come in any order, as they do in published patterns. */
typedef struct content_rule {
    const char *name;
    uint32_t any_number;
    uint32_t slots[SLOT_COUNT];
    unsigned required_slots; /* the first so many */
} content_rule;

static const content_rule RULES[BML_TAG_COUNT] = {
    [BML_TAG_BULLETML] = {.name = "bulletml", .any_number = TAG(ACTION) | TAG(BULLET) | TAG(FIRE)},
    [BML_TAG_ACTION] = {.name = "action", .any_number = STATEMENTS},
    [BML_TAG_BULLET] = {.name = "bullet", .any_number = ANY_ACTION, .slots = {TAG(DIRECTION), TAG(SPEED)}},
    [BML_TAG_FIRE] = {.name = "fire", .slots = {ANY_BULLET, TAG(DIRECTION), TAG(SPEED)}, .required_slots = 1},
    [BML_TAG_ACTION_REF] = {.name = "actionRef", .any_number = TAG(PARAM)},
    [BML_TAG_BULLET_REF] = {.name = "bulletRef", .any_number = TAG(PARAM)},
    [BML_TAG_FIRE_REF] = {.name = "fireRef", .any_number = TAG(PARAM)},
    [BML_TAG_REPEAT] = {.name = "repeat", .slots = {TAG(TIMES), ANY_ACTION}, .required_slots = 2},
    [BML_TAG_CHANGE_DIRECTION] = {.name = "changeDirection", .slots = {TAG(DIRECTION), TAG(TERM)}, .required_slots = 2},
    [BML_TAG_CHANGE_SPEED] = {.name = "changeSpeed", .slots = {TAG(SPEED), TAG(TERM)}, .required_slots = 2},
    [BML_TAG_ACCEL] = {.name = "accel", .slots = {TAG(TERM), TAG(HORIZONTAL), TAG(VERTICAL)}, .required_slots = 1},
    [BML_TAG_VANISH] = {.name = "vanish"},
    [BML_TAG_WAIT] = {.name = "wait"},
    [BML_TAG_DIRECTION] = {.name = "direction"},
    [BML_TAG_SPEED] = {.name = "speed"},
    [BML_TAG_HORIZONTAL] = {.name = "horizontal"},
    [BML_TAG_VERTICAL] = {.name = "vertical"},
    [BML_TAG_TERM] = {.name = "term"},
    [BML_TAG_TIMES] = {.name = "times"},
    [BML_TAG_PARAM] = {.name = "param"},
};

static const char *const MODE_NAMES[] = {
    [BML_ABSOLUTE] = "absolute", [BML_RELATIVE] = "relative", [BML_SEQUENCE] = "sequence", [BML_AIM] = "aim"};

typedef struct parse {
    XML_Parser parser;
    bml_document *document;
    bml_element *open;
    bml_element *newest;
    const char *file;
    bpk_error *error;
    bpk_result result;
} parse;

static uint32_t current_line(const parse *state) {
    return (uint32_t)XML_GetCurrentLineNumber(state->parser);
}

#define FAIL_HERE(state, result, ...)                                                                                  \
    BML_FAIL((state)->error, (result), (state)->file, current_line(state), __VA_ARGS__)

static bool has_room_for(const bml_element *parent, bml_tag tag) {
    const content_rule *rule = &RULES[parent->tag];
    for (size_t i = 0; i < SLOT_COUNT; i++) {
        if (rule->slots[i] & (1u << tag)) {
            return !(rule->slots[i] & parent->child_tags);
        }
    }
    return rule->any_number & (1u << tag);
}

static bpk_result append_element(parse *state, bml_tag tag) {
    if (state->document->element_count++ == MAX_ELEMENTS) {
        return FAIL_HERE(state, BPK_ERROR_LIMIT, "more than %d elements", MAX_ELEMENTS);
    }
    bml_element *element = malloc(sizeof *element);
    if (!element) {
        return BML_OUT_OF_MEMORY(state->error, state->file);
    }
    bml_element *parent = state->open;
    *element = (bml_element){.tag = tag,
                             .mode = tag == BML_TAG_DIRECTION ? BML_AIM : BML_ABSOLUTE,
                             .line = current_line(state),
                             .parent = parent};
    if (parent) {
        *(parent->last_child ? &parent->last_child->next_sibling : &parent->first_child) = element;
        parent->last_child = element;
        parent->child_tags |= 1u << tag;
        state->newest->next_in_file = element;
    } else {
        state->document->root = element;
    }
    state->open = state->newest = element;
    return BPK_OK;
}

static bpk_result read_type(parse *state, const char *type) {
    bml_element *element = state->open;
    if (element->tag == BML_TAG_BULLETML) {
        state->document->is_horizontal = strcmp(type, "horizontal") == 0;
        if (state->document->is_horizontal || strcmp(type, "vertical") == 0 || strcmp(type, "none") == 0) {
            return BPK_OK;
        }
    } else if ((1u << element->tag) & (TAG(DIRECTION) | TAG(SPEED) | TAG(HORIZONTAL) | TAG(VERTICAL))) {
        unsigned highest = element->tag == BML_TAG_DIRECTION ? BML_AIM : BML_SEQUENCE;
        for (unsigned mode = 0; mode <= highest; mode++) {
            if (strcmp(type, MODE_NAMES[mode]) == 0) {
                element->mode = (bml_mode)mode;
                return BPK_OK;
            }
        }
    }
    return FAIL_HERE(state, BPK_ERROR_SOURCE, "<%s> cannot have the type \"%s\"", RULES[element->tag].name, type);
}

static bpk_result read_label(parse *state, const char *label) {
    size_t length = strlen(label);
    if (length > MAX_LABEL_BYTES) {
        return FAIL_HERE(state, BPK_ERROR_LIMIT, "the label is longer than %d bytes", MAX_LABEL_BYTES);
    }
    state->open->label = malloc(length + 1);
    if (!state->open->label) {
        return BML_OUT_OF_MEMORY(state->error, state->file);
    }
    memcpy(state->open->label, label, length + 1);
    return BPK_OK;
}

static bpk_result open_element(parse *state, const char *name, const char **attributes) {
    const char *namespace_end = strrchr(name, NAMESPACE_END);
    name = namespace_end ? namespace_end + 1 : name;
    bml_tag tag = BML_TAG_BULLETML;
    while (tag < BML_TAG_COUNT && strcmp(name, RULES[tag].name) != 0) {
        tag++;
    }
    if (tag == BML_TAG_COUNT) {
        return FAIL_HERE(state, BPK_ERROR_SOURCE, "unknown element <%s>", name);
    }
    if (!state->open && tag != BML_TAG_BULLETML) {
        return FAIL_HERE(state, BPK_ERROR_SOURCE, "the outermost element must be <bulletml>");
    }
    if (state->open && !has_room_for(state->open, tag)) {
        return FAIL_HERE(state, BPK_ERROR_SOURCE, "unexpected <%s> in <%s>", name, RULES[state->open->tag].name);
    }
    bpk_result result = append_element(state, tag);
    for (; result == BPK_OK && attributes[0]; attributes += 2) {
        if (strcmp(attributes[0], "type") == 0) {
            result = read_type(state, attributes[1]);
        } else if (strcmp(attributes[0], "label") == 0) {
            result = read_label(state, attributes[1]);
        }
    }
    if (result == BPK_OK && ((1u << tag) & ANY_REFERENCE) && !state->open->label) {
        return FAIL_HERE(state, BPK_ERROR_SOURCE, "<%s> needs a label", name);
    }
    return result;
}

static bpk_result close_element(parse *state) {
    const bml_element *element = state->open;
    const content_rule *rule = &RULES[element->tag];
    for (unsigned i = 0; i < rule->required_slots; i++) {
        if (!(rule->slots[i] & element->child_tags)) {
            bml_tag missing = BML_TAG_BULLETML;
            while (!(rule->slots[i] & (1u << missing))) {
                missing++;
            }
            return BML_FAIL(state->error, BPK_ERROR_SOURCE, state->file, element->line, "<%s> needs <%s>", rule->name,
                            RULES[missing].name);
        }
    }
    state->open = element->parent;
    return BPK_OK;
}

static bpk_result append_text(parse *state, const char *text, size_t length) {
    bml_element *element = state->open;
    if (element->tag < BML_TAG_WAIT) {
        for (size_t i = 0; element->tag != BML_TAG_VANISH && i < length; i++) {
            if (!strchr(" \t\r\n", text[i])) {
                return FAIL_HERE(state, BPK_ERROR_SOURCE, "unexpected text in <%s>", RULES[element->tag].name);
            }
        }
        return BPK_OK;
    }
    char *grown = bml_grow(element->text, &element->text_capacity, element->text_length + length + 1, 1);
    if (!grown) {
        return BML_OUT_OF_MEMORY(state->error, state->file);
    }
    memcpy(grown + element->text_length, text, length);
    element->text = grown;
    element->text_length += length;
    grown[element->text_length] = '\0';
    return BPK_OK;
}

static void stop_on_failure(parse *state, bpk_result result) {
    state->result = result;
    if (result != BPK_OK) {
        XML_StopParser(state->parser, XML_FALSE);
    }
}

/* Expat may call a handler again after it was told to stop, hence the tests of `result`. */
static void XMLCALL on_start(void *user, const char *name, const char **attributes) {
    parse *state = user;
    if (state->result == BPK_OK) {
        stop_on_failure(state, open_element(state, name, attributes));
    }
}

static void XMLCALL on_end(void *user, const char *name) {
    (void)name;
    parse *state = user;
    if (state->result == BPK_OK) {
        stop_on_failure(state, close_element(state));
    }
}

static void XMLCALL on_text(void *user, const char *text, int length) {
    parse *state = user;
    if (state->result == BPK_OK) {
        stop_on_failure(state, append_text(state, text, (size_t)length));
    }
}

bpk_result bml_document_parse(bml_document *document, const char *file, const void *xml, size_t size,
                              bpk_error *error) {
    *document = (bml_document){0};
    if (size > MAX_XML_BYTES) {
        return BML_FAIL(error, BPK_ERROR_LIMIT, file, 0, "the file is larger than %d MiB", MAX_XML_BYTES >> 20);
    }
    /* With no handler for external entities, the DTD that most patterns name is never fetched. */
    parse state = {
        .parser = XML_ParserCreateNS(NULL, NAMESPACE_END), .document = document, .file = file, .error = error};
    if (!state.parser) {
        return BML_OUT_OF_MEMORY(error, file);
    }
    XML_SetUserData(state.parser, &state);
    XML_SetElementHandler(state.parser, on_start, on_end);
    XML_SetCharacterDataHandler(state.parser, on_text);
    if (XML_Parse(state.parser, xml, (int)size, XML_TRUE) != XML_STATUS_OK && state.result == BPK_OK) {
        enum XML_Error cause = XML_GetErrorCode(state.parser);
        state.result = cause == XML_ERROR_NO_MEMORY
                           ? BML_OUT_OF_MEMORY(error, file)
                           : FAIL_HERE(&state, BPK_ERROR_SOURCE, "bad XML: %s", XML_ErrorString(cause));
    }
    XML_ParserFree(state.parser);
    return state.result;
}

void bml_document_release(bml_document *document) {
    while (document->root) {
        bml_element *element = document->root;
        document->root = element->next_in_file;
        free(element->label);
        free(element->text);
        free(element);
    }
}

const bml_element *bml_child(const bml_element *parent, bml_tag tag) {
    const bml_element *child = parent->first_child;
    while (child && child->tag != tag) {
        child = child->next_sibling;
    }
    return child;
}

const char *bml_tag_name(bml_tag tag) {
    return RULES[tag].name;
}
