// The textbook's k-d tree on two axes: how it is built, and how a query searches it.
#include "tree_picture.h"

#include "commands/common/arguments.h"
#include "commands/common/evaluation.h"
#include "commands/common/heading.h"

static const char *row_text(const TreePicture *picture, const TextbookNode *node)
{
    return arena_format(picture->call->arena, "row %zu (%s, %s)", tree_row_number(picture, node),
                        number_brief(tree_coordinate(picture, node, 0)).text,
                        number_brief(tree_coordinate(picture, node, 1)).text);
}

static const char *cut_text(const TreePicture *picture, const TextbookNode *node)
{
    return arena_format(picture->call->arena, "%s = %s", tree_axis_name(picture, node->column),
                        number_brief(tree_coordinate(picture, node, node->column)).text);
}

static size_t rows_beyond(const TreeStep *step)
{
    const TextbookNode *beyond = step->node->sides[step->side == SIDE_LOW ? SIDE_HIGH : SIDE_LOW];
    return beyond ? beyond->size : 0;
}

static void list_steps(const TreePicture *picture)
{
    Result *result = picture->call->result;
    json_t *list = field_array(result->fields, "steps");
    Listing *listing = result_data(result, "row|distance|radius|gap|skipped");
    for (size_t i = 0; i < picture->steps; i++) {
        const TreeStep *step = &picture->walk.steps[i];
        const double values[] = {(double)tree_row_number(picture, step->node), step->distance,
                                 isinf(step->radius) ? NAN : step->radius, step->gap,
                                 step->crosses ? 0 : (double)rows_beyond(step)};
        json_t *item = field_item(list);
        for (size_t j = 0; j < COUNT_OF(values); j++) {
            field_number(item, listing->headings.items[j], values[j]);
            listing_add(listing, NUMBER(values[j]));
        }
    }
}

static void describe_step(const TreePicture *picture)
{
    Result *result = picture->call->result;
    const TreeStep *step = &picture->walk.steps[picture->steps - 1];
    result_text(result, TONE_PLAIN, "step %zu of %zu: %s is %s away", picture->steps,
                picture->walk.step_count, row_text(picture, step->node),
                number_brief(step->distance).text);
    size_t beyond = rows_beyond(step);
    if (beyond)
        result_text(result, TONE_PLAIN,
                    step->crosses
                        ? "its cut %s is %s away, within reach: search the %zu row%s beyond"
                        : "its cut %s is %s away, too far: skip the %zu row%s beyond",
                    cut_text(picture, step->node), number_brief(step->gap).text, beyond,
                    text_plural(beyond));
}

static void describe_walk(const TreePicture *picture, bool is_stepwise)
{
    Result *result = picture->call->result;
    const TreeStep *nearest = picture->walk.steps;
    for (size_t i = 1; i < picture->steps; i++)
        if (picture->walk.steps[i].distance < nearest->distance)
            nearest = &picture->walk.steps[i];
    list_steps(picture);
    field_count(result->fields, "distances", picture->steps);
    field_count(result->fields, "nearest", tree_row_number(picture, nearest->node));
    if (is_stepwise) {
        describe_step(picture);
        return;
    }
    result_text(result, TONE_GOOD,
                "nearest: %s; measured %zu of %zu rows; visited cells are shaded",
                row_text(picture, nearest->node), picture->steps, picture->model->matrix.rows);
}

static bool describe_cost(Call *call, const TextbookTree *tree, const char *key)
{
    double mean;
    size_t others = tree->rows->rows - 1;
    if (!textbook_tree_mean_cost(tree, call->settings.method.vote.k, call->host->progress, &mean,
                                 call->error))
        return false;
    field_number(call->result->fields, key, mean);
    result_text(call->result, TONE_PLAIN,
                "on %zu features a search takes %.1f distances on average, and a scan %zu",
                tree->rows->columns, mean, others);
    return true;
}

