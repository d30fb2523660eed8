// A picker of the bundled and the generated datasets. Its scroll position is the choice.
#include "knnlab/data/datasets.h"
#include "knnlab/data/table/generators.h"
#include "ui/workbench/draw.h"

#include <assert.h>
#include <sys/param.h>

enum { NAME_WIDTH = 13 };

typedef struct {
    const char *command, *name, *description;
} DatasetChoice;

typedef struct {
    DatasetChoice *items;
    size_t count;
} DatasetChoices;

static DatasetChoices list_choices(Arena *arena)
{
    DatasetChoices list = {0};
    for (size_t i = 0; dataset_at(i); i++)
        ARENA_PUSH(arena, list.items, list.count,
                   (DatasetChoice){"load", dataset_at(i)->name, dataset_at(i)->description});
    for (size_t i = 0; generator_at(i); i++)
        ARENA_PUSH(
            arena, list.items, list.count,
            (DatasetChoice){"generate", generator_at(i)->name, generator_at(i)->description});
    assert(list.count > 0);
    return list;
}

static int limit_choice(Pane *pane, DatasetChoices list)
{
    pane->scroll = MIN(pane->scroll, (long)list.count - 1);
    return (int)pane->scroll;
}

static const char *draw(Workbench *bench, Pane *pane, const Canvas *whole)
{
    Canvas canvas = draw_title(whole, "Datasets");
    DatasetChoices list = list_choices(&bench->scratch);
    int chosen = limit_choice(pane, list), first = MAX(0, chosen + 1 - canvas.height);
    for (int i = first; i < (int)list.count; i++) {
        Canvas line = canvas_part(&canvas, 0, i - first, canvas.width, 1);
        draw_choice(&line, list.items[i].name, NAME_WIDTH, list.items[i].description, i == chosen);
    }
    return "For a file of your own, go back and type :load FILE";
}

static void load_choice(Workbench *bench, Input input)
{
    (void)input;
    DatasetChoices list = list_choices(&bench->scratch);
    DatasetChoice choice = list.items[limit_choice(bench->shown, list)];
    workbench_show(bench, bench->tab);
    commands_issue(bench, "%s %s", choice.command, choice.name);
}

static const Key key_load = {
    .codes = {INPUT_ENTER},
    .act = load_choice,
    .hint = "Enter load",
};

const View view_datasets = {
    .name = "datasets",
    .key = 'd',
    .is_overlay = true,
    .help = "pick a dataset",
    .hint = "d data",
    .draw = draw,
    .keys = {&key_choose, &key_load},
};
