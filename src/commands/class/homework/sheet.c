#include "sheet.h"

enum { MOST_DRAWS = 20000, STUDENT_SEEDS = 99999999 };
// Such a draw runs whole evaluations, so a goal that is out of reach would take minutes to show.
enum { MOST_MISSED_GOALS = 100 };

bool question_is_marked(QuestionKind kind)
{
    return kind != QUESTION_OPEN && kind != QUESTION_GOAL;
}

static Random student_random(size_t seed, const char *student)
{
    uint64_t hash = 0;
    for (const char *at = student; *at; at++)
        hash = random_mix(hash + (unsigned char)*at);
    return random_start(seed, hash);
}

typedef struct {
    const LessonStep *first, *end;
} ProblemSteps;

static bool may_change_session(const LessonStep *step)
{
    return step->kind == LESSON_COMMAND || step->kind == LESSON_HIDDEN;
}

// Most draws fail before any command, so the session is copied only once one is reached.
static bool run_steps(LessonRun *run, ProblemSteps steps, LessonTranscript *problem,
                      const History **before, Arena *arena)
{
    Call *call = run->call;
    run->has_unmet_requirement = false;
    if (!progress_check(call->host->progress, call->error))
        return false;
    for (const LessonStep *step = steps.first; step < steps.end; step++) {
        if (!*before && may_change_session(step))
            *before = session_copy_history(call->session, arena);
        if (!session_has_quit(call->session) && !lesson_transcribe_step(run, step, problem))
            return false;
    }
    return true;
}

// A failure takes back all but the random numbers, so that the next draw differs.
static bool draw_once(LessonRun *run, ProblemSteps steps, LessonTranscript *problem)
{
    Arena arena = {0};
    const History *before = NULL;
    Scope scope = scope_copy(&run->scope);
    bool ok = run_steps(run, steps, problem, &before, &arena);
    if (before && ok)
        history_release(before);
    else if (before)
        session_restore(run->call->session, before);
    arena_free(&arena);
    if (ok) {
        scope_free(&scope);
        return true;
    }
    scope.random = run->scope.random;
    scope_free(&run->scope);
    run->scope = scope;
    lesson_transcript_free(problem);
    return false;
}

static bool draw_problem(LessonRun *run, ProblemSteps steps, LessonTranscript *problem)
{
    size_t draws = 0;
    run->missed_goals = 0;
    for (; draws < MOST_DRAWS && run->missed_goals < MOST_MISSED_GOALS; draws++) {
        uint64_t state = run->scope.random.state;
        if (draw_once(run, steps, problem))
            return true;
        if (!run->has_unmet_requirement || run->scope.random.state == state)
            return false;
    }
    error_hint(run->call->error, "none of %zu draws met all that this problem requires", draws);
    return false;
}

static bool draw_problems(LessonRun *run, HomeworkSheet *sheet)
{
    const LessonStep *end = run->file->steps + run->file->step_count;
    for (ProblemSteps steps = {.first = run->file->steps}; steps.first < end;
         steps.first = steps.end) {
        steps.end = steps.first + 1;
        while (steps.end < end && steps.end->kind != LESSON_HEADING)
            steps.end++;
        LessonTranscript problem = {0};
        if (!draw_problem(run, steps, &problem))
            return false;
        ARENA_PUSH(&sheet->arena, sheet->problems, sheet->problem_count, problem);
    }
    return true;
}

static void list_items(HomeworkSheet *sheet)
{
    size_t questions = 0;
    const char *heading = "";
    for (size_t i = 0; i < sheet->problem_count; i++) {
        const LessonTranscript *problem = &sheet->problems[i];
        size_t earlier_questions = questions;
        for (size_t j = 0; j < problem->entry_count; j++) {
            const LessonEntry *entry = &problem->entries[j];
            bool is_heading = entry->step->kind == LESSON_HEADING;
            if (is_heading && i == 0) {
                sheet->title = entry->text;
                continue;
            }
            if (is_heading)
                heading = entry->text;
            SheetItem item = {.entry = entry, .problem = heading};
            if (entry->step->question)
                item.number = ++questions;
            else
                item.is_key_only = questions > earlier_questions;
            ARENA_PUSH(&sheet->arena, sheet->items, sheet->item_count, item);
        }
    }
}

bool sheet_draw(Call *call, const LessonFile *file, size_t seed, const char *student,
                HomeworkSheet *sheet)
{
    Random random = student_random(seed, student);
    *sheet = (HomeworkSheet){.student = student, .title = "Homework"};
    sheet->seed = 1 + random_below(&random, STUDENT_SEEDS);
    LessonRun run;
    if (!lesson_begin(&run, call, file, sheet->seed))
        return false;
    run.script.is_rehearsal = true;
    // Two students may get the same short seed, and still have different problems.
    run.scope.random = random;
    bool ok = draw_problems(&run, sheet);
    lesson_end(&run);
    if (ok)
        list_items(sheet);
    return ok;
}

void sheet_free(HomeworkSheet *sheet)
{
    for (size_t i = 0; i < sheet->problem_count; i++)
        lesson_transcript_free(&sheet->problems[i]);
    arena_free(&sheet->arena);
    *sheet = (HomeworkSheet){0};
}
