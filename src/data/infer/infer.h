// What a file does not declare is inferred from its values. load.c calls these in this order.
#ifndef KNNLAB_DATA_INFER_INFER_H
#define KNNLAB_DATA_INFER_INFER_H

#include "data/reader/reader.h"

// Turns columns of dates into days, and sets them aside.
bool infer_dates(Reader *reader);
// Turns text columns into numbers where they hold numbers such as 1,234.5 or $20.
bool infer_column_kinds(Reader *reader);
// Finds the ids, row names, free text and empty columns, which are not features by default.
void infer_exclusions(Reader *reader);
// Whether this column of numbers is an id, whatever it is called.
bool infer_is_long_id(const Reader *reader, size_t column);
// Once the target is known: sets aside record numbers and the numbers of people.
void infer_records(Reader *reader);
// Picks the target and the column that names the rows, and marks the columns in use.
bool infer_roles(Reader *reader);
// Merges the labels that differ only in letter case, width or a last full stop.
bool infer_spellings(Reader *reader);
// Refuses words among numbers, and rows of units or totals.
bool validate_rows(Reader *reader);
// Adds notes on what may mislead.
void warnings_add(Reader *reader);

#endif
