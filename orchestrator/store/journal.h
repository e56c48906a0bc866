// A run's journal.jsonl: one JSON object a line, each on disk before the thing that it announces is done.
// The first line gives the run folder's format.
#pragma once

#include "analysis/json.h"

enum { RUN_FOLDER_FORMAT = 1 };

typedef struct Journal Journal;

// Opens or starts the journal of a run folder for writing. Fails while another process has it open.
Journal *journal_open(const char *folder, GError **err);

// The journal of any run folder, even one in use, only to read. A line that a crash cut short is left out.
Journal *journal_read(const char *folder, GError **err);

void journal_free(Journal *journal);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Journal, journal_free)

// Takes `fields` (an object, or NULL), and adds "event" and "time" (Unix seconds). Safe from any thread.
bool journal_add(Journal *journal, const char *event, json_t *fields, GError **err);

// All entries, old and new, as an array. Borrowed.
const json_t *journal_entries(const Journal *journal);

// The newest entry of that event, or NULL. Borrowed.
json_t *journal_last(const Journal *journal, const char *event);

// The same among the entries about one benchmark, which is named by its folder.
json_t *journal_last_of(const Journal *journal, const char *event, const char *benchmark);
