#include "format/code.h"
#include "tests/support.h"

#include <stdio.h>

static void assert_refused(const char *xml, bpk_result result, const char *message) {
    test_pack pack;
    begin_pack(&pack);
    bpk_error error;
    assert_int_equal(bml_compile(pack.writer, PATTERN_NAME, "boss/a.xml", xml, strlen(xml), &error), result);
    assert_string_equal(error.message, message);
    assert_int_equal(error.result, result);
    finish_pack(&pack);
    assert_null(bpk_reader_first(pack.reader));
    close_pack(&pack);
}

static void assert_faulty(const char *xml, const char *message) {
    assert_refused(xml, BPK_ERROR_SOURCE, message);
}

static void assert_too_many(const char *head, const char *item, size_t count, const char *tail, const char *message) {
    bml_bytes xml = {0};
    assert_true(bml_bytes_write(&xml, 0, head, strlen(head)));
    for (size_t i = 0; i < count; i++) {
        assert_true(bml_bytes_write(&xml, xml.size, item, strlen(item)));
    }
    assert_true(bml_bytes_write(&xml, xml.size, tail, strlen(tail) + 1));
    assert_refused((const char *)xml.data, BPK_ERROR_LIMIT, message);
    free(xml.data);
}

static void actions_bullets_and_fires_become_chunks_of_the_pattern(void **state) {
    (void)state;
    static const char XML[] = DOCUMENT(TOP("<fireRef label='f'/>") "<fire label='f'><bullet/></fire>");
    static const bpk_chunk EXPECTED[] = {{.type = BML_CHUNK_HEADER, .name = "header"},
                                         {.type = BML_CHUNK_ACTION, .name = "top"},
                                         {.type = BML_CHUNK_FIRE, .name = "f"},
                                         {.type = BML_CHUNK_BULLET, .name = ""}};
    test_pack pack;
    open_compiled(&pack, "a.xml", XML, strlen(XML));
    assert_int_equal(bpk_reader_verify(pack.reader, NULL), BPK_OK);
    const bpk_chunk *child = bpk_reader_find(pack.reader, NULL, BML_CHUNK_PATTERN, PATTERN_NAME)->first_child;
    for (size_t i = 0; i < sizeof EXPECTED / sizeof *EXPECTED; i++, child = child->next_sibling) {
        assert_int_equal(child->type, EXPECTED[i].type);
        assert_string_equal(child->name, EXPECTED[i].name);
    }
    assert_null(child);
    close_pack(&pack);
}

static void a_constant_expression_is_stored_as_one_number(void **state) {
    (void)state;
    static const char XML[] = DOCUMENT(TOP("\n<wait>-(1 - 5) / 2</wait>"));
    static const uint8_t EXPECTED[] = {0,  0, 2, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0x40,
                                       13, 0, 2, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0};
    test_pack pack;
    open_compiled(&pack, "a.xml", XML, strlen(XML));
    const bpk_chunk *top = bpk_reader_find(pack.reader, NULL, BML_CHUNK_ACTION, "top");
    uint8_t stored[sizeof EXPECTED];
    assert_int_equal(top->size, sizeof stored);
    assert_int_equal(bpk_reader_read(pack.reader, top, stored, sizeof stored, NULL), BPK_OK);
    assert_memory_equal(stored, EXPECTED, sizeof stored);
    close_pack(&pack);
}

static void bad_xml_is_refused_with_file_and_line(void **state) {
    (void)state;
    assert_faulty("<bulletml>\n<action>\n</bulletml>", "boss/a.xml:3: bad XML: mismatched tag");
    assert_faulty("", "boss/a.xml:1: bad XML: no element found");
}

static void a_misplaced_or_missing_element_is_refused(void **state) {
    (void)state;
    assert_faulty("<action/>", "boss/a.xml:1: the outermost element must be <bulletml>");
    assert_faulty(DOCUMENT(TOP("\n<sleep/>")), "boss/a.xml:2: unknown element <sleep>");
    assert_faulty(DOCUMENT(TOP("\n<bullet/>")), "boss/a.xml:2: unexpected <bullet> in <action>");
    assert_faulty(DOCUMENT(TOP("<fire><bullet/>\n<bulletRef label='b'/></fire>")),
                  "boss/a.xml:2: unexpected <bulletRef> in <fire>");
    assert_faulty(DOCUMENT(TOP("\n<repeat>\n<action/>\n</repeat>")), "boss/a.xml:2: <repeat> needs <times>");
    assert_faulty(DOCUMENT(TOP("\n30")), "boss/a.xml:2: unexpected text in <action>");
    assert_faulty(DOCUMENT("<action label='main'/>"), "boss/a.xml:1: no action has a label that starts with \"top\"");
}

static void a_wrong_attribute_is_refused(void **state) {
    (void)state;
    assert_faulty("<bulletml type='up'/>", "boss/a.xml:1: <bulletml> cannot have the type \"up\"");
    assert_faulty(DOCUMENT("<bullet><speed type='aim'/></bullet>"),
                  "boss/a.xml:1: <speed> cannot have the type \"aim\"");
    assert_faulty(DOCUMENT(TOP("<actionRef/>")), "boss/a.xml:1: <actionRef> needs a label");
}

