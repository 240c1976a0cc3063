#include "packer/cli/left_out.h"

#include "packer/cli/console.h"
#include "packer/cli/watch.h"
#include "packer/song/os/paths.h"

#include <inttypes.h>
#include <stdlib.h>

void note_left_out(left_out_list *list, const bpk_finding *finding) {
    char *path = bpki_disk_join(finding->source, finding->file);
    list->count++;
    put_text(&list->texts, path ? path : finding->file);
    put_bytes(&list->texts, finding->message, strlen(finding->message));
    put_text(&list->texts, hint_words(finding->hint));
    free(path);
}

void note_or_print(left_out_list *list, const bpk_finding *finding) {
    if (finding->kind == BPK_FINDING_LEFT_OUT) {
        note_left_out(list, finding);
    } else {
        print_heard(NULL, finding);
    }
}

void print_left_out(const left_out_list *list, uint64_t limit) {
    uint64_t shown = 0;
    for (byte_cursor rest = buffer_cursor(&list->texts); rest.left > 0 && shown < limit; shown++) {
        const char *path = take_text(&rest);
        printf("  ");
        print_finding(stdout, path, 0, "", take_text(&rest));
    }
    if (shown < list->count) {
        printf("  and %" PRIu64 " more, which --json lists\n", list->count - shown);
    }
}

void describe_left_out(json_writer *json, const char *key, const left_out_list *list) {
    json_open(json, key, '[');
    for (byte_cursor rest = buffer_cursor(&list->texts); rest.left > 0;) {
        json_open(json, NULL, '{');
        json_put_text(json, "path", take_text(&rest));
        json_put_text(json, "reason", take_text(&rest));
        json_close(json, '}');
    }
    json_close(json, ']');
}
