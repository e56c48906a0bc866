// Fills a profile so that it holds each name, each set of labels and each stack once.
#pragma once

#include "analysis/stacks/profile.h"

// Readers keep this many labels of a stack, and this many bytes of a key or a value.
enum { LABELS_OF_A_STACK = 64, LABEL_BYTES = 1024 };

typedef struct ProfileBuilder ProfileBuilder;

// The profile must outlive the builder, and have no labels yet.
ProfileBuilder *profile_builder_new(Profile *profile);
void profile_builder_free(ProfileBuilder *builder);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(ProfileBuilder, profile_builder_free)

// The index of that name, and of that set of labels. Both are copied if they are new.
guint32 profile_builder_name(ProfileBuilder *builder, FrameName name);
guint32 profile_builder_labels(ProfileBuilder *builder, char *const *labels);

// Adds the stacks of another profile of the same event, each with the further `labels`, and adds up their times.
void profile_builder_add(ProfileBuilder *builder, const Profile *other, char *const *labels);
