/* What the code that reads a song has to say about it. */
#ifndef BMSPACK_FINDING_H
#define BMSPACK_FINDING_H

#include <bmspack/common.h>

/* Later versions may add kinds. */
typedef enum bpk_finding_kind {
    BPK_FINDING_REPAIR = 0,      /* a mistake in a chart that was worked around */
    BPK_FINDING_MISSING = 1,     /* a file that a chart names and the song lacks */
    BPK_FINDING_UNDECODABLE = 2, /* a sound, image, chart or #RANDOM branch that cannot be read */
    BPK_FINDING_ODD_FILE = 3,    /* a file that was mended, renamed or left out */
    /* Only a check reports these. */
    BPK_FINDING_OTHER_CASE = 4,      /* a name that is found only in another case */
    BPK_FINDING_OTHER_EXTENSION = 5, /* a name that is found only with another extension; no warning */
    BPK_FINDING_UNUSED = 6,          /* a file that no chart names; no warning */
    /* And it never reports these. */
    BPK_FINDING_LOST = 7, /* a file that a pack cannot give back; the call goes on, and then fails */
    BPK_FINDING_KEPT = 8, /* what a change would have destroyed, and where it is now; no warning */
    /* The calls that take many songs account for each file that no pack holds, and the message is the reason. A folder
     * stands for all that is in it. It is no warning, and is never held back. */
    BPK_FINDING_LEFT_OUT = 9,
    /* From the checks of review.h: a slip that does not keep the song from playing, and its remedy. No warning. */
    BPK_FINDING_ADVICE = 10
} bpk_finding_kind;

/* Something to say about a song. It and its texts last until the callback returns. */
typedef struct bpk_finding {
    const char *source; /* the path of the song's folder, archive or pack, or of what holds a file that is in no song */
    const char *file;   /* its name in that, or "" for the source as a whole */
    const char *message;         /* for people; the wording may change */
    const struct bpk_rule *rule; /* of advice, else NULL */
    uint64_t count;              /* 1, or how many repeats this one stands for */
    uint32_t line;               /* or 0 */
    bpk_finding_kind kind;
    bpk_hint hint;
    bool is_warning;
} bpk_finding;

#endif
