// One finding's section of the summary: its causes, their proof, and the evidence.
#pragma once

#include "analysis/report/writer.h"

// Whether there is more to say about the finding than its row in the table does.
bool section_is_due(const Outline *outline, const Finding *finding);

void section_write(const Writer *w, const Finding *finding, bool with_evidence);
