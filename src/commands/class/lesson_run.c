#include "lesson_run.h"

#include "knnlab/base/number.h"

#include <math.h>
#include <string.h>

static const double two_decimals = 0.005;

// The context is the transcript whose last entry gets the result, or NULL to drop it.
static bool record_result(void *context, Result *result, Error *error)
{
    (void)error;
    LessonTranscript *transcript = context;
    if (!transcript)
        return true;
    LessonEntry *entry = &transcript->entries[transcript->entry_count - 1];
    ARENA_PUSH(&transcript->arena, entry->results, entry->result_count, result_retain(result));
    return true;
}

static bool fail_at(const LessonRun *run, size_t line)
{
    script_name_place(run->call->error, run->file->path, line);
    return false;
}

static const char *fill(LessonRun *run, LessonText text, FillKind kind, Arena *arena)
{
    const char *filled = expression_fill(&run->scope, text.text, kind, arena, run->call->error);
    if (!filled)
        fail_at(run, text.line);
    return filled;
}

const char *lesson_text(LessonRun *run, const LessonStep *step, Arena *arena)
{
    FillKind kind = lesson_step_is_text(step) ? FILL_PROSE : FILL_COMMAND;
    return fill(run, (LessonText){step->text, step->line}, kind, arena);
}

static bool run_unseen(LessonRun *run, const char *line)
{
    Host host = unseen_host(run->call, record_result, NULL);
    return line && scope_execute(&run->scope, line, &host, run->call->error);
}

static bool do_let(LessonRun *run, const LessonStep *step)
{
    json_t *value = expression_value(&run->scope, step->text, run->call->error);
    if (value)
        json_object_set_new(run->scope.names, step->name, value);
    return value != NULL;
}

static bool do_require(LessonRun *run, const LessonStep *step)
{
    bool holds;
    if (!expression_holds(&run->scope, step->text, &holds, run->call->error))
        return false;
    if (holds)
        return true;
    run->has_unmet_requirement = true;
    return FAIL(run->call->error, "the lesson requires %s, which does not hold", step->text);
}

bool lesson_do(LessonRun *run, const LessonStep *step, const char *line, const Host *host)
{
    Arena arena = {0};
    bool ok;
    if (step->kind == LESSON_LET)
        ok = do_let(run, step);
    else if (step->kind == LESSON_REQUIRE)
        ok = do_require(run, step);
    else if (line)
        ok = scope_execute(&run->scope, line, host, run->call->error);
    else
        ok = run_unseen(run, lesson_text(run, step, &arena));
    arena_free(&arena);
    return ok || fail_at(run, step->line);
}

static void find_classes(Session *session, Answer *answer, Arena *arena)
{
    const Table *table = session_table(session);
    Arena scratch = {0};
    Problem problem;
    Error unused; // then the label is no class
    if (settings_whole_problem(session_settings(session), table, &problem, &scratch, &unused) &&
        strings_contain(problem.labels, answer->typed)) {
        for (size_t i = 0; i < problem.labels.count; i++)
            strings_format(&answer->classes, arena, "%s", problem.labels.items[i]);
        answer->noun = arena_format(arena, "%s", table->columns[problem.target].name);
    }
    arena_free(&scratch);
}

static bool find_labels(LessonRun *run, const LessonQuestion *question, Answer *answer,
                        Arena *arena)
{
    json_t *value = expression_value(&run->scope, question->expression.text, run->call->error);
    if (!value)
        return false;
    for (size_t i = 0; i < json_array_size(value); i++)
        strings_add(&answer->accepted, arena, expression_text(json_array_get(value, i), arena));
    if (!json_is_array(value) && !json_is_object(value) && !json_is_null(value))
        strings_add(&answer->accepted, arena, expression_text(value, arena));
    json_decref(value);
    if (answer->accepted.count == 0)
        return FAIL(run->call->error, "'%s' gives no label", question->expression.text);
    answer->text = strings_join(answer->accepted, " or ", arena);
    answer->typed = answer->accepted.items[0];
    find_classes(run->call->session, answer, arena);
    return true;
}

