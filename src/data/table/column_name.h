// What a column's name says about it. Letter case, punctuation and camelCase make no difference.
#ifndef KNNLAB_DATA_TABLE_COLUMN_NAME_H
#define KNNLAB_DATA_TABLE_COLUMN_NAME_H

#include "knnlab/base/span.h"

// How likely a column of this name is to be the target. A later rank is more likely.
typedef enum {
    TARGET_NOT,
    TARGET_IF_AT_AN_END, // y, type, price: just as often a feature
    TARGET_IN_PART,      // fruit_label
    TARGET_CLASS,        // also a passenger's or a car's
    TARGET_USUAL,        // species, survived
    TARGET_PLAINLY,      // target, label
} TargetRank;

TargetRank column_name_target_rank(Span name);
// Whole numbers under this name are classes, however many.
bool column_name_means_classes(Span name);
// "price", "population", "grade".
bool column_name_means_amount(Span name);
bool column_name_means_measure(Span name); // an amount, or such as hours or age
bool column_name_is_id(Span name);
// "no", "index", "serial number": an id if the values confirm it.
bool column_name_may_be_id(Span name);
// What pandas and R call an index that had no name.
bool column_name_is_index(Span name);
// "name", "title": the column may name the rows.
bool column_name_is_row_name(Span name);
// "date", "day".
bool column_name_is_date(Span name);
// "record", "invoice": a record number if the values rise.
bool column_name_is_record(Span name);
// "patient", "subject_no": an id if the values are many.
bool column_name_is_person(Span name);
// "notes", "comments".
bool column_name_is_comment(Span name);

#endif
