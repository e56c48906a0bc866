// What a profiler can sample.
#pragma once

typedef enum { EVENT_CPU, EVENT_WALL, EVENT_ALLOC, EVENT_LOCK, EVENT_NONE } Event;

const char *event_name(Event event); // "cpu"; NULL for EVENT_NONE
Event event_parse(const char *name); // also the other names of CPU timers; EVENT_NONE for NULL and anything else
