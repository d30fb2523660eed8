// cmocka, with the headers that it needs first and a comparison for doubles.
#ifndef KNNLAB_TESTS_UNIT_H
#define KNNLAB_TESTS_UNIT_H

#include <math.h>
#include <setjmp.h>
#include <stdarg.h>
#include <stddef.h>
#include <stdint.h>
#include <stdlib.h>
#include <string.h>

#include <cmocka.h>

#define TEST(name) static void name(void **state __attribute__((unused)))

// cmocka's own failures jump out of the test, which static analysis cannot see without abort().
#define require(condition, ...)                                                                    \
    do {                                                                                           \
        if (!(condition)) {                                                                        \
            fail_msg(__VA_ARGS__);                                                                 \
            abort();                                                                               \
        }                                                                                          \
    } while (0)

#define assert_near(got, want, tolerance)                                                          \
    require(fabs((got) - (want)) <= (tolerance), "%s is %.17g, not %.17g", #got, (double)(got),    \
            (double)(want))

#define assert_contains(text, part) require(strstr(text, part), "no '%s' in: %s", part, text)

#endif
