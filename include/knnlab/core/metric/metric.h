// Distances between rows of numbers. A MetricType describes a metric, and a Metric is one made
// ready for some training rows. Code outside this folder asks a type what it can do, never which
// one it is.
#ifndef KNNLAB_CORE_METRIC_METRIC_H
#define KNNLAB_CORE_METRIC_METRIC_H

#include "knnlab/base/arena.h"
#include "knnlab/base/progress.h"
#include "knnlab/core/metric/matrix.h"
#include "knnlab/core/setting/setting.h"

enum { MOST_METRIC_SETTINGS = 3 };

typedef struct MetricType MetricType;

typedef struct {
    const MetricType *type;   // the one that measures: `chosen`, or its special case
    const MetricType *chosen; // the one that was asked for
    size_t columns;
    size_t numbers;                            // the columns before the categories
    bool has_missing;                          // as in MetricTraining
    SettingValue values[MOST_METRIC_SETTINGS]; // of chosen->settings, in their order
    const void *state;                         // what `fit` returned
    const struct FormulaProgram *program;      // if its type runs a formula
    // For errors: what people call the row that has these values, or NULL. May be left out.
    const char *(*name_row)(const void *context, const double *values, Arena *arena);
    const void *row_context;
} Metric;

// What a metric may learn from.
typedef struct {
    const Matrix *rows;
    const double *truth; // for each row: its class (0, 1, 2...), or its amount in regression
    size_t class_count;  // 0 in regression
    bool has_missing;    // these rows or the queries may hold NaN: see `measures_missing`
    Progress *progress;  // to ask whether to stop, with progress_advance(progress, 0); may be NULL
} MetricTraining;

// How a metric wants categories prepared.
typedef enum {
    CATEGORIES_ONE_HOT,  // it takes numbers only: Matrix.categories is 0
    CATEGORIES_OPTIONAL, // it takes codes, and `encode` decides
    CATEGORIES_ALWAYS,   // it takes codes, even under `encode onehot`
} CategoryUse;

// The data that a metric is meant for. `all` skips it on other data.
typedef enum {
    DATA_ANY,
    DATA_NONNEGATIVE, // a negative value is refused; min-max scaling raises it to 0
    DATA_BINARY,      // any other value is taken as 1
    DATA_COORDINATES, // a latitude and a longitude in degrees; anything else is refused
    DATA_SERIES,
} MetricData;

// The distances that the search has vector code for. Under the first four, a code adds a gap of 0
// or 1; the last two take no codes.
typedef enum {
    FAST_NONE,
    FAST_SQUARES,    // sqrt(sum (x - y)^2)
    FAST_GAPS,       // sum |x - y|
    FAST_LARGEST,    // max |x - y|
    FAST_POWERS,     // (sum |x - y|^p)^(1/p), where p is the metric's first setting
    FAST_CANBERRA,   // sum |x - y| / (|x| + |y|)
    FAST_BRAYCURTIS, // sum |x - y| / sum |x + y|
} FastFormula;

typedef struct {
    size_t numbers;
    size_t codes; // these are the last columns of the row, as they stand
} PointShape;

// Maps rows to points, on which a FastFormula rules out most rows. The rest are measured by
// `distance`, so the answer is exact. With only a formula, a row is its own point.
typedef struct {
    FastFormula formula;
    PointShape (*shape)(const Metric *metric);
    // Writes the point's numbers. Returns how far rounding may have moved it, if that can be more
    // than the last few bits.
    double (*to_point)(const Metric *metric, const double *row, bool is_query, double *numbers);
    // Rows within this distance have points within the one returned.
    double (*point_distance)(const Metric *metric, double distance);
    bool points_decide;  // queries with equal points are equally far from every row
    bool plain_is_cheap; // a few queries are then answered sooner without the points
    // The bound holds only where no product of a few values can overflow or underflow.
    bool needs_moderate_values;
    bool needs_no_negatives; // besides that
} FastRoute;

// A distance between two points with the gaps u: sqrt(sum(weights * u^2) + sum(pull * u)^2).
typedef struct {
    double *weights, *pull;
} QuadraticForm;

// One column in which a query takes another value.
typedef struct {
    size_t column;
    double before, after;
} ColumnChange;

// What a metric remembers of two rows, so that one column can change without a look at the others.
typedef struct {
    double distance; // NaN where it has to be measured anew
    double sums[6];
} PairMemo;

// It needs `name`, `family`, `formula`, `meaning` and `distance`. Whatever else is left out, the
// answers stay right.
struct MetricType {
    const char *name;
    const char *aliases[4]; // ends with NULL
    const char *family;
    const char *formula; // one line of ASCII; as `define` takes it, if it can
    bool runs_formula;   // see formula/record.h
    const char *meaning; // a sentence on what it measures
    const char *suits;   // a sentence on the data that it is good for
    // Its parameters: settings of STAGE_SEARCH with no field. Metrics may share one.
    const Setting *settings[MOST_METRIC_SETTINGS];

    MetricData data;
    CategoryUse categories;
    bool never_scaled;     // numbers come as they are, whatever `normalize` is
    bool scales_by_range;  // numbers come divided by their training range, whatever `normalize` is
    bool shares_scale;     // it compares one column with another, so all get the same scaling
    bool ignores_units;    // shifting or scaling a column changes no distance
    bool measures_missing; // a missing value comes as NaN, unless a step needs it filled in
    size_t most_columns;   // that it can measure; 0 for any number

    // Returns the state, from the arena, or NULL with an error. A metric that has this is fitted
    // anew for each row of leave-one-out.
    const void *(*fit)(const Metric *metric, const MetricTraining *training, Arena *arena,
                       Error *error);
    // At least 0, unless it runs a formula. Several threads call it at once; x is the query.
    double (*distance)(const Metric *metric, const double *x, const double *y);

