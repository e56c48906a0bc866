#include "analysis/model/event.h"

#include <glib.h>

static const struct {
    const char *name;
    Event event;
} EVENTS[] = {{"cpu", EVENT_CPU},    {"wall", EVENT_WALL},  {"alloc", EVENT_ALLOC},   {"lock", EVENT_LOCK},
              {"itimer", EVENT_CPU}, {"ctimer", EVENT_CPU}, {"cpu-clock", EVENT_CPU}, {"live", EVENT_ALLOC}};

const char *event_name(Event event) {
    return event == EVENT_NONE ? NULL : EVENTS[event].name;
}

Event event_parse(const char *name) {
    for (size_t i = 0; name && i < G_N_ELEMENTS(EVENTS); i++)
        if (g_ascii_strcasecmp(name, EVENTS[i].name) == 0)
            return EVENTS[i].event;
    return EVENT_NONE;
}
