#include "analysis/cause/service_time.h"

#include <math.h>

static bool is_edited(const Cell *cell, G_GNUC_UNUSED const void *data) {
    return cell->owner->change != NULL;
}

// CPU time counts, and blocked time in edited code. Waits elsewhere get longer whenever anything is slower, as one
// service's wait for the next does, so they count only where neither of those explains the score.
void service_time_set(Comparison *c) {
    if (c->main->event != EVENT_CPU)
        return;
    Selection all = {c->attribution[EVENT_WALL], .with = TRAIT_WAIT | TRAIT_LOCK}, edited = all;
    edited.test = is_edited;
    Growth cpu = c->time, in_edits = selection_growth(edited);
    Growth edits_cpu = selection_growth((Selection){c->attribution[EVENT_CPU], .test = is_edited});
    bool edits_wait = in_edits.grew && in_edits.head > 1.5 * in_edits.base;
    bool by_cpu = (cpu.grew && cpu.amount / cpu.base > 0.5 * c->triage.slowdown) ||
                  (edits_cpu.grew && edits_cpu.amount > 0.25 * cpu.base);
    Growth blocked = edits_wait ? in_edits : selection_growth(all);
    c->waits = edits_wait ? WAITS_IN_EDITS : by_cpu || !blocked.grew ? WAITS_NONE : WAITS_ALL;
    if (c->waits == WAITS_NONE)
        return;
    c->time.base += blocked.base;
    c->time.head += blocked.head;
    c->time.amount = fmax(cpu.amount, 0) + blocked.amount;
    c->time.margin = hypot(cpu.margin, blocked.margin);
    c->time.moved = c->time.grew = true;
    c->slowdown = c->time.amount;
}
