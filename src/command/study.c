#include "study.h"

#include "knnlab/statistics.h"

#include <string.h>

static bool check_usable(Call *call, const Problem *problem)
{
    Error *error = call->error;
    if (problem->features.count == 0) {
        error_set(error, "there are no features to measure distance on");
        error_hint(error, "`info` shows the columns, and `features A,B` chooses some");
    } else if (problem->table->rows == 0) {
        error_set(error, "there are no rows yet");
        error_hint(error, "type them in with `add VALUE... LABEL`");
    } else if (problem->rows.count == 0) {
        error_set(error, problem->incomplete ? "`missing drop` leaves no rows"
                                             : "no row has a value for the target");
    }
    return problem->features.count > 0 && problem->rows.count > 0;
}

const Problem *study_problem(Call *call, const Settings *settings)
{
    const Table *table = call->table;
    Problem *problem = ARENA_NEW(call->arena, Problem, 1);
    *problem = (Problem){table, settings_target(settings, table), settings_task(settings, table),
                         .features = settings_features(settings, table, call->arena)};
    if (!problem_build(problem, settings->method.missing, call->arena, call->error) ||
        !check_usable(call, problem))
        return NULL;
    if (problem->unlabelled)
        result_note(call->result, "left out: %zu row%s with no %s", problem->unlabelled,
                    text_plural(problem->unlabelled), table->columns[problem->target].name);
    if (problem->incomplete)
        result_note(call->result, "left out by `missing drop`: %zu row%s", problem->incomplete,
                    text_plural(problem->incomplete));
    return problem;
}

bool study_experiment(Call *call, const Settings *settings, Experiment *experiment)
{
    if (!(experiment->problem = study_problem(call, settings)))
        return false;
    experiment->plan = settings->split;
    experiment->score = settings_score(settings, call->table);
    experiment->progress = call->host->progress;
    if (score_info(experiment->score)->task == experiment->problem->task)
        return true;
    bool regression = experiment->problem->task == TASK_REGRESSION;
    error_set(call->error, "the score %s does not suit %s", score_info(experiment->score)->name,
              regression ? "regression" : "classification");
    error_hint(call->error, "choose %s",
               regression ? "rmse, mae or r2" : "accuracy, balanced, f1, kappa or auc");
    return call_blame(call, call_setting(call, "score"));
}

bool study_model(Call *call, const Problem *problem, const Table *queries, Model *model)
{
    Training training = {problem, &call->settings.method, problem->rows, .queries = queries,
                         call->host->progress};
    progress_plan(training.progress, "preparing", problem->rows.count);
    return model_fit(model, &training, call->arena, call->error);
}

bool study_evaluate(Call *call, Experiment *experiment, Evaluation *evaluation)
{
    const Settings *settings = &call->settings;
    if (!study_experiment(call, settings, experiment) ||
        !evaluate(experiment, &settings->method, 1, evaluation, call->arena, call->error))
        return false;
    study_heading(call, settings, study_split_text(&settings->split, evaluation, call->arena));
    study_remarks(call, settings, evaluation, evaluation->outcomes);
    return true;
}

bool study_row(Call *call, const Word *word, bool in_test_file, size_t *row)
{
    size_t number;
    if (!parse_count("a row", word->text, 1, UINT32_MAX, &number, call->error))
        return call_blame(call, word);
    *row = table_find_row(call->table, number, in_test_file);
    return *row != NO_ROW || REFUSE(call, word, "%s has no row %zu",
                                    in_test_file ? "the test file" : call->table->name, number);
}

// k, the metric and the scaling are always named; the others when they are not the default.
static const char *setting_mention(const Call *call, const Setting *setting,
                                   const Settings *settings)
{
    Arena *arena = call->arena;
    const Method *method = &settings->method;
    const Word *listed =
        call->command->pairs == PAIRS_LISTS ? call_setting(call, setting->name) : NULL;
    if (listed &&
        (listed->parts.count > 1 || strstr(listed->text, "..") || word_is(listed, "all")) &&
        setting->type != SETTING_ROWS && setting->type != SETTING_COLUMNS)
        return arena_format(arena, "%s %s", setting->name, listed->text);
    if (setting->part == PART_SPLIT || setting->part == PART_SCORE)
        return NULL;

    const char *value = setting_text(setting, settings, call->table, arena);
    if (SETTING_IS(setting, method.metric) ||
        (SETTING_IS(setting, method.normalize) && method->normalize != NORMALIZE_NONE))
        return value;
    bool named = SETTING_IS(setting, method.vote.k) ? !vote_by_radius(&method->vote)
                 : SETTING_IS(setting, method.p)
                     ? method->metric == METRIC_MINKOWSKI
                     : !setting_is_default(setting, settings, call->table);
    if (named && setting->type == SETTING_COLUMNS && strlen(value) > 30)
        return arena_format(arena, "%zu features",
                            settings_features(settings, call->table, arena).count);
    return named ? arena_format(arena, "%s %s", setting->name, value) : NULL;
}

