// A spreadsheet runs a CSV field that begins like a formula, unless an apostrophe comes first.
// Writing adds that apostrophe and reading takes it off, so every text comes back as it was.
#ifndef KNNLAB_BASE_SPREADSHEET_H
#define KNNLAB_BASE_SPREADSHEET_H

#include "knnlab/base/span.h"

// True for a formula, also behind apostrophes of its own. Numbers and bare signs are no formulas.
bool spreadsheet_needs_apostrophe(Span text);
Span spreadsheet_drop_apostrophe(Span text);

#endif
