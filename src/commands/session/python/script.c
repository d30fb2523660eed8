// The text of the script. It has a line only for what this evaluation needs.
#include "knnlab/base/spreadsheet.h"
#include "knnlab/core/prepare/step.h"
#include "knnlab/report/canvas.h"
#include "translation.h"

#include <stdlib.h>
#include <string.h>

enum { LINE_WIDTH = 88 };

typedef struct {
    const Translation *translation;
    const Method *method;
    Arena *arena;
    Strings imports, lines;
    Strings categories; // their names, as literals
    bool has_gaps;      // among the numbers
} PythonScript;

#define LINE(script, ...) strings_format(&(script)->lines, (script)->arena, __VA_ARGS__)

// Returns the name, for the line that uses it.
static const char *import(PythonScript *script, const char *module, const char *name)
{
    const char *start = arena_format(script->arena, "from sklearn.%s import ", module);
    for (size_t i = 0; i < script->imports.count; i++) {
        const char **line = &script->imports.items[i];
        if (!text_starts_with(*line, start))
            continue;
        if (!strstr(*line + strlen(start), name))
            *line = arena_format(script->arena, "%s, %s", *line, name);
        return name;
    }
    strings_format(&script->imports, script->arena, "%s%s", start, name);
    return name;
}

// A JSON string is also a Python string.
static const char *literal(const char *text, Arena *arena)
{
    json_t *string = json_string(text);
    char *dumped = json_dumps(string, JSON_ENCODE_ANY);
    const char *copy = arena_format(arena, "%s", dumped ? dumped : "\"?\"");
    free(dumped);
    json_decref(string);
    return copy;
}

// As the CSV file spells it.
static const char *column_literal(const char *name, Arena *arena)
{
    bool is_guarded = spreadsheet_needs_apostrophe(span_of(name));
    return literal(is_guarded ? arena_format(arena, "'%s", name) : name, arena);
}

// Lines of at most about LINE_WIDTH, broken between the parts.
static const char *wrapped(Strings parts, const char *start, const char *indent, Arena *arena)
{
    Strings lines = {0};
    const char *line = start;
    for (size_t i = 0; i < parts.count; i++) {
        if (i > 0 && strlen(line) + strlen(parts.items[i]) >= LINE_WIDTH) {
            strings_add(&lines, arena, line);
            line = arena_format(arena, "%s%s", indent, parts.items[i]);
        } else {
            line = arena_format(arena, "%s%s%s", line, i ? " " : "", parts.items[i]);
        }
    }
    strings_add(&lines, arena, line);
    return strings_join(lines, "\n", arena);
}

// Such as `model = make_pipeline(a, b)`: the items between `start` and `end`.
static void add_list(PythonScript *script, const char *start, Strings items, const char *end)
{
    Arena *arena = script->arena;
    Strings parts = {0};
    for (size_t i = 0; i < items.count; i++)
        strings_format(&parts, arena, "%s%s", items.items[i], i + 1 < items.count ? "," : end);
    const char *indent = arena_format(arena, "%*s", (int)strlen(start), "");
    LINE(script, "%s", wrapped(parts, start, indent, arena));
}

// Such labels are left to become numbers, so that they sort as in knnlab.
static bool are_whole_numbers(Strings labels)
{
    for (size_t i = 0; i < labels.count; i++)
        if (strcmp(number_exact((int)strtol(labels.items[i], NULL, 10)).text, labels.items[i]) != 0)
            return false;
    return true;
}

static void add_reading(PythonScript *script)
{
    const Problem *problem = script->translation->problem;
    Arena *arena = script->arena;
    const char *target = column_literal(problem->table->columns[problem->target].name, arena);
    Strings arguments = {0}, texts = {0};
    strings_format(&arguments, arena, "Path(__file__).with_name(%s)",
                   literal(script->translation->rows_name, arena));
    if (script->categories.count) {
        add_list(script, "categories = [", script->categories, "]");
        strings_add(&texts, arena, "**dict.fromkeys(categories, str)");
    }
    if (!are_whole_numbers(problem->labels))
        strings_format(&texts, arena, "%s: str", target);
    if (texts.count)
        strings_format(&arguments, arena, "dtype={%s}", strings_join(texts, ", ", arena));
    strings_add(&arguments, arena, "keep_default_na=False");
    if (script->has_gaps)
        strings_add(&arguments, arena, "na_values=[\"\"]");
    strings_add(&arguments, arena, "float_precision=\"round_trip\"");
    add_list(script, "rows = pd.read_csv(", arguments, ")");
    LINE(script, "X = rows.iloc[:, :%zu]  # the features", problem->features.count);
    LINE(script, "y = rows[%s]\n", target);
}

