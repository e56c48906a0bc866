// What the host's JVM is, and whether it can be profiled. Both fail with REMOTE_ERROR_JVM.
#pragma once

#include <glib.h>
#include <stdbool.h>

// Either may be NULL.
bool jvm_check(const char *vm_name, char **options, GError **err);

// The name and the version at [1] and [2], from "OpenJDK 64-Bit Server VM Temurin-17.0.9+9 (build 17.0.9+9, mixed
// mode)".
GStrv jvm_identify(const char *text, GError **err);