static bool find_number(LessonRun *run, const LessonQuestion *question, Answer *answer,
                        Arena *arena)
{
    Error *error = run->call->error;
    const char *tolerance = question->tolerance;
    answer->tolerance = two_decimals;
    if (!expression_number(&run->scope, question->expression.text, &answer->number, error))
        return false;
    if (tolerance && !expression_number(&run->scope, tolerance, &answer->tolerance, error))
        return false;
    if (answer->tolerance < 0)
        return FAIL(error, "a tolerance cannot be below 0");
    answer->is_share = tolerance && strchr(tolerance, '%');
    if (answer->is_share)
        answer->text = expression_percent(answer->number, arena);
    else
        answer->text = arena_format(arena, "%s", number_brief(answer->number).text);
    if (answer_mark(answer, answer->text) != ANSWER_RIGHT)
        answer->text = arena_format(arena, "%s", number_exact(answer->number).text);
    answer->typed = answer->text;
    return true;
}

static bool find_choices(LessonRun *run, const LessonQuestion *question, Answer *answer,
                         Arena *arena)
{
    bool holds[MOST_CHOICES] = {0}, any_holds = false;
    for (size_t i = 0; i < question->choice_count; i++) {
        const LessonChoice *choice = &question->choices[i];
        if (choice->condition &&
            !expression_holds(&run->scope, choice->condition, &holds[i], run->call->error))
            return fail_at(run, choice->text.line);
        any_holds |= holds[i];
    }
    Strings right = {0};
    for (size_t i = 0; i < question->choice_count; i++) {
        const char *text = fill(run, question->choices[i].text, FILL_PROSE, arena);
        if (!text)
            return false;
        strings_add(&answer->choices, arena, text);
        if (question->choices[i].condition ? !holds[i] : any_holds)
            continue;
        strings_format(&answer->accepted, arena, "%c", answer_letter(i));
        strings_format(&right, arena, "%c) %s", answer_letter(i), text);
    }
    if (right.count == 0)
        return FAIL(run->call->error, "none of the choices of this question is right");
    answer->text = strings_join(right, " or ", arena);
    answer->typed = answer->accepted.items[0];
    return true;
}

static bool check_solution(LessonRun *run, const LessonQuestion *question)
{
    bool holds;
    if (!expression_holds(&run->scope, question->expression.text, &holds, run->call->error))
        return false;
    if (holds)
        return true;
    run->has_unmet_requirement = true;
    run->missed_goals++;
    return FAIL(run->call->error, "the solution does not reach this goal");
}

static bool find_right_answer(LessonRun *run, const LessonQuestion *question, Answer *answer,
                              Arena *arena)
{
    switch (question->kind) {
    case QUESTION_LABEL:
        return find_labels(run, question, answer, arena);
    case QUESTION_NUMBER:
        return find_number(run, question, answer, arena);
    case QUESTION_CHOICE:
        return find_choices(run, question, answer, arena);
    default:
        return check_solution(run, question);
    }
}

// Its solution, or else the steps between it and the next text.
static bool run_commands_of(LessonRun *run, const LessonStep *step, Answer *answer, Arena *arena)
{
    LessonText solution = step->question->solution;
    if (solution.text) {
        answer->text = answer->typed = fill(run, solution, FILL_COMMAND, arena);
        return run_unseen(run, answer->text) || fail_at(run, solution.line);
    }
    const LessonStep *end = run->file->steps + run->file->step_count;
    for (step++; step < end && !lesson_step_is_text(step); step++)
        if (!lesson_do(run, step, NULL, NULL))
            return false;
    return true;
}

