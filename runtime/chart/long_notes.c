/* Pairs the heads and tails of long notes, and settles what becomes of the notes and mines in their way.
 *
 * That is known only when a tail turns up, since a head that is never closed covers nothing. Until then the notes and
 * mines of a lane wait in a chain, through their `link`.  */
#include "runtime/chart/build.h"

/* Each is an event's number, or NO_EVENT. */
typedef struct lane_state {
    uint32_t head;     /* on 5x or 6x, and still open */
    uint32_t replacer; /* a note on that head from a later line, which deletes the long note */
    uint32_t waiting;  /* the newest of the chain */
    uint32_t note;     /* the latest playable one, unless a tail has come since */
    uint32_t tail;
} lane_state;

static bool is_at(const chart_builder *builder, uint32_t other, uint32_t event) {
    return other != NO_EVENT && same_place(&builder->events[other], &builder->events[event]);
}

static void recast(const chart_builder *builder, uint32_t event, uint8_t role, const char *repair) {
    builder->events[event].role = role;
    report_repair(builder, builder->events[event].line, repair);
}

static void drop_mine(const chart_builder *builder, uint32_t mine) {
    recast(builder, mine, ROLE_DROPPED, "a mine on a note or within a long note is dropped");
}

static void cover_note(const chart_builder *builder, uint32_t note) {
    recast(builder, note, BPK_OBJECT_BGM, "a note within a long note is moved to the background");
}

static void make_long_note(const chart_builder *builder, lane_state *lane, uint32_t head, uint32_t tail) {
    chart_event *events = builder->events;
    for (uint32_t covered = lane->waiting; covered != NO_EVENT && covered != head; covered = events[covered].link) {
        if (events[covered].role == BPK_OBJECT_MINE) {
            drop_mine(builder, covered);
        } else if (is_at(builder, head, covered) && events[covered].id == events[head].id) {
            recast(builder, covered, ROLE_DROPPED, "a note that doubles the head of a long note is dropped");
        } else {
            cover_note(builder, covered);
        }
    }
    events[head].role = BPK_OBJECT_LONG;
    /* A tail on its own head may stand before it, and has nothing to add to it. */
    events[tail].role = tail > head ? ROLE_TAIL : ROLE_DROPPED;

    *lane = (lane_state){NO_EVENT, NO_EVENT, NO_EVENT, NO_EVENT, tail};
}

static void close_head(const chart_builder *builder, lane_state *lane, uint32_t tail) {
    if (lane->replacer == NO_EVENT) {
        make_long_note(builder, lane, lane->head, tail);
        return;
    }
    builder->events[tail].role = ROLE_DROPPED;
    recast(builder, lane->head, ROLE_DROPPED, "a long note is deleted, since a later line puts a note on its head");
    lane->head = lane->replacer = NO_EVENT;
}

static void take_mark(const chart_builder *builder, lane_state *lane, uint32_t mark) {
    chart_event *event = &builder->events[mark];
    bool ends_run = event->role == ROLE_RUN_END;
    event->id = ends_run ? 0 : event->id;
    if (lane->head != NO_EVENT) {
        close_head(builder, lane, mark);
    } else if (ends_run) {
        event->role = ROLE_DROPPED;
    } else {
        lane->head = mark;
        lane->waiting = lane->note = NO_EVENT;
    }
}

static void take_long_end(const chart_builder *builder, lane_state *lane, uint32_t end) {
    builder->events[end].id = 0;
    if (lane->head != NO_EVENT) {
        close_head(builder, lane, end);
    } else if (lane->note != NO_EVENT) {
        make_long_note(builder, lane, lane->note, end);
    } else {
        recast(builder, end, ROLE_DROPPED, "an #LNOBJ with no note before it to lengthen is dropped");
    }
}

static void add_waiting(const chart_builder *builder, lane_state *lane, uint32_t event) {
    builder->events[event].link = lane->waiting;
    lane->waiting = event;
}

static void take_note(const chart_builder *builder, lane_state *lane, uint32_t note) {
    const chart_event *event = &builder->events[note];
    if (builder->long_end_id && event->id == builder->long_end_id) {
        take_long_end(builder, lane, note);
    } else if (is_at(builder, lane->tail, note)) {
        cover_note(builder, note);
    } else {
        /* Events at one position are in file order. */
        lane->replacer = is_at(builder, lane->head, note) && note > lane->head ? note : lane->replacer;
        lane->note = note;
        add_waiting(builder, lane, note);
    }
}

static void take_mine(const chart_builder *builder, lane_state *lane, uint32_t mine) {
    if (is_at(builder, lane->note, mine) || is_at(builder, lane->tail, mine)) {
        drop_mine(builder, mine);
    } else {
        add_waiting(builder, lane, mine);
    }
}

/* At one position, marks go first, then notes, then mines. */
static void take_position(const chart_builder *builder, lane_state *lanes, uint32_t first, uint32_t end,
                          uint32_t roles) {
    static const struct {
        uint8_t role;
        void (*take)(const chart_builder *, lane_state *, uint32_t);
    } turns[] = {{ROLE_LONG_MARK, take_mark},
                 {ROLE_RUN_END, take_mark},
                 {BPK_OBJECT_NOTE, take_note},
                 {BPK_OBJECT_MINE, take_mine}};
    for (size_t turn = 0; turn < COUNT_OF(turns); turn++) {
        for (uint32_t i = first; i < end && (roles >> turns[turn].role & 1); i++) {
            if (builder->events[i].role == turns[turn].role) {
                turns[turn].take(builder, &lanes[column_of(builder->events[i].channel)], i);
            }
        }
    }
}

bpk_result bpki_pair_long_notes(chart_builder *builder) {
    if (!builder->long_end_id && !builder->role_counts[ROLE_LONG_MARK] && !builder->role_counts[BPK_OBJECT_MINE]) {
        return BPK_OK;
    }
    lane_state lanes[COLUMN_COUNT];
    memset(lanes, 0xFF, sizeof lanes);
    for (uint32_t first = 0, end = 0; first < builder->event_count; first = end) {
        uint32_t roles = 0;
        do {
            roles |= 1u << builder->events[end++].role;
        } while (end < builder->event_count && !builder->events[end].starts_place);
        take_position(builder, lanes, first, end, roles);
    }
    for (size_t column = 0; column < COLUMN_COUNT; column++) {
        if (lanes[column].head != NO_EVENT) {
            recast(builder, lanes[column].head, BPK_OBJECT_BGM,
                   "a long note that never ends is moved to the background");
        }
    }
    return BPK_OK;
}
