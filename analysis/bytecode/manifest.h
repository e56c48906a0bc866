// Reading and editing the text of a jar's META-INF/MANIFEST.MF. The caller frees a returned string.
#pragma once

// An attribute of a manifest's main section, or NULL. `manifest` may be NULL.
char *manifest_get(const char *manifest, const char *name);

// A copy with that attribute replaced, or removed if `value` is NULL.
char *manifest_set(const char *manifest, const char *name, const char *value);

// The attributes that change how `java -jar` runs the code. Ends with NULL.
extern const char *const MANIFEST_RUNTIME_ATTRIBUTES[];
