// What a run is doing, on stderr. Safe from any thread; outside text is made harmless.
#pragma once

#include <glib.h>

// A line that stays, after the time since the first one.
void progress_say(const char *format, ...) G_GNUC_PRINTF(1, 2);

// What is going on now. On a terminal the next line replaces it; elsewhere it is a line like any other.
void progress_status(const char *format, ...) G_GNUC_PRINTF(1, 2);

// Takes the status off the terminal, before something else prints.
void progress_clear(void);