void study_heading(Call *call, const Settings *settings, const char *rows)
{
    Strings parts = {0};
    for (size_t i = 0; setting_at(i); i++) {
        const char *mention = setting_mention(call, setting_at(i), settings);
        if (mention)
            strings_add(&parts, call->arena, mention);
    }
    result_heading(call->result, "%s: %s%s%s", call->table->name,
                   strings_join(parts, ", ", call->arena), *rows ? "; " : "", rows);
}

void study_heading_all_rows(Call *call, const Model *model)
{
    size_t rows = model->problem->rows.count, kept = model->rows.count;
    study_heading(call, &call->settings,
                  kept < rows ? arena_format(call->arena, "%zu of %zu rows kept", kept, rows)
                              : arena_format(call->arena, "trained on all %zu row%s", rows,
                                             text_plural(rows)));
}

const char *study_split_text(const SplitPlan *plan, const Evaluation *evaluation, Arena *arena)
{
    size_t train = evaluation->train_rows, test = evaluation->split.tested.count;
    if (plan->kind == SPLIT_LOO)
        return arena_format(arena, "leave-one-out on %zu rows", test);
    if (plan->kind == SPLIT_TRAIN)
        return arena_format(arena, "training score on %zu rows", test);
    Strings parts = {0};
    if (plan->kind == SPLIT_CV)
        strings_format(&parts, arena, "%zu-fold cv on %zu rows", plan->folds, test);
    else if (plan->kind == SPLIT_HOLDOUT && plan->test_rows.first)
        strings_format(&parts, arena, "%zu train, test-rows %zu..%zu", train, plan->test_rows.first,
                       plan->test_rows.last);
    else
        strings_format(&parts, arena, "%s %zu train/%zu test",
                       plan->kind == SPLIT_FILE ? "files" : "holdout", train, test);
    if (split_is_random(plan)) {
        if (plan->sample != SAMPLE_STRATIFIED)
            strings_add(&parts, arena, plan->sample == SAMPLE_RANDOM ? "random" : "balanced");
        if (evaluation->repeats > 1)
            strings_format(&parts, arena, "%zu repeats", evaluation->repeats);
        strings_format(&parts, arena, "seed %zu", plan->seed);
    }
    return strings_join(parts, ", ", arena);
}

void study_remarks(Call *call, const Settings *settings, const Evaluation *evaluation,
                   const Outcome *outcome)
{
    Result *result = call->result;
    const Method *method = &settings->method;
    const SplitPlan *plan = &settings->split;
    if (method->scale_on == SCALE_ON_ALL && method->normalize != NORMALIZE_NONE &&
        plan->kind != SPLIT_TRAIN)
        result_note(result, "`scale-on all` is a leak: the test rows helped to fit the scaling");
    if (outcome->settled * 10 > evaluation->scored)
        result_note(result, "at k %zu, %zu of %zu votes were ties that `tiebreak` settled: %s",
                    method->vote.k, outcome->settled, evaluation->scored,
                    method->vote.k >= evaluation->train_rows
                        ? "every row votes, and the classes are equal"
                        : "another k or `weights distance` may avoid them");
    if (outcome->blind)
        result_note(result,
                    "%zu of %zu test rows had no neighbor within radius %s, and got the training "
                    "majority or mean",
                    outcome->blind, evaluation->scored, number_brief(method->vote.radius).text);
    if (method->reduce != REDUCE_NONE)
        result_note(result, "`reduce %s` kept %zu of %zu training rows%s%s",
                    method->reduce == REDUCE_EDIT ? "edit" : "condense", outcome->kept,
                    evaluation->train_rows,
                    evaluation->fold_count > 1 ? " in the leanest fold" : "",
                    outcome->kept < method->vote.k ? ", so k was cut to that" : "");
    bool rounded =
        (!plan->test_size.percent &&
         plan->test_size.amount > (double)evaluation->split.tested.count) ||
        (!plan->train_size.percent && plan->train_size.amount > (double)evaluation->train_rows);
    if (rounded && plan->sample == SAMPLE_BALANCED && split_is_random(plan) &&
        plan->kind != SPLIT_CV)
        result_note(result, "a size was rounded down, so that each class has as many rows");
}

