// Checks by simulation that intervals cover the truth, and that comparisons neither invent
// differences nor miss real ones. knnlab-method(7) says what the truth is, and has the figures.
// Usage: calibrate SEEDS [all], where `all` lists the coverage for each kind of data and k.
#include "knnlab/base/parallel.h"
#include "knnlab/core/evaluate/comparison.h"
#include "sources.h"

#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/param.h>

enum { NEW_ROWS = 2400, MOST_METHODS = 25 };

static const double least_coverage = 0.935, most_coverage = 0.99, most_false_differences = 0.06;

static const Source sources[] = {
    {.name = "overlapping", .generator = "gaussians", .rows = 200, .noise = 1},
    {.name = "noise", .generator = "gaussians", .rows = 100, .noise = 1000},
    {.name = "three classes", .generator = "blobs", .rows = 150, .dims = 5, .noise = 1.2},
    {.name = "moons", .generator = "moons", .rows = 100, .noise = 0.3},
    {.name = "rare class", .generator = "gaussians", .rows = 300, .noise = 1, .rarity = 0.8},
    {.name = "groups", .generator = "gaussians", .rows = 160, .noise = 1, .largest_group = 6},
    {.name = "sine", .generator = "sine", .rows = 100, .noise = 0.3},
    {.name = "sine in 4 features", .generator = "sine", .rows = 200, .dims = 4, .noise = 0.3},
};
static const char *const covered[] = {"k 1", "k 5", "k 25"};

// A test file is scored as a holdout is.
static const char *const splits[] = {
    "split holdout",
    "split holdout repeats 3",
    "split cv",
    "split cv folds 5 repeats 3",
    "split loo",
    "split holdout sample ordered",
    "split cv folds 2 sample ordered",
};

// On noise, the methods of a family are equally good.
typedef struct {
    Source source;
    const char *methods; // between commas
    bool differs_in_f1;  // which rewards predicting both classes
} Family;

static const Family families[] = {
    {{.generator = "gaussians", .rows = 100, .noise = 1000}, "k 1,k 65", true},
    {{.generator = "gaussians", .rows = 100, .noise = 1000}, "k 1,k 5,k 25,metric hamming", true},
    {{.generator = "gaussians", .rows = 100, .dims = 5, .noise = 1000},
     "metric euclidean,metric manhattan,metric chebyshev,metric cosine",
     false},
    {{.generator = "gaussians", .rows = 120, .noise = 1000, .largest_group = 6}, "k 1,k 25", true},
    {{.generator = "sine", .rows = 100, .dims = 5, .noise = 1000},
     "metric euclidean,metric manhattan,metric chebyshev,metric cosine",
     false},
    {{.generator = "sine", .rows = 100, .dims = 5, .noise = 1000},
     "k 1 metric chebyshev,k 1 metric cosine",
     false},
};

typedef struct {
    atomic_size_t hits, tries;
} Tally;

typedef struct {
    Tally covers[COUNT_OF(sources)][COUNT_OF(covered)];
    Tally covers_differences;
    Tally false_differences[COUNT_OF(families)];
} Cell;

typedef struct {
    Cell cells[COUNT_OF(splits)][SCORE_COUNT];
    Tally power_of_pair, power_of_range;
} Study;

typedef struct {
    Method items[MOST_METHODS];
    size_t count;
} Methods;

typedef struct {
    double scores[COUNT_OF(covered)][SCORE_COUNT];
} Truth;

static void tally(Tally *tally, bool hit)
{
    tally->hits += hit;
    tally->tries++;
}

static double rate(const Tally *tally)
{
    return (double)tally->hits / (double)tally->tries;
}

static bool contains(Interval interval, double value)
{
    return interval.low <= value && value <= interval.high;
}

static void add_method(Methods *methods, Draw *draw, const char *words)
{
    methods->items[methods->count++] = draw_settings(draw, words).method;
}

static Comparison compare_with_best(Draw *draw, const Experiment *experiment,
                                    const Evaluation *evaluation, size_t *best)
{
    Score score = experiment->score;
    const Outcome *outcomes = evaluation->outcomes;
    *best = 0;
    for (size_t i = 1; i < evaluation->outcome_count; i++)
        if (score_better(score, outcomes[i].scores[score], outcomes[*best].scores[score]))
            *best = i;
    Error error;
    Comparison comparison;
    require(
        comparison_run(experiment, evaluation, &outcomes[*best], &comparison, &draw->arena, &error),
        &error);
    return comparison;
}

// Evaluates for the experiment's score, unless the evaluation at hand already has it. Taking the
// scores from the last one down needs the fewest evaluations.
static void evaluate_once(Draw *draw, const Experiment *experiment, const Methods *methods,
                          Evaluation *evaluation)
{
    Error error;
    if (!evaluation->outcomes || !evaluation->outcomes->uncertainties[experiment->score])
        require(
            evaluate(experiment, methods->items, methods->count, evaluation, &draw->arena, &error),
            &error);
}

