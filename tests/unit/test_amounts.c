// Amounts as accountants and as Chinese and Japanese sources write them.
#include "support_load.h"
#include "unit.h"

TEST(negatives_in_accounts)
{
    EXPECT_LOADS(
        {"u,y\n(625),A\n743,B\n", .table = "u *y | -625 'A' | 743 'B' ."},
        {"u,y\n\"(1,234.50)\",A\n（7）,B\n3,B\n", .table = "u *y | -1234.5 'A' | -7 'B' | 3 'B' ."},
        {"u,y\n($5),A\n$ (6),A\n$7,B\n$ -,B\n",
         .table = "u *y | -5 'A' | -6 'A' | 7 'B' | 0 'B' ."},
        {"u,y\n(1.5%),A\n2%,B\n", .table = "u *y | -1.5 'A' | 2 'B' ."},
        {"u,y\n62.50-,A\n▲3,B\n1,B\n", .table = "u *y | -62.5 'A' | -3 'B' | 1 'B' ."},
        {"u,y\n0.5,(1)\n1.5,(2)\n2.5,(1)\n", .table = "u *y | 0.5 '(1)' | 1.5 '(2)'"},
        {"u,y\n1.5,A\n2.5,B\n(-3),B\n", .error = "'(-3)' is not a number"});
}

TEST(wan_and_yi)
{
    EXPECT_LOADS(
        {"u,y\n2.90亿,A\n0.57万,B\n950,B\n",
         .table = "u *y | 290000000 'A' | 5700 'B' | 950 'B' ."},
        {"u,y\n1.2万元,A\n8500元,B\n", .table = "u *y | 12000 'A' | 8500 'B' .", .note = "元 in u"},
        {"u,y\n3 萬,A\n-2億,B\n(1千万),B\n",
         .table = "u *y | 30000 'A' | -200000000 'B' | -10000000 'B' ."},
        {"u,y\n1.5千克,A\n2.5千克,B\n", .table = "u *y | 1.5 'A' | 2.5 'B' ."},
        {"u,y\n1.5,A\n", .test_text = "u,y\n2万,A\n", .table = "u *y | 1.5 'A' || 20000 'A' ."});
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(negatives_in_accounts),
        cmocka_unit_test(wan_and_yi),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