static void an_unknown_label_is_refused_with_file_and_line(void **state) {
    (void)state;
    assert_faulty(DOCUMENT(TOP("\n\n<actionRef label='spin'/>")),
                  "boss/a.xml:3: <actionRef> names the unknown label \"spin\"");
    assert_faulty(DOCUMENT(TOP("<fireRef label='top'/>")), "boss/a.xml:1: <fireRef> names the unknown label \"top\"");
    assert_faulty(DOCUMENT(TOP("<action/><actionRef label=''/>")),
                  "boss/a.xml:1: <actionRef> names the unknown label \"\"");
}

static void a_bad_expression_is_refused_with_file_and_line(void **state) {
    (void)state;
    assert_faulty(DOCUMENT(TOP("\n<wait/>")), "boss/a.xml:2: expected a value at the end of <wait>");
    assert_faulty(DOCUMENT(TOP("<wait>1 + * 2</wait>")), "boss/a.xml:1: expected a value in <wait>, found \"* 2\"");
    assert_faulty(DOCUMENT(TOP("<wait>(1</wait>")), "boss/a.xml:1: expected \")\" at the end of <wait>");
    assert_faulty(DOCUMENT(TOP("<wait>1 2</wait>")), "boss/a.xml:1: expected an operator in <wait>, found \"2\"");
    assert_faulty(DOCUMENT(TOP("<wait>$0</wait>")),
                  "boss/a.xml:1: expected $rand, $rank or $1 to $32 in <wait>, found \"$0\"");
    assert_faulty(DOCUMENT(TOP("<wait>1 / 0</wait>")), "boss/a.xml:1: the value is not a finite number");
}

static void recursion_that_never_waits_is_refused_with_file_and_line(void **state) {
    (void)state;
    const char *message = "boss/a.xml:2: the action \"top\" calls itself and never waits";
    assert_faulty(DOCUMENT(TOP("\n<actionRef label='top'/><wait>1</wait>")), message);
    assert_faulty(DOCUMENT(TOP("<wait>1 - 0.5</wait>\n<actionRef label='top'/>")), message);
    assert_faulty(DOCUMENT(TOP("<actionRef label='b'/>") "<action label='b'><repeat><times>2</times>\n"
                                                         "<actionRef label='top'/></repeat></action>"),
                  message);
    assert_faulty(DOCUMENT(TOP("<fire><bullet><action><wait>9</wait></action></bullet></fire>\n"
                               "<actionRef label='top'/>")),
                  message);
}

static void each_limit_is_named_when_passed(void **state) {
    (void)state;
    const char *wait = "<bulletml><action label='top'><wait>";
    const char *wait_end = "1</wait></action></bulletml>";
    assert_too_many(wait, "(", 100000, wait_end, "boss/a.xml:1: the expression nests more than 32 deep");
    assert_too_many(wait, "-", 100000, wait_end, "boss/a.xml:1: the expression nests more than 32 deep");
    assert_too_many(wait, "$1+", 600000, wait_end, "boss/a.xml:1: more than 1048576 instructions");
    assert_too_many("<bulletml>", "<action>", 300000, "", "boss/a.xml:1: more than 262144 elements");
    assert_too_many("<bulletml>", "<bullet/>", 65537, "</bulletml>",
                    "boss/a.xml:1: more than 65536 actions, bullets and fires");
    assert_too_many("<bulletml>", TOP(""), 65, "</bulletml>", "boss/a.xml:1: more than 64 top actions");
    assert_too_many("<bulletml><action label='", "a", 256, "'/>", "boss/a.xml:1: the label is longer than 255 bytes");
    assert_too_many("<bulletml><action label='top'><actionRef label='top'>", "<param>1</param>", 33,
                    "</actionRef></action></bulletml>", "boss/a.xml:1: more than 32 parameters");
}

static void a_very_long_chain_of_references_is_refused(void **state) {
    (void)state;
    enum { LINKS = 50000, LINK_BYTES = 64 };
    char *xml = test_malloc((size_t)LINKS * LINK_BYTES);
    char *end = xml + sprintf(xml, "<bulletml>" TOP("<actionRef label='0'/>"));
    for (int i = 0; i < LINKS; i++) {
        end += sprintf(end, "<action label='%d'><actionRef label='%d'/></action>", i, i + 1);
    }
    sprintf(end, "<action label='%d'/></bulletml>", LINKS);
    assert_refused(xml, BPK_ERROR_LIMIT, "boss/a.xml:1: actions call each other more than 1024 deep");
    test_free(xml);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(actions_bullets_and_fires_become_chunks_of_the_pattern),
        cmocka_unit_test(a_constant_expression_is_stored_as_one_number),
        cmocka_unit_test(bad_xml_is_refused_with_file_and_line),
        cmocka_unit_test(a_misplaced_or_missing_element_is_refused),
        cmocka_unit_test(a_wrong_attribute_is_refused),
        cmocka_unit_test(an_unknown_label_is_refused_with_file_and_line),
        cmocka_unit_test(a_bad_expression_is_refused_with_file_and_line),
        cmocka_unit_test(recursion_that_never_waits_is_refused_with_file_and_line),
        cmocka_unit_test(each_limit_is_named_when_passed),
        cmocka_unit_test(a_very_long_chain_of_references_is_refused),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