static Experiment experiment_on(Draw *draw, const char *split)
{
    return (Experiment){.problem = &draw->problem,
                        .plan = draw_settings(draw, split).split,
                        .score = score_default(draw->problem.task),
                        .intervals = INTERVALS_OF_ALL_SCORES};
}

static bool tests_every_row(const SplitPlan *plan)
{
    return plan->kind != SPLIT_HOLDOUT && plan->sample != SAMPLE_ORDERED;
}

// The mean score on new rows of the models of a split's repeats and folds.
static Truth measure_truth(Draw *draw, const SplitPlan *plan, const Methods *methods)
{
    Error error;
    Truth truth = {0};
    size_t folds = plan->kind == SPLIT_CV ? plan->folds : 1;
    size_t models = folds * split_repeats(plan), each = NEW_ROWS / models;
    for (size_t model = 0; model < models; model++) {
        Split split;
        require(split_draw(&split, &draw->problem, plan, model / folds, &draw->arena, &error),
                &error);
        Problem problem = draw->problem;
        require(split_training(&split, split.fold_starts[model % folds], &problem.rows,
                               &draw->arena, &error),
                &error);
        problem.file_rows = (Rows){draw->new_rows.items + model * each, each};
        Experiment experiment = {.problem = &problem,
                                 .plan.kind = SPLIT_FILE,
                                 .score = score_default(problem.task),
                                 .keep_answers = true,
                                 .keep_shares = true};
        Evaluation evaluation = {0};
        evaluate_once(draw, &experiment, methods, &evaluation);
        for (size_t method = 0; method < methods->count; method++) {
            double scores[SCORE_COUNT];
            score_answers(evaluation.outcomes[method].answers, scores);
            for (Score score = 0; score < SCORE_COUNT; score++)
                truth.scores[method][score] += scores[score] / (double)models;
        }
    }
    return truth;
}

static void check_intervals(Cell *cell, size_t source, Draw *draw, const Experiment *experiment,
                            const Evaluation *evaluation, const Truth *truth)
{
    Score score = experiment->score;
    size_t best;
    Comparison comparison = compare_with_best(draw, experiment, evaluation, &best);
    bool covers_all = true;
    for (size_t i = 0; i < evaluation->outcome_count; i++) {
        Interval interval = evaluation_interval(evaluation, &evaluation->outcomes[i], score);
        tally(&cell->covers[source][i], contains(interval, truth->scores[i][score]));
        if (i != best)
            covers_all &= contains(comparison.differences[i].interval,
                                   truth->scores[i][score] - truth->scores[best][score]);
    }
    tally(&cell->covers_differences, covers_all);
}

static void measure_coverage(Study *study, size_t source, size_t seed)
{
    Draw draw = draw_start(&sources[source], NEW_ROWS, seed);
    Methods methods = {0};
    for (size_t i = 0; i < COUNT_OF(covered); i++)
        add_method(&methods, &draw, covered[i]);
    Truth of_all_rows = measure_truth(&draw, &(SplitPlan){.kind = SPLIT_TRAIN}, &methods);
    for (size_t split = 0; split < COUNT_OF(splits); split++) {
        Experiment experiment = experiment_on(&draw, splits[split]);
        Truth truth = tests_every_row(&experiment.plan)
                          ? of_all_rows
                          : measure_truth(&draw, &experiment.plan, &methods);
        Evaluation evaluation = {0};
        for (Score score = SCORE_COUNT; score-- > 0;) {
            experiment.score = score;
            if (score_info(experiment.score)->task != draw.problem.task)
                continue;
            evaluate_once(&draw, &experiment, &methods, &evaluation);
            check_intervals(&study->cells[split][experiment.score], source, &draw, &experiment,
                            &evaluation, &truth);
        }
    }
    draw_free(&draw);
}

static bool finds_difference(Draw *draw, const Experiment *experiment, const Methods *methods,
                             Evaluation *evaluation)
{
    size_t best;
    evaluate_once(draw, experiment, methods, evaluation);
    return compare_with_best(draw, experiment, evaluation, &best).worse_count > 0;
}

static Methods with_possible_k(Methods methods, const Experiment *experiment)
{
    Error error;
    size_t rows;
    require(experiment_training_rows(experiment, &rows, &error), &error);
    for (size_t i = 0; i < methods.count; i++)
        methods.items[i].vote.k = MIN(methods.items[i].vote.k, rows);
    return methods;
}

