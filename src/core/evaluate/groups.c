// Groups of rows: those with one id, or copies of one row.
#include "knnlab/base/random.h"
#include "knnlab/core/evaluate/dependence.h"
#include "knnlab/data/table/memo.h"

#include <assert.h>
#include <math.h>
#include <sys/param.h>

enum { FEWEST_ROWS = 20, FEWEST_GROUPS = 5, LEAST_SAMPLE = 2000, BLOCKS = 4, OVER_CHANCE = 5 };
enum { FETCHED_AHEAD = 16, GLANCED_COLUMNS = 16 };
static const double least_repeating_share = 0.02;

// For each key, the place of the first that equals it.
static uint32_t *find_firsts(const uint64_t *keys, size_t count, Arena *arena, Error *error)
{
    size_t mask = 1;
    while (mask < 2 * count)
        mask = 2 * mask + 1;
    uint32_t *slots = ARENA_TRY(arena, uint32_t, mask + 1, error); // one more than a place
    uint32_t *firsts = ARENA_TRY(arena, uint32_t, count, error);
    if (!slots || !firsts)
        return NULL;
    for (uint32_t place = 0; place < count; place++) {
        __builtin_prefetch(&slots[random_mix(keys[MIN(place + FETCHED_AHEAD, count - 1)]) & mask]);
        size_t slot = random_mix(keys[place]) & mask;
        while (slots[slot] && keys[slots[slot] - 1] != keys[place])
            slot = (slot + 1) & mask;
        if (!slots[slot])
            slots[slot] = place + 1;
        firsts[place] = slots[slot] - 1;
    }
    return firsts;
}

typedef struct {
    size_t distinct, repeated; // keys, and those that occur more than once
    size_t largest;
    double pairs; // of equal keys
} Repeats;

static Repeats count_repeats(const uint32_t *firsts, size_t count, uint32_t *zeros)
{
    Repeats repeats = {0};
    for (size_t place = 0; place < count; place++) {
        uint32_t earlier = zeros[firsts[place]]++;
        repeats.distinct += earlier == 0;
        repeats.repeated += earlier == 1;
        repeats.pairs += earlier;
        repeats.largest = MAX(repeats.largest, earlier + 1);
    }
    return repeats;
}

static bool find_repeats(const uint64_t *keys, size_t count, Repeats *repeats, Arena *arena,
                         Error *error)
{
    const uint32_t *firsts = find_firsts(keys, count, arena, error);
    uint32_t *sizes = ARENA_TRY(arena, uint32_t, count, error);
    if (!firsts || !sizes)
        return false;
    *repeats = count_repeats(firsts, count, sizes);
    return true;
}

static uint64_t hash_cells(const double *cells, const size_t *columns, size_t count)
{
    uint64_t hash = 0;
    for (size_t i = 0; i < count; i++) {
        double cell = cells[columns[i]];
        hash = random_hash(hash ^ hash >> 32, isnan(cell) ? INFINITY : cell + 0.0); // -0 + 0 is 0
    }
    return random_mix(hash);
}

// A whole row is all that describes it, however few of those columns `features` names.
static Columns whole_row(const Settings *settings, const Table *table, Arena *arena)
{
    Settings all = *settings;
    all.features = (Columns){0};
    Columns columns = settings_features(&all, table, arena);
    return columns.count ? columns : settings_features(settings, table, arena);
}

// Enough to meet some twenty pairs if one row in fifty has a copy.
static Rows sample_for_pairs(size_t rows, Arena *arena)
{
    size_t wanted = MIN(rows, MAX(LEAST_SAMPLE, (size_t)(30 * sqrt((double)rows))));
    return dependence_sample((Rows){NULL, rows}, wanted, 1, arena);
}

typedef struct {
    size_t rows, blocks;
    uint64_t *whole;         // the sum of a row's parts
    uint64_t *parts[BLOCKS]; // the hash of one block of columns, for each row
} RowHashes;

// Chance makes rows that agree in all but one block of columns as readily as it makes equal rows.
// Those near misses give an estimate that holds even where the columns depend on each other.
static bool pairs_by_chance(const RowHashes *hashes, double *chance, Arena *arena, Error *error)
{
    const uint32_t *firsts = find_firsts(hashes->whole, hashes->rows, arena, error);
    uint64_t *rest = ARENA_TRY(arena, uint64_t, hashes->rows, error);
    if (!firsts || !rest)
        return false;
    double all_pairs = (double)hashes->rows * (double)(hashes->rows - 1) / 2;
    double if_independent = all_pairs;
    *chance = 0;
    for (size_t block = 0; block < hashes->blocks; block++) {
        size_t distinct = 0;
        for (size_t row = 0; row < hashes->rows; row++)
            if (firsts[row] == row)
                rest[distinct++] = hashes->whole[row] - hashes->parts[block][row];
        Repeats own, near_misses;
        if (!find_repeats(hashes->parts[block], hashes->rows, &own, arena, error))
            return false;
        if (!find_repeats(rest, distinct, &near_misses, arena, error))
            return false;
        if_independent *= own.pairs / all_pairs;
        *chance = fmax(*chance, near_misses.pairs * own.pairs / fmax(all_pairs - own.pairs, 1));
    }
    *chance = fmax(*chance, if_independent);
    return true;
}