static bool work_out(LessonRun *run, const LessonStep *step, Answer *answer, Arena *arena)
{
    const LessonQuestion *question = step->question;
    if (!run_commands_of(run, step, answer, arena))
        return false;
    if (!find_right_answer(run, question, answer, arena))
        return fail_at(run, question->expression.text ? question->expression.line : step->line);
    for (size_t i = 0; i < question->hint_count; i++) {
        const char *hint = fill(run, question->hints[i], FILL_PROSE, arena);
        if (!hint)
            return false;
        strings_add(&answer->hints, arena, hint);
    }
    if (!question->working.text)
        return true;
    answer->working = fill(run, question->working, FILL_PROSE, arena);
    return answer->working != NULL;
}

bool lesson_answer(LessonRun *run, const LessonStep *step, Answer *answer, Arena *arena)
{
    *answer = (Answer){.kind = step->question->kind};
    if (answer->kind == QUESTION_OPEN)
        return true;
    Session *session = run->call->session;
    Script trial = {.path = run->file->path, .text = "", .is_rehearsal = true};
    if (!script_enter(session, &trial, run->call->error))
        return false;
    const History *before = session_copy_history(session, arena);
    Scope scope = scope_copy(&run->scope);
    bool ok = work_out(run, step, answer, arena);
    scope_free(&run->scope);
    run->scope = scope;
    session_restore(session, before);
    script_leave(session);
    return ok;
}

bool lesson_begin(LessonRun *run, Call *call, const LessonFile *file, size_t seed)
{
    *run = (LessonRun){.call = call,
                       .file = file,
                       .script = {.path = file->path, .text = file->text, .is_lesson = true}};
    Session *session = call->session;
    if (!script_enter(session, &run->script, call->error))
        return false;
    run->own = session_copy_history(session, call->arena);
    run->scope = scope_new(session, seed);
    session_start_over(session);
    if (seed == session_settings(session)->split.seed)
        return true;
    Host host = unseen_host(call, record_result, NULL);
    if (session_execute(session, arena_format(call->arena, "seed %zu", seed), &host, call->error))
        return true;
    lesson_end(run);
    return false;
}

void lesson_end(LessonRun *run)
{
    scope_free(&run->scope);
    session_restore(run->call->session, run->own);
    script_leave(run->call->session);
}

bool lesson_transcribe_step(LessonRun *run, const LessonStep *step, LessonTranscript *transcript)
{
    if (!lesson_step_is_text(step) && step->kind != LESSON_COMMAND)
        return lesson_do(run, step, NULL, NULL);
    Arena *arena = &transcript->arena;
    LessonEntry entry = {.step = step, .text = lesson_text(run, step, arena)};
    if (!entry.text)
        return false;
    if (step->question && !lesson_answer(run, step, &entry.answer, arena))
        return false;
    ARENA_PUSH(arena, transcript->entries, transcript->entry_count, entry);
    Host host = unseen_host(run->call, record_result, transcript);
    return step->kind != LESSON_COMMAND || lesson_do(run, step, entry.text, &host);
}

static bool transcribe_steps(LessonRun *run, LessonTranscript *transcript)
{
    for (size_t i = 0; i < run->file->step_count && !session_has_quit(run->call->session); i++)
        if (!lesson_transcribe_step(run, &run->file->steps[i], transcript))
            return false;
    return true;
}

bool lesson_transcribe(Call *call, const LessonFile *file, size_t seed,
                       LessonTranscript *transcript)
{
    *transcript = (LessonTranscript){0};
    LessonRun run;
    if (!lesson_begin(&run, call, file, seed))
        return false;
    run.script.is_rehearsal = true;
    bool ok = transcribe_steps(&run, transcript);
    transcript->has_skipped_write = run.script.has_skipped_write;
    lesson_end(&run);
    return ok;
}

void lesson_transcript_free(LessonTranscript *transcript)
{
    for (size_t i = 0; i < transcript->entry_count; i++)
        for (size_t j = 0; j < transcript->entries[i].result_count; j++)
            result_release(transcript->entries[i].results[j]);
    arena_free(&transcript->arena);
    *transcript = (LessonTranscript){0};
}