static void measure_false_differences(Study *study, size_t index, size_t seed)
{
    const Family *family = &families[index];
    Draw draw = draw_start(&family->source, 0, seed);
    Methods methods = {0};
    Strings listed = strings_split(family->methods, ',', &draw.arena);
    for (size_t i = 0; i < listed.count; i++)
        add_method(&methods, &draw, listed.items[i]);
    for (size_t split = 0; split < COUNT_OF(splits); split++) {
        Experiment experiment = experiment_on(&draw, splits[split]);
        Methods fitting = with_possible_k(methods, &experiment);
        Evaluation evaluation = {0};
        for (Score score = SCORE_COUNT; score-- > 0;) {
            if (score_info(score)->task != draw.problem.task)
                continue;
            if (score == SCORE_F1 && family->differs_in_f1)
                continue;
            experiment.score = score;
            tally(&study->cells[split][score].false_differences[index],
                  finds_difference(&draw, &experiment, &fitting, &evaluation));
        }
    }
    draw_free(&draw);
}

static void measure_power(Study *study, size_t seed)
{
    Draw draw = draw_start(&(Source){.generator = "gaussians", .rows = 200, .noise = NAN}, 0, seed);
    Experiment experiment = experiment_on(&draw, "split cv repeats 10");
    experiment.intervals = INTERVALS_OF_CHOSEN_SCORE;
    Methods range = {0};
    for (size_t k = 1; k <= MOST_METHODS; k++)
        add_method(&range, &draw, arena_format(&draw.arena, "k %zu", k));
    Evaluation evaluation = {0};
    tally(&study->power_of_range, finds_difference(&draw, &experiment, &range, &evaluation));
    evaluation.outcomes[1] = evaluation.outcomes[MOST_METHODS - 1];
    evaluation.outcome_count = 2;
    tally(&study->power_of_pair, finds_difference(&draw, &experiment, &range, &evaluation));
    draw_free(&draw);
}

static void run_seed(void *study, size_t index, size_t worker)
{
    (void)worker;
    for (size_t source = 0; source < COUNT_OF(sources); source++)
        measure_coverage(study, source, index + 1);
    for (size_t family = 0; family < COUNT_OF(families); family++)
        measure_false_differences(study, family, index + 1);
    measure_power(study, index + 1);
}

// Prints a figure, with a mark if it is out of bounds, and returns the number of misses.
static size_t show(double value, double least, double most)
{
    bool holds = value >= least && value <= most;
    printf("%9.1f%%%c", 100 * value, holds ? ' ' : '!');
    return !holds;
}

static size_t show_cell(const Cell *cell, bool lists_all)
{
    Tally all = {0};
    double lowest = 1, highest = 0, most_false = 0;
    for (size_t source = 0; source < COUNT_OF(sources); source++) {
        for (size_t k = 0; k < COUNT_OF(covered); k++) {
            const Tally *own = &cell->covers[source][k];
            all.hits += own->hits;
            all.tries += own->tries;
            lowest = fmin(lowest, rate(own));
            highest = fmax(highest, rate(own));
        }
    }
    for (size_t family = 0; family < COUNT_OF(families); family++)
        most_false = fmax(most_false, rate(&cell->false_differences[family]));
    size_t misses = show(rate(&all), least_coverage, most_coverage);
    misses += show(lowest, 0, 1);
    misses += show(highest, 0, 1);
    misses += show(rate(&cell->covers_differences), least_coverage, 1);
    misses += show(most_false, 0, most_false_differences);
    putchar('\n');
    for (size_t source = 0; source < COUNT_OF(sources) && lists_all; source++) {
        if (!cell->covers[source]->tries)
            continue;
        printf("    %-20s", sources[source].name);
        for (size_t k = 0; k < COUNT_OF(covered); k++)
            printf("  %s: %.1f%%", covered[k], 100 * rate(&cell->covers[source][k]));
        putchar('\n');
    }
    return misses;
}

int main(int count, char **arguments)
{
    static Study study;
    size_t seeds = count > 1 ? strtoul(arguments[1], NULL, 10) : 0, misses = 0;
    if (seeds == 0) {
        fputs("usage: calibrate SEEDS [all]\n", stderr);
        return 2;
    }
    parallel_for(seeds, run_seed, &study);
    for (size_t split = 0; split < COUNT_OF(splits); split++) {
        printf("\n%s\n%10s%10s %10s %10s %10s %10s\n", splits[split], "", "coverage", "lowest",
               "highest", "of gaps", "false gaps");
        for (Score score = 0; score < SCORE_COUNT; score++) {
            printf("%-10s", score_info(score)->name);
            misses += show_cell(&study.cells[split][score], count > 2);
        }
    }
    printf("\npower, k 1 against 25");
    misses += show(rate(&study.power_of_pair), 0.45, 1);
    printf("\npower, k 1..25       ");
    misses += show(rate(&study.power_of_range), 0.12, 1);
    printf("\n\n%zu seeds, %zu figures out of bounds\n", seeds, misses);
    return misses > 0;
}
