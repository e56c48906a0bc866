// The labels that mark a resource as ours, and the one way in which such resources are found and destroyed.
// A lease is one renting: a key, a firewall and a server that share its name. A resumed run may have several.
#pragma once

#include "cloud/hetzner/hetzner.h"

// Whether the text can be a label's value. Only such text may be given as a run's id or a lease's name.
bool label_is_valid(const char *text);

json_t *labels_new(const char *run, const char *lease, gint64 expires);

// Each field that is set narrows the choice. What lacks one of our labels is never chosen.
typedef struct {
    const char *run, *lease;
    bool expired; // by Hetzner's clock
} SweepFilter;

// The API's objects of that kind which the filter chooses.
json_t *sweep_list(Hetzner *hetzner, HetznerKind kind, const SweepFilter *filter, GError **err);

// The expiry of one of those objects, in Unix seconds.
gint64 sweep_expiry_of(const json_t *resource);

// Destroys all that the filter chooses, servers first, and confirms it. One that resists does not spare the others;
// the first failure is reported. `found`, which may be NULL, gets {kind, id, name, run, expires, deleted} for each.
bool sweep(Hetzner *hetzner, const SweepFilter *filter, json_t *found, GError **err);

// Fills `found` as sweep would, and destroys nothing.
bool sweep_preview(Hetzner *hetzner, const SweepFilter *filter, json_t *found, GError **err);