static RowHashes hash_in_blocks(const Table *table, Columns columns, Rows sample, Arena *arena)
{
    RowHashes hashes = {.rows = sample.count,
                        .blocks = MIN(columns.count, BLOCKS),
                        .whole = ARENA_NEW(arena, uint64_t, sample.count)};
    for (size_t block = 0; block < hashes.blocks; block++)
        hashes.parts[block] = ARENA_NEW(arena, uint64_t, sample.count);
    for (size_t i = 0; i < sample.count; i++) {
        for (size_t block = 0; block < hashes.blocks; block++) {
            size_t start = columns.count * block / hashes.blocks;
            size_t end = columns.count * (block + 1) / hashes.blocks;
            uint64_t hash =
                hash_cells(table_row(table, sample.items[i]), columns.items + start, end - start);
            hashes.whole[i] += hashes.parts[block][i] = random_mix(hash + block);
        }
    }
    return hashes;
}

// A few columns tell most rows apart, so only those that they do not are read whole.
static bool find_repeated_rows(const Table *table, Columns columns, Rows sample, Repeats *repeats,
                               Arena *arena, Error *error)
{
    size_t few = MIN(columns.count, GLANCED_COLUMNS);
    const size_t *middle = columns.items + (columns.count - few) / 2;
    uint64_t *keys = ARENA_NEW(arena, uint64_t, sample.count);
    for (size_t i = 0; i < sample.count; i++) {
        size_t ahead = MIN(i + FETCHED_AHEAD, sample.count - 1);
        __builtin_prefetch(table_row(table, sample.items[ahead]) + middle[0]);
        keys[i] = hash_cells(table_row(table, sample.items[i]), middle, few);
    }
    const uint32_t *firsts = find_firsts(keys, sample.count, arena, error);
    if (!firsts)
        return false;
    uint32_t *sizes = ARENA_NEW(arena, uint32_t, sample.count);
    *repeats = count_repeats(firsts, sample.count, sizes);
    if (few == columns.count || repeats->repeated == 0)
        return true;
    for (size_t i = 0; i < sample.count; i++)
        if (sizes[firsts[i]] > 1)
            keys[i] = hash_cells(table_row(table, sample.items[i]), columns.items, columns.count);
    return find_repeats(keys, sample.count, repeats, arena, error);
}

static bool test_for_copies(const Table *table, Columns columns, size_t rows, bool *has_copies,
                            Arena *arena, Error *error)
{
    Rows sample = sample_for_pairs(rows, arena);
    Repeats repeats;
    if (!find_repeated_rows(table, columns, sample, &repeats, arena, error))
        return false;
    double seen = (double)sample.count / (double)rows; // the chance that a row's copy is sampled
    double least = fmax(FEWEST_GROUPS, least_repeating_share * seen * (double)sample.count), chance;
    *has_copies = false;
    if ((double)repeats.repeated < least)
        return true;
    RowHashes hashes = hash_in_blocks(table, columns, sample, arena);
    if (!pairs_by_chance(&hashes, &chance, arena, error))
        return false;
    *has_copies = (double)repeats.repeated >= OVER_CHANCE * chance;
    return true;
}

// The last column is the target. One that follows closely from the features is equal wherever they
// are, so the features alone must repeat beyond chance too.
static bool test_rows_and_features(const Table *table, Columns columns, size_t rows,
                                   bool *has_copies, Arena *arena, Error *error)
{
    if (!test_for_copies(table, columns, rows, has_copies, arena, error))
        return false;
    if (!*has_copies)
        return true;
    Columns features = {columns.items, columns.count - 1};
    return test_for_copies(table, features, rows, has_copies, arena, error);
}

bool dependence_has_copies(const Settings *settings, const Table *table, bool with_test_file,
                           bool *has_copies, Error *error)
{
    size_t rows = table->rows + (with_test_file ? table->test_rows : 0);
    *has_copies = false;
    if (rows < FEWEST_ROWS || table->is_typed || table->is_generated)
        return true;
    Arena arena = {0};
    Columns features = whole_row(settings, table, &arena);
    size_t *columns = ARENA_NEW(&arena, size_t, features.count + 1);
    for (size_t f = 0; f < features.count; f++)
        columns[f] = features.items[f];
    columns[features.count] = settings_target(settings, table);
    MemoKey key = {"has copies", {rows}, {columns, features.count + 1}};
    const bool *known = memo_find(table, &key);
    if (!known && test_rows_and_features(table, key.columns, rows, has_copies, &arena, error))
        known = memo_store(table, &key, has_copies, sizeof *has_copies, error);
    arena_free(&arena);
    *has_copies = known && *known;
    return known != NULL;
}

