// A diff keeps neighbouring methods that come or go in one hunk, though an experiment may need only one of them.
#pragma once

#include "analysis/model/source_diff.h"

// Cuts each hunk of a source file that only adds lines, or only removes some, after each method.
void source_cut_methods(SourceFile *file);
