// Which part of a profile is meant: labels, and for a folder of windows a time range. An operand gives both after an @,
// as in `store@14:00..15:00,pod=shop-1`.
#pragma once

#include <glib.h>
#include <stdbool.h>

typedef struct {
    gint64 from, to;   // Unix time; a window counts if it began at `from` or later, and before `to`
    GPtrArray *labels; // "key=value"; followed by a NULL, and so a GStrv too
} ProfileSelection;

ProfileSelection selection_of_all(void);
void profile_selection_clear(ProfileSelection *selection);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(ProfileSelection, profile_selection_clear)

bool selection_has_range(const ProfileSelection *selection);

// These fail with RUN_ERROR_USAGE.
bool selection_add_labels(ProfileSelection *selection, const char *const *labels, GError **err); // which may be NULL
bool selection_set_range(ProfileSelection *selection, const char *range, GError **err);

// The path in an operand, for the caller to free. A file whose whole name is the operand has no selection.
char *selection_take_from(ProfileSelection *selection, const char *operand, GError **err);
char *operand_path(const char *operand);