static Strings number_steps(PythonScript *script)
{
    static const char *const scalers[] = {[NORMALIZE_MINMAX] = "MinMaxScaler",
                                          [NORMALIZE_ZSCORE] = "StandardScaler",
                                          [NORMALIZE_ROBUST] = "RobustScaler"};
    Strings steps = {0};
    if (script->categories.count == script->translation->problem->features.count)
        return steps;
    if (script->has_gaps)
        strings_format(&steps, script->arena, "%s(strategy=\"median\")",
                       import(script, "impute", "SimpleImputer"));
    Normalize scaling = method_scaling(script->method);
    if (scaling != NORMALIZE_NONE)
        strings_format(&steps, script->arena, "%s()",
                       import(script, "preprocessing", scalers[scaling]));
    return steps;
}

// It treats the categories, and sends the other columns through `numbers`.
static void add_column_transformer(PythonScript *script, Strings numbers)
{
    Arena *arena = script->arena;
    const char *weight = script->translation->metric->one_hot_weight;
    bool overlaps = method_coding(script->method, &(Column){.kind = COLUMN_TEXT}) == CODING_OVERLAP;
    if (overlaps && !weight)
        LINE(script, "encoder = %s(handle_unknown=\"use_encoded_value\", unknown_value=-1)",
             import(script, "preprocessing", "OrdinalEncoder"));
    else
        LINE(script, "encoder = %s(handle_unknown=\"ignore\")",
             import(script, "preprocessing", "OneHotEncoder"));
    if (numbers.count)
        add_list(script, "numbers = make_pipeline(", numbers, ")");
    Strings arguments = {0};
    strings_add(&arguments, arena, "[(\"categories\", encoder, categories)]");
    strings_format(&arguments, arena, "remainder=%s",
                   numbers.count ? "numbers" : "\"passthrough\"");
    strings_add(&arguments, arena, "sparse_threshold=0");
    if (overlaps && weight) {
        LINE(script, "# With this weight, two different categories are 1 apart.");
        strings_format(&arguments, arena, "transformer_weights={\"categories\": %s}", weight);
    }
    import(script, "compose", "ColumnTransformer");
    add_list(script, "prepare = ColumnTransformer(", arguments, ")");
}

static void add_neighbors(PythonScript *script)
{
    const Translation *translation = script->translation;
    const MetricType *metric = script->method->metric;
    const VoteRule *vote = &script->method->vote;
    Arena *arena = script->arena;
    Strings arguments = {0};
    strings_format(&arguments, arena, "n_neighbors=%zu", vote->k);
    strings_format(&arguments, arena, "metric=\"%s\"", metric->name);
    for (size_t i = 0; i < MOST_METRIC_SETTINGS && metric->settings[i]; i++)
        strings_format(&arguments, arena, "%s=%s", metric->settings[i]->name,
                       metric->settings[i]->name);
    if (vote->weights == WEIGHTS_DISTANCE)
        strings_add(&arguments, arena, "weights=\"distance\"");
    // scikit-learn's trees have formulas of their own for some other metrics.
    if (!metric->scales_with_gaps || metric->settings[0])
        strings_add(&arguments, arena, "algorithm=\"brute\"");
    bool classifies = translation->problem->task == TASK_CLASSIFICATION;
    const char *name = classifies ? "KNeighborsClassifier" : "KNeighborsRegressor";
    add_list(script, arena_format(arena, "knn = %s(", import(script, "neighbors", name)), arguments,
             ")");
}

static void add_model(PythonScript *script)
{
    const Translation *translation = script->translation;
    const Setting *const *parameters = script->method->metric->settings;
    for (size_t i = 0; i < MOST_METRIC_SETTINGS && parameters[i]; i++)
        LINE(script, "%s = %s", parameters[i]->name,
             setting_text(parameters[i], translation->settings, translation->problem->table,
                          script->arena));
    Strings steps = number_steps(script);
    if (script->categories.count) {
        add_column_transformer(script, steps);
        steps = (Strings){0};
        strings_add(&steps, script->arena, "prepare");
    }
    add_neighbors(script);
    if (steps.count)
        LINE(script, "# A pipeline fits every step on the training rows alone.");
    strings_add(&steps, script->arena, "knn");
    import(script, "pipeline", "make_pipeline");
    add_list(script, "model = make_pipeline(", steps, ")\n");
}

