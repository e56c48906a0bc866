// The report as a document: verdicts first, then each finding's cause, proof and fix, then the review.
#pragma once

#include "analysis/report/writer.h"

void summary_write(Document *doc, const Outline *outline, const Detail *detail);
