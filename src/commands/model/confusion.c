// Two thousand classes make four million cells, so the listing and the JSON store none of them.
#include "confusion.h"

#include "knnlab/core/evaluate/mistakes.h"

#include <string.h>

enum { SCREEN_CLASSES = 30 };

typedef struct {
    Strings labels;
    size_t *counts;
} ConfusionTable;

static Tone count_tone(size_t count, bool is_right)
{
    if (count == 0)
        return TONE_FAINT;
    return is_right ? TONE_GOOD : TONE_BAD;
}

// The columns are the actual class, each predicted one, the recall and the precision.
static Value confusion_value(const void *source, size_t actual, size_t column)
{
    const ConfusionTable *table = source;
    size_t classes = table->labels.count;
    if (column == 0)
        return TEXT(table->labels.items[actual]);
    size_t predicted = column - 1;
    if (predicted == classes)
        return PERCENT(confusion_recall(table->counts, classes, actual));
    if (predicted > classes)
        return PERCENT(confusion_precision(table->counts, classes, actual));
    size_t count = table->counts[actual * classes + predicted];
    return value_toned(NUMBER(count), count_tone(count, actual == predicted));
}

static json_t *confusion_row(const void *source, size_t actual)
{
    const ConfusionTable *table = source;
    Strings labels = table->labels;
    json_t *row = json_object();
    for (size_t predicted = 0; predicted < labels.count; predicted++)
        field_count(row, labels.items[predicted], table->counts[actual * labels.count + predicted]);
    return row;
}

void confusion_show(Call *call, Strings labels, const size_t *counts)
{
    Result *result = call->result;
    size_t classes = labels.count;
    ConfusionTable *table = ARENA_NEW(&result->arena, ConfusionTable, 1);
    table->labels = strings_copy(labels, &result->arena);
    table->counts = ARENA_NEW(&result->arena, size_t, classes * classes);
    memcpy(table->counts, counts, classes * classes * sizeof *counts);
    result_computed_field(result, (ComputedField){.name = "confusion",
                                                  .count = classes,
                                                  .keys = table->labels.items,
                                                  .item = confusion_row,
                                                  .source = table});
    json_t *recalls = field_object(result->fields, "recall");
    json_t *precisions = field_object(result->fields, "precision");
    Listing *listing = result_listing(result, "actual \\ predicted");
    for (size_t label = 0; label < classes; label++) {
        listing_heading(listing, labels.items[label]);
        field_number(recalls, labels.items[label], confusion_recall(counts, classes, label));
        field_number(precisions, labels.items[label], confusion_precision(counts, classes, label));
    }
    listing_heading(listing, "recall");
    listing_heading(listing, "precision");
    listing->compute = confusion_value;
    listing->source = table;
    listing->computed_rows = classes;
    listing->screen_rows = SCREEN_CLASSES;
    listing->keep_last = 2;
}