static void add_ordered_folds(PythonScript *script, const char *column)
{
    Arena *arena = script->arena;
    LINE(script,
         "# Each fold is predicted from earlier rows alone.\n"
         "actual, predicted = [], []\n"
         "for fold in range(1, %zu):",
         script->translation->split.folds + 1);
    LINE(script, "    train, test = rows[%s] <= fold, rows[%s] == fold",
         literal(script->translation->first_folds.name, arena), column);
    LINE(script, "    model.fit(X[train], y[train])\n"
                 "    actual.extend(y[test])\n"
                 "    predicted.extend(model.predict(X[test]))");
}

// Lines that set `actual` and `predicted`. `column` is Python for the name of the split's column.
static void add_prediction(PythonScript *script, const char *column, const char *indent)
{
    const Translation *translation = script->translation;
    if (translation->first_folds.name) {
        add_ordered_folds(script, column);
    } else if (translation->has_folds) {
        import(script, "model_selection", "PredefinedSplit");
        LINE(script, "%sfolds = PredefinedSplit(rows[%s])", indent, column);
        LINE(script, "%sactual, predicted = y, %s(model, X, y, cv=folds)", indent,
             import(script, "model_selection", "cross_val_predict"));
    } else {
        LINE(script, "%strain, test = rows[%s] == \"train\", rows[%s] == \"test\"", indent, column,
             column);
        LINE(script, "%smodel.fit(X[train], y[train])", indent);
        LINE(script, "%sactual, predicted = y[test], model.predict(X[test])", indent);
    }
}

static void add_evaluation(PythonScript *script)
{
    const Translation *translation = script->translation;
    Arena *arena = script->arena;
    bool classifies = translation->problem->task == TASK_CLASSIFICATION;
    const char *name = classifies ? "accuracy" : "rmse";
    const char *score = arena_format(
        arena, classifies ? "%s(actual, predicted)" : "%s(actual, predicted) ** 0.5",
        import(script, "metrics", classifies ? "accuracy_score" : "mean_squared_error"));
    if (translation->column_count > 1) {
        LINE(script, "scores = []\nfor repeat in rows.columns[-%zu:]:  # each holds one split",
             translation->column_count);
        add_prediction(script, "repeat", "    ");
        LINE(script, "    scores.append(%s)", score);
        score = "sum(scores) / len(scores)";
    } else if (translation->column_count == 1) {
        add_prediction(script, literal(translation->columns->name, arena), "");
    } else {
        LINE(script, "actual, predicted = y, model.fit(X, y).predict(X)  # the training rows");
    }
    LINE(script, "print(f\"%s {%s:.6g}\")", name, score);
}

static void write_comment(const char *start, const char *indent, const char *text, Arena *arena,
                          FILE *stream)
{
    Strings words = strings_split(glyphs_clean(text, arena), ' ', arena);
    fprintf(stream, "%s\n", wrapped(words, start, indent, arena));
}

// Python reads an encoding from the first two lines, so those hold nothing of the user's.
static void write_introduction(const Translation *translation, Arena *arena, FILE *stream)
{
    fputs("# One evaluation from knnlab, on the same rows and the same split.\n#\n", stream);
    write_comment("# ", "# ",
                  arena_format(arena, "On %s, `%s` gave %s.", translation->problem->table->name,
                               translation->command, translation->scores),
                  arena, stream);
    fputs("# Where scikit-learn can differ:\n", stream);
    for (size_t i = 0; i < translation->differences.count; i++)
        write_comment("# - ", "#   ", translation->differences.items[i], arena, stream);
}

static int by_spelling(const void *a, const void *b)
{
    return strcmp(*(const char *const *)a, *(const char *const *)b);
}

bool python_write_script(Call *call, const OutputFile *file, FILE *stream)
{
    const Translation *translation = file->context;
    const Problem *problem = translation->problem;
    Arena *arena = call->arena;
    PythonScript script = {translation, &translation->settings->method, .arena = arena};
    for (size_t f = 0; f < problem->features.count; f++) {
        const Column *column = &problem->table->columns[problem->features.items[f]];
        if (column->kind == COLUMN_TEXT)
            strings_add(&script.categories, arena, column_literal(column->name, arena));
        else if (script.method->missing == MISSING_IMPUTE)
            script.has_gaps |= column->has_missing;
    }
    add_reading(&script);
    add_model(&script);
    add_evaluation(&script);
    qsort(script.imports.items, script.imports.count, sizeof *script.imports.items, by_spelling);

    write_introduction(translation, arena, stream);
    fprintf(stream, "from pathlib import Path\n\nimport pandas as pd\n%s\n\n%s\n",
            strings_join(script.imports, "\n", arena), strings_join(script.lines, "\n", arena));
    return true;
}
