// The files of one folder, each read and told apart by its content. side_files.c makes forks of them.
#pragma once

#include "orchestrator/load/side_files.h"
#include "orchestrator/profiles/selection.h"

typedef struct {
    char *path;
    Profile *profile; // NULL if it was damaged
    Event event;      // EVENT_NONE unless the file's name or its JFR recording says
} FoundProfile;

typedef struct {
    GPtrArray *results;      // JmhResult, owned by the side's files: from JSON
    GPtrArray *text_results; // the same, from logs and tables
    GPtrArray *profiles;     // FoundProfile
    json_t *sampling, *record;
    bool damaged; // a file that may have been the result could not be read
} FolderFiles;

FolderFiles *folder_files_new(void);
void folder_files_free(FolderFiles *folder);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(FolderFiles, folder_files_free)

// Reads one file into the folder, or into the side's files if it belongs to the whole side. A file that is of no kind
// of ours fails only if `required`, or if its name says that it should have been.
bool folder_files_read(FolderFiles *folder, SideFiles *loaded, const char *path, bool required,
                       const LoadOptions *options, const ProfileSelection *selection, GError **err);

// Reads the windows of a folder of `jmhwhy profile` as a few profiles of each event, whose spread shows the noise.
bool folder_files_read_windows(FolderFiles *folder, SideFiles *loaded, const char *path, const LoadOptions *options,
                               const ProfileSelection *selection, GError **err);