// A row whose id is missing stands alone.
static const uint32_t *form_groups(const Table *table, const MemoKey *key, bool is_id, Arena *arena,
                                   Error *error)
{
    size_t rows = table->rows + table->test_rows;
    uint64_t *keys = ARENA_TRY(arena, uint64_t, rows, error);
    if (!keys)
        return NULL;
    for (size_t row = 0; row < rows; row++) {
        const double *cells = table_row(table, row);
        bool is_alone = is_id && isnan(cells[key->columns.items[0]]);
        keys[row] = is_alone ? row + 1 : hash_cells(cells, key->columns.items, key->columns.count);
    }
    const uint32_t *firsts = find_firsts(keys, rows, arena, error);
    return firsts ? memo_store(table, key, firsts, rows * sizeof *firsts, error) : NULL;
}

bool dependence_groups(const Settings *settings, const Table *table, size_t group,
                       const uint32_t **groups, Error *error)
{
    assert(group != GROUP_AUTO);
    *groups = NULL;
    if (group == GROUP_NONE)
        return true;
    Arena arena = {0};
    bool is_id = group != GROUP_COPIES;
    MemoKey key = {"groups", {is_id}, {&group, 1}};
    if (!is_id)
        key.columns = whole_row(settings, table, &arena);
    *groups = memo_find(table, &key);
    if (!*groups)
        *groups = form_groups(table, &key, is_id, &arena, error);
    arena_free(&arena);
    return *groups != NULL;
}

// The number of different ids in a sample, or 0 if they do not make groups that can be split.
static bool count_ids(const Table *table, size_t column, size_t *ids, Arena *arena, Error *error)
{
    Rows sample = sample_for_pairs(table->rows, arena);
    uint64_t *keys = ARENA_NEW(arena, uint64_t, sample.count);
    size_t count = 0;
    for (size_t i = 0; i < sample.count; i++)
        if (!isnan(table_row(table, sample.items[i])[column]))
            keys[count++] = hash_cells(table_row(table, sample.items[i]), &column, 1);
    Repeats repeats;
    if (!find_repeats(keys, count, &repeats, arena, error))
        return false;
    double seen = (double)sample.count / (double)table->rows;
    bool repeat = (double)(count - repeats.distinct) >=
                  fmax(2, least_repeating_share * seen * (double)sample.count);
    bool can_split = repeats.distinct >= FEWEST_GROUPS && 2 * repeats.largest <= sample.count;
    *ids = repeat && can_split ? repeats.distinct : 0;
    return true;
}

// Of several, the one with the fewest groups: visits lie within patients.
static bool find_repeating_id(const Table *table, size_t target, Task task, size_t *group,
                              Error *error)
{
    size_t fewest = SIZE_MAX;
    *group = GROUP_NONE;
    for (size_t column = 0; column < table->column_count; column++) {
        if (table->columns[column].exclusion != EXCLUSION_ID || column == target)
            continue;
        Arena arena = {0};
        size_t ids;
        bool ok = count_ids(table, column, &ids, &arena, error);
        arena_free(&arena);
        if (!ok)
            return false;
        // One amount for each patient is usual, but an id for each class only names the class.
        bool names_classes =
            task == TASK_CLASSIFICATION && table_copies_target(table, column, target);
        if (ids > 0 && ids < fewest && !names_classes) {
            fewest = ids;
            *group = column;
        }
    }
    return true;
}

bool dependence_group(const Settings *settings, const Table *table, size_t *group, Error *error)
{
    *group = settings->split.group;
    if (*group != GROUP_AUTO)
        return true;
    if (table->origin) // so that an edit does not change the kind of split
        table = table->origin;
    *group = GROUP_NONE;
    if (table->rows < FEWEST_ROWS)
        return true;
    Task task = settings_task(settings, table);
    MemoKey key = {.question = "repeating id", .numbers = {settings_target(settings, table), task}};
    const size_t *id = memo_find(table, &key);
    if (!id && find_repeating_id(table, key.numbers[0], task, group, error))
        id = memo_store(table, &key, group, sizeof *group, error);
    if (!id)
        return false;
    bool has_copies = false;
    if (*id == GROUP_NONE && !dependence_has_copies(settings, table, false, &has_copies, error))
        return false;
    *group = has_copies ? GROUP_COPIES : *id;
    return true;
}
