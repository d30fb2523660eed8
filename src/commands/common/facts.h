// Named values that a command states once, for both its JSON fields and its CSV table.
#ifndef KNNLAB_COMMANDS_COMMON_FACTS_H
#define KNNLAB_COMMANDS_COMMON_FACTS_H

#include "knnlab/core/evaluate/significance.h"
#include "knnlab/report/result.h"

typedef struct {
    const char *name;
    Value value;
} Fact;

// Each fact goes into the JSON object at once. Names and texts must last as long as the arena.
typedef struct {
    Arena *arena;
    json_t *object;
    Fact *items;
    size_t count;
} Facts;

Facts *facts_new(json_t *object, Arena *arena);
void fact_number(Facts *facts, const char *name, double number);
void fact_count(Facts *facts, const char *name, size_t count);
void fact_text(Facts *facts, const char *name, const char *text);
void fact_flag(Facts *facts, const char *name, bool flag);
// A pair in JSON, or null if it is not known; in a table, NAME_low and NAME_high.
void fact_interval(Facts *facts, const char *name, Interval interval);

// Rows of facts: an array of objects in JSON, and a column for each name in CSV.
typedef struct {
    Arena *arena;
    json_t *array;
    Facts **rows;
    size_t count;
} FactTable;

// Starts the result's field of this name.
FactTable fact_table(Result *result, const char *name, Arena *arena);
Facts *fact_table_add_row(FactTable *table);
// Makes it the table that `export` writes. A row that lacks a name has an empty cell there.
void fact_table_export(const FactTable *table, Result *result);

#endif
