// Plots in cells and as slides.
#include "knnlab/base/random.h"
#include "support_render.h"

#include <ctype.h>
#include <expat.h>
#include <float.h>

static const Screen PLAIN = {.width = 80, .height = 24};

// Two series over k = 1..count that coincide at k = 1 alone; the best is the last of the second.
static Result *two_series(size_t count)
{
    Result *result = result_new("x");
    Plot *plot = result_plot(result);
    double *k = ARENA_NEW(&result->arena, double, 3 * count);
    for (size_t i = 0; i < count; i++) {
        k[i] = (double)i + 1;
        k[count + i] = 0.8;
        k[2 * count + i] = i ? 0.9 : 0.8;
    }
    plot->x = (Axis){.label = "k", .whole = true};
    plot->y = (Axis){.label = "share", .percent = true};
    for (size_t s = 0; s < 2; s++)
        ARENA_PUSH(&result->arena, plot->series, plot->series_count,
                   (Series){s ? "B" : "A", SERIES_LINE, s, count, k, k + (s + 1) * count, 0, 0, 0});
    ARENA_PUSH(&result->arena, plot->marks, plot->mark_count,
               (Mark){MARK_BEST, (double)count, 0.9, "best", 1});
    return result;
}

static size_t count_of(const char *text, char wanted)
{
    size_t count = 0;
    for (; *text; text++)
        count += *text == wanted;
    return count;
}

TEST(coinciding_points_stand_side_by_side_where_there_is_room)
{
    char *text = shown(two_series(20), &PLAIN);
    assert_contains(text, "80% +  ox ");
    assert_contains(text, "[*]\n");
    assert_int_equal(count_of(strchr(text, '\n'), 'o'), 20);
    assert_int_equal(count_of(strchr(text, '\n'), 'x'), 19);
    assert_int_equal(count_of(text, '\n'), 22); // and the typed line, and the next prompt
    free(text);
}

TEST(coinciding_points_share_a_sign_where_there_is_none)
{
    char *text = shown(two_series(60), &PLAIN);
    assert_contains(text, "80% +  #");
    assert_contains(text, "# both");
    free(text);
}

TEST(equal_lengths_look_equal_under_a_fixed_aspect)
{
    Arena arena = {0};
    Plot plot = {.x = {.low = 0, .high = 10}, .y = {.low = 0, .high = 1000}, .aspect = 0.01};
    for (int width = 30; width < 200; width += 41) {
        Canvas canvas = canvas_new(&PLAIN, width, 30, &arena);
        PlotArea area = render_plot(&plot, &canvas);
        double columns =
            (axis_range_place(&area.x, 1) - axis_range_place(&area.x, 0)) * area.columns;
        double rows = (axis_range_place(&area.y, 100) - axis_range_place(&area.y, 0)) * area.rows;
        assert_near(columns, 2 * rows, 1e-9);
    }
    arena_free(&arena);
}

static const char *any_text(Random *random)
{
    static const char *const TEXTS[] = {
        "k", "", "a <b> & 'c' ]]>", "\033[31m\xff\x01\xef\xbf\xbe",
        "a name that is far longer than any legend, axis or caption has the room to show in full"};
    return TEXTS[random_below(random, COUNT_OF(TEXTS))];
}

static double *any_numbers(Random *random, size_t count, Arena *arena)
{
    static const double ODD[] = {NAN, INFINITY, DBL_MAX, -DBL_MAX, DBL_MIN, 0, 1e15};
    static const double SIZES[] = {0, 1, 1, 1e-7, 1e-310, 1e300};
    double *numbers = ARENA_NEW(arena, double, count);
    double size = SIZES[random_below(random, COUNT_OF(SIZES))];
    double offset = random_below(random, 4) ? 0 : 1e9;
    for (size_t i = 0; i < count; i++)
        numbers[i] = random_below(random, 40) ? offset + size * random_normal(random)
                                              : ODD[random_below(random, COUNT_OF(ODD))];
    return numbers;
}

static Axis any_axis(Random *random, Arena *arena)
{
    Axis axis = {.label = any_text(random),
                 .whole = random_below(random, 2),
                 .percent = !random_below(random, 3)};
    for (size_t i = random_below(random, 3) ? 0 : random_below(random, 40); i > 0; i--)
        strings_add(&axis.names, arena, any_text(random));
    return axis;
}

static Result *any_plot(uint64_t seed)
{
    Random generator = random_start(seed, 0), *random = &generator;
    Result *result = result_new("x");
    Arena *arena = &result->arena;
    Plot *plot = result_plot(result);
    *plot = (Plot){.title = any_text(random), .points_are_rows = seed % 2, .aspect = seed % 5 == 0};
    plot->x = any_axis(random, arena);
    plot->y = any_axis(random, arena);
    for (size_t s = random_below(random, 15); s > 0; s--) {
        size_t count = random_below(random, 5);
        double *x = any_numbers(random, 2 * count + 1, arena);
        double *y = any_numbers(random, count + 1, arena);
        ARENA_PUSH(arena, plot->series, plot->series_count,
                   (Series){any_text(random), (SeriesKind)random_below(random, 5), s, count, x, y,
                            s % 2 ? x : NULL, x + count, NULL});
        ARENA_PUSH(arena, plot->marks, plot->mark_count,
                   (Mark){(MarkKind)(s % 4), x[0], y[0], any_text(random), s});
    }
    Raster raster = {3, 2, any_numbers(random, 6, arena)};
    if (seed % 3 == 0)
        plot->shading =
            (Shading){.kind = seed % 2 ? SHADING_TILES : SHADING_SURFACE, .raster = raster};
    if (seed % 17 == 0)
        ARENA_PUSH(arena, plot->pictures, plot->picture_count,
                   (Picture){raster, any_text(random), any_text(random)});
    return result;
}

TEST(any_plot_stays_within_any_screen_in_pure_ascii)
{
    for (uint64_t seed = 0; seed < 300; seed++) {
        Screen screen = {.width = 16 + (int)(seed * 7 % 120), .height = (int)(seed % 50)};
        char *text = shown(any_plot(seed), &screen);
        for (int i = 0, column = 0; text[i]; i++) {
            column = text[i] == '\n' ? 0 : column + 1;
            require(column <= screen.width && (text[i] == '\n' || isprint((unsigned char)text[i])),
                    "seed %d: %s", (int)seed, text);
        }
        free(text);

        Result *result = any_plot(seed);
        screen = (Screen){.unicode = true, .color = true};
        Canvas tiny = canvas_new(&screen, (int)(seed % 23), (int)(seed % 11), &result->arena);
        assert_true(render_plot(result_find_plot(result), &tiny).columns <= 23);
        result_release(result);
    }
}

TEST(any_plot_is_well_formed_svg)
{
    for (uint64_t seed = 0; seed < 300; seed++) {
        char *text = written(any_plot(seed), "svg");
        XML_Parser parser = XML_ParserCreate(NULL);
        require(XML_Parse(parser, text, (int)strlen(text), true) == XML_STATUS_OK &&
                    !strstr(text, "nan"),
                "seed %d: %s", (int)seed, text);
        XML_ParserFree(parser);
        free(text);
    }
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(coinciding_points_stand_side_by_side_where_there_is_room),
        cmocka_unit_test(coinciding_points_share_a_sign_where_there_is_none),
        cmocka_unit_test(equal_lengths_look_equal_under_a_fixed_aspect),
        cmocka_unit_test(any_plot_stays_within_any_screen_in_pure_ascii),
        cmocka_unit_test(any_plot_is_well_formed_svg),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
