// The list of commands, in the order of `help commands`. X(load) stands for `command_load`.
#include "knnlab/commands/commands.h"

#include "knnlab/shell/command.h"

// clang-format off
#define DATA_COMMANDS(X) \
    X(load) \
    X(generate) \
    X(datasets) \
    X(info) \
    X(head) \
    X(audit) \
    X(new) \
    X(add) \
    X(remove) \
    X(order) \
    X(write)

#define SETTING_COMMANDS(X) \
    X(set) \
    X(settings) \
    X(metrics) \
    X(define) \
    X(reset) \
    X(undo)

#define EXPERIMENT_COMMANDS(X) \
    X(eval) \
    X(holdout) \
    X(cv) \
    X(sweep) \
    X(compare) \
    X(study) \
    X(tune) \
    X(importance) \
    X(select)

#define INSPECTION_COMMANDS(X) \
    X(predict) \
    X(distance) \
    X(axioms) \
    X(explain) \
    X(mistakes) \
    X(plot)

#define SESSION_COMMANDS(X) \
    X(export) \
    X(report) \
    X(save) \
    X(resume) \
    X(run) \
    X(lesson) \
    X(homework) \
    X(mark) \
    X(tui) \
    X(help) \
    X(quit)

#define DECLARE(name) extern const Command command_##name;
#define ADDRESS(name) &command_##name,

DATA_COMMANDS(DECLARE)
SETTING_COMMANDS(DECLARE)
EXPERIMENT_COMMANDS(DECLARE)
INSPECTION_COMMANDS(DECLARE)
SESSION_COMMANDS(DECLARE)

static const CommandGroup groups[] = {
    {"data", (const Command *const[]){DATA_COMMANDS(ADDRESS) NULL}},
    {"settings", (const Command *const[]){SETTING_COMMANDS(ADDRESS) NULL}},
    {"experiments", (const Command *const[]){EXPERIMENT_COMMANDS(ADDRESS) NULL}},
    {"looking closer", (const Command *const[]){INSPECTION_COMMANDS(ADDRESS) NULL}},
    {"session", (const Command *const[]){SESSION_COMMANDS(ADDRESS) NULL}},
};
// clang-format on

const CommandList knnlab_commands = {
    .groups = groups,
    .group_count = COUNT_OF(groups),
    .for_settings = &command_set,
};