void study_score_fields(json_t *object, const Outcome *outcome, Task task, Score chosen)
{
    for (Score score = 0; score < SCORE_COUNT; score++)
        if (score_info(score)->task == task && (score != SCORE_AUC || chosen == SCORE_AUC))
            field_number(object, score_info(score)->name, outcome->scores[score]);
    if (task == TASK_CLASSIFICATION) {
        field_count(object, "errors", outcome->errors);
        field_count(object, "tied_votes", outcome->settled);
    }
    if (outcome->blind)
        field_count(object, "empty_radius", outcome->blind);
}

void setting_field(const Setting *setting, const Settings *settings, const Table *table,
                   json_t *object)
{
    Arena arena = {0};
    const char *text = setting_text(setting, settings, table, &arena);
    double number;
    if (!setting_is_numeric(setting) || !number_parse(text, &number))
        field_text(object, setting->name, text);
    else if (setting->type == SETTING_COUNT || setting->type == SETTING_SIZE)
        field_count(object, setting->name, (size_t)number);
    else
        field_number(object, setting->name, number);
    arena_free(&arena);
}

static Value field_value(const json_t *field)
{
    if (json_is_boolean(field))
        return TEXT(json_is_true(field) ? "yes" : "no");
    return json_is_string(field) ? TEXT(json_string_value(field))
                                 : NUMBER(json_is_number(field) ? json_number_value(field) : NAN);
}

void study_data_from(Result *result, json_t *objects)
{
    json_t *names = json_object(), *object, *field;
    const char *name;
    size_t index;
    json_array_foreach (objects, index, object)
        json_object_update_missing(names, object);
    Grid *grid = result_data(result, NULL);
    json_object_foreach (names, name, field)
        grid_heading(grid, name);
    json_array_foreach (objects, index, object)
        json_object_foreach (names, name, field)
            grid_add(grid, field_value(json_object_get(object, name)));
    json_decref(names);
}

const char *study_interval(Call *call, double accuracy, size_t rows)
{
    Interval interval = statistics_wilson(accuracy, rows);
    json_object_set_new(call->result->fields, "interval",
                        json_pack("[ff]", interval.low, interval.high));
    return arena_format(call->arena, " (95%% interval %s to %s)",
                        score_text(SCORE_ACCURACY, interval.low, call->arena),
                        score_text(SCORE_ACCURACY, interval.high, call->arena));
}

Value score_value(Score score, double number)
{
    return score_info(score)->percent ? PERCENT(number) : NUMBER(number);
}

const char *score_text(Score score, double number, Arena *arena)
{
    if (isnan(number))
        return "undefined";
    if (score_info(score)->lower_is_better) // in the target's own units
        return arena_format(arena, "%s", number_brief(number).text);
    if (!score_info(score)->percent)
        return arena_format(arena, "%.3f", number);
    // An error or two among thousands must not round to 100%.
    return arena_format(arena, "%.*f%%", number > 0.999 && number < 1 ? 3 : 1, 100 * number);
}

Value target_value(const Problem *problem, double target)
{
    return problem->task == TASK_REGRESSION ? NUMBER(target)
                                            : TEXT(problem->labels.items[(size_t)target]);
}

const char *target_text(const Problem *problem, double target, Arena *arena)
{
    return problem->task == TASK_REGRESSION ? arena_format(arena, "%s", number_brief(target).text)
                                            : problem->labels.items[(size_t)target];
}

json_t *target_field(const Problem *problem, double target)
{
    return problem->task == TASK_REGRESSION ? field_from_number(target)
                                            : json_string(problem->labels.items[(size_t)target]);
}

Value cell_value(const Table *table, size_t row, size_t column)
{
    double cell = table_row(table, row)[column];
    NumberText unused;
    return table->columns[column].level_count ? TEXT(table_text(table, row, column, &unused))
                                              : NUMBER(cell);
}
