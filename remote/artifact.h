// Jars that jmhwhy itself needs, and the sources of dependencies. They come through the host's Maven or Gradle, so that
// the user's mirrors apply.
#pragma once

#include "remote/host/host.h"

#define PROFILER_VERSION "4.5"

typedef struct {
    const char *group, *name, *version;
    const char *sha256;
} Artifact;

extern const Artifact ARTIFACT_PROFILER, ARTIFACT_JFR_CONVERTER, ARTIFACT_HDR_HISTOGRAM;

// The jar's path in the host's cache, once its SHA-256 has been checked. `project`, if not NULL, is a folder there
// whose mvnw or gradlew may stand in for a missing tool. Fails with REMOTE_ERROR_PROFILER.
char *artifact_fetch(Host *host, const Artifact *artifact, const char *project, GError **err);

// One file of that jar. Fails likewise.
GBytes *artifact_read(Host *host, const Artifact *artifact, const char *project, const char *entry, GError **err);

// The sources jar of a dependency, which is named as GROUP:NAME. Fails with REMOTE_ERROR_JAR if it cannot be had.
GBytes *artifact_sources(Host *host, const char *dependency, const char *version, const char *project, GError **err);