    // Writes how much each column adds to a distance above 0, in any common unit.
    void (*parts)(const Metric *metric, const double *x, const double *y, double *parts);
    // The formula with the numbers filled in, as in "sqrt(3^2 + 4^2)".
    const char *(*arithmetic)(const Metric *metric, const double *x, const double *y, Arena *arena);

    // Only where `distance` is warping_distance: the window in steps, which is below the length.
    // The search then has a route of its own, and `distance A B` draws the path.
    size_t (*warping_window)(const Metric *metric);

    // Promises, which the tests check.
    bool is_symmetric;
    const char *ranks_like; // a metric that orders the same complete rows of numbers as this does
    bool (*obeys_triangle)(const Metric *metric); // metric_always, unless a parameter decides
    // It depends only on the gaps |x - y|, never falls as one grows, doubles when all do, and is at
    // most the gap where only one column differs. Leave-one-out then needs one search for all rows.
    bool scales_with_gaps;

    bool is_unproven; // a user typed it, so only a trial shows whether it is defined on some data

    // These bear on speed alone.
    bool suits_large_data; // one of the few to compare unasked where all would take too long
    FastRoute fast;
    // For a metric with `fit`, on numbers alone. Takes the point of one of its `rows` training
    // rows, and writes the distance between points that a fit without that row would give, however
    // the columns were then scaled. False if that cannot be done to full precision.
    bool (*without_row)(const Metric *metric, const double *point, size_t rows, QuadraticForm form);
    // Brings the memo up to date, to within 1e-12 of 1 or of the larger distance; y is the training
    // row's value in that column. `start_memo` fills in the sums, if it needs any.
    void (*change_column)(const Metric *metric, ColumnChange change, double y, PairMemo *memo);
    void (*start_memo)(const Metric *metric, const double *x, const double *y, PairMemo *memo);
    // The metric that gives this one's distances for these values and columns, or NULL.
    const MetricType *(*special_case)(const Metric *metric);
    // metric_measure, with `distance` inlined.
    void (*measure)(const Metric *metric, const double *x, const Matrix *train, Neighbor *rows,
                    size_t count);
    // The steps that a distance takes for each column, where that is much more than 1.
    size_t (*column_cost)(const Metric *metric);
    // For a metric that tells few kinds of pixel apart in a plot of two numbers: moves the middle
    // of a pixel to one point for its whole kind, so that one search serves them all.
    void (*merge_pixel)(double point[2]);
};

// The built-in metrics.
size_t metric_count(void);
const MetricType *metric_at(size_t index);       // NULL past the last
const MetricType *metric_find(const char *name); // or an alias, in any case; NULL if unknown
// By a name with _ or - between its words, as R's philentropy spells it; NULL if unknown.
const MetricType *metric_find_punctuated(const char *name);
const MetricType *metric_default(void);         // the straight line
bool metric_is_classic(const MetricType *type); // one of the twelve that a beginner meets

// Those that suit large data, as a list that could be typed after `metric`.
const char *metric_short_list(Arena *arena);
// Its `meaning`, and the data that it suits.
const char *metric_summary(const MetricType *type, Arena *arena);

// Their settings, each once.
const Setting *metric_setting_at(size_t index); // NULL past the last
bool metric_uses(const MetricType *type, const Setting *setting);
const MetricType *metric_using(const Setting *setting); // the first that does, or NULL

// `parameters` may be NULL, for the defaults. The result lives in the arena. NULL with an error if
// the metric refuses the rows or is stopped.
const Metric *metric_fit(const MetricType *type, const Parameters *parameters,
                         const MetricTraining *training, Arena *arena, Error *error);

// The form as a metric between points. It points to the form.
Metric metric_of_form(const QuadraticForm *form, size_t columns);

// It may be infinite. A formula may also come out undefined (NaN) or negative, which is no
// distance: the search then fails, and so should whoever else meets it.
static inline double metric_distance(const Metric *metric, const double *x, const double *y)
{
    return metric->type->distance(metric, x, y);
}

static inline bool is_distance(double value)
{
    return value >= 0;
}

// metric_distance, but a value that is no distance is an error that names the two rows.
bool metric_checked_distance(const Metric *metric, const double *x, const double *y,
                             double *distance, Error *error);

// Whether `normalize` has no say in how its numbers are scaled.
static inline bool metric_fixes_scaling(const MetricType *type)
{
    return type->scales_by_range || type->never_scaled;
}

// Whether they agree in all that bears on how their rows are prepared and checked.
bool metrics_want_same_rows(const MetricType *a, const MetricType *b);

// Fills in the distance from x to each of these training rows, just as metric_distance gives it.
void metric_measure(const Metric *metric, const double *x, const Matrix *train, Neighbor *rows,
                    size_t count);
// How many distances take some 20 microseconds: a batch between two looks at whether to stop.
size_t metric_batch(const Metric *metric);

// Whether it divides a row by its sum or length, which means nothing for a row of zeros.
bool metric_needs_proportions(const MetricType *type);

bool metric_has_parts(const Metric *metric);
// Each column's fraction of the distance, for a metric that has parts. They sum to 1, or are all 0
// at distance 0. Infinite terms leave nothing to the others.
void metric_parts(const Metric *metric, const double *x, const double *y, double *parts);
// The working and an equals sign, as in "sqrt(3^2 + 4^2) = ". It is "" where that would be long, or
// the metric has none.
const char *metric_arithmetic(const Metric *metric, const double *x, const double *y, Arena *arena);

bool metric_obeys_triangle(const Metric *metric); // false where that is not known
bool metric_always(const Metric *metric);         // true, for a descriptor's promises

#endif