static bool describe_tree(const TreePicture *picture, bool is_stepwise)
{
    Call *call = picture->call;
    if (is_stepwise) {
        const TextbookNode *node = &picture->tree.nodes[picture->steps - 1];
        result_text(call->result, TONE_PLAIN, "step %zu of %zu: cut %zu row%s at %s, through %s",
                    picture->steps, picture->model->matrix.rows, node->size,
                    text_plural(node->size), cut_text(picture, node), row_text(picture, node));
        return true;
    }
    if (!describe_cost(call, &picture->tree, "mean_distances"))
        return false;
    const Problem *problem = picture->scatter->problem;
    if (problem->features.count <= 2)
        return true;
    Model *model = ARENA_NEW(call->arena, Model, 1);
    if (!call_fit_model(call, problem, NULL, model))
        return false;
    if (!textbook_tree_suits(model->metric, &model->matrix) ||
        model->matrix.rows > TEXTBOOK_TREE_MOST_ROWS)
        return true;
    TextbookTree whole = textbook_tree_build(&model->matrix, model->metric, call->arena);
    return describe_cost(call, &whole, "mean_distances_on_all");
}

static bool check_model(const TreePicture *picture)
{
    const Model *model = picture->model;
    const Plane *plane = &picture->scatter->plane;
    Error *error = picture->call->error;
    if (model->matrix.rows > TEXTBOOK_TREE_MOST_ROWS)
        return FAIL(error, "plot tree draws at most %d rows", TEXTBOOK_TREE_MOST_ROWS);
    if (plane->problem.features.count != 2 || plane->table.columns[0].level_count ||
        plane->table.columns[1].level_count || model->matrix.columns != 2 ||
        model->preparation.transform_count)
        return FAIL(error, "plot tree needs two features that are numbers, at most scaled");
    if (vote_by_radius(&plane->method.vote))
        return FAIL(error, "plot tree searches for k neighbors, so it needs `radius off`");
    if (textbook_tree_suits(model->metric, &model->matrix))
        return true;
    return FAIL(error, "a k-d tree needs a metric that grows with each gap, which %s may not do",
                model->metric->chosen->name);
}

static bool search_query(TreePicture *picture, Strings values)
{
    Call *call = picture->call;
    if (values.count != 2)
        return REFUSE(call, call->arguments, "the query needs 2 values here, not %zu",
                      values.count);
    double *point = ARENA_NEW(call->arena, double, 2);
    for (size_t axis = 0; axis < 2; axis++) {
        if (!number_parse(values.items[axis], &point[axis]))
            return FAIL(call->error, "%s needs a number, not '%s'", tree_axis_name(picture, axis),
                        values.items[axis]);
        picture->place[axis] = point[axis];
    }
    if (!plane_prepare(&picture->scatter->plane, point, 1, &picture->query, call->arena,
                       call->error))
        return false;
    picture->has_query = true;
    picture->walk = textbook_tree_search(&picture->tree, matrix_row(&picture->query, 0),
                                         call->settings.method.vote.k, call->arena);
    return true;
}

bool plot_tree(Call *call)
{
    scatter_keep_memory(call);
    const Word *axes = call_option(call, "axes"), *step = call_option(call, "step");
    const Problem *problem = call_problem(call, &call->settings);
    if (!problem)
        return false;
    Scatter *scatter =
        scatter_new(call, problem, axes ? axes->parts : (Strings){0}, axes, ONLY_FEATURES);
    if (!scatter || !plane_fit(&scatter->plane, call->host->progress, call->arena, call->error))
        return false;
    TreePicture picture = {.call = call, .scatter = scatter, .model = &scatter->plane.model};
    if (!check_model(&picture))
        return false;
    picture.tree = textbook_tree_build(&picture.model->matrix, picture.model->metric, call->arena);
    Strings values = arguments_values(call->arguments, call->argument_count, call->arena);
    if (values.count && !search_query(&picture, values))
        return false;
    picture.steps = picture.has_query ? picture.walk.step_count : picture.model->matrix.rows;
    if (step && !parse_count("step", step->text, 1, picture.steps, &picture.steps, call->error))
        return call_point_at(call, step);
    heading_add_all_rows(call, picture.model);
    field_count(call->result->fields, "rows", picture.model->matrix.rows);
    tree_draw(&picture);
    if (!picture.has_query)
        return describe_tree(&picture, step != NULL);
    describe_walk(&picture, step != NULL);
    return true;
}
