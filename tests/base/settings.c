#include "mrf/settings.h"

#include <math.h>

#include "base/random.h"
#include "support/suite.h"

typedef struct {
    double amount, level;
    int count, flag, kind;
} Values;

static const MrfSetting table[] = {
    {"amount", MRF_SETTING_REAL, MRF_SETTING_ARGUMENT, offsetof(Values, amount), 0, 4,
     .initial = 1},
    {"level", MRF_SETTING_REAL, MRF_SETTING_OPTIONAL | MRF_SETTING_PER_IMAGE,
     offsetof(Values, level), 0, 255, .initial = NAN},
    {"count", MRF_SETTING_INTEGER, 0, offsetof(Values, count), 1, 9, .initial = 3},
    {"flag", MRF_SETTING_BOOLEAN, .offset = offsetof(Values, flag)},
    {"kind", MRF_SETTING_CHOICE, .offset = offsetof(Values, kind),
     .choices = MRF_CHOICES(MRF_CHOICE("one", "", ""), MRF_CHOICE("two", "", ""))},
    {0},
};

/* The options as they are written back, or the error. */
static char *reread(const char *text)
{
    g_autoptr(GError) error = NULL;
    Values values;
    mrf_settings_reset(table, &values);
    if (!mrf_settings_parse(table, &values, MRF_SETTINGS_OPTIONS, text, &error))
        return g_strdup(error->message);
    return mrf_settings_format(table, &values, MRF_SETTINGS_OPTIONS);
}

static const char *const cases[][2] = {
    {"", ""},
    {"count=3 level=auto", ""},
    {" KIND=Two\tflag=true\r\nlevel=2.50\xc2\xa0"
     "count=9 ",
     "level=2.5 count=9 flag=yes kind=two"},
    {"level=0", "level=0"},
    {"level=-0", "level=0"},
    {"level=2,5", "\"2,5\" is no value for level. Allowed: 0 to 255, auto."},
    {"level=nan", "\"nan\" is no value for level. Allowed: 0 to 255, auto."},
    {"count=2.5", "\"2.5\" is no value for count. Allowed: whole numbers from 1 to 9."},
    {"count=auto", "\"auto\" is no value for count. Allowed: whole numbers from 1 to 9."},
    {"kind=1", "\"1\" is no value for kind. Allowed: one, two."},
    {"amount=2", "Unknown option \"amount\". Allowed: level, count, flag, kind."},
    {"flag = yes",
     "The option flag has no value: write flag=VALUE, without spaces. Allowed: yes, no."},
};

START_TEST(options_are_read_as_typed)
{
    g_autofree char *text = reread(cases[_i][0]);
    ck_assert_str_eq(text, cases[_i][1]);
}
END_TEST

START_TEST(stored_values_keep_arguments_and_drop_what_is_per_image)
{
    Values values = {.amount = 0.3, .level = 7, .count = 3, .kind = 1};
    g_autofree char *text = mrf_settings_format(table, &values, MRF_SETTINGS_STORED);
    ck_assert_str_eq(text, "amount=0.3 kind=two");
}
END_TEST

/* Random runs of the parser's own words and of stray bytes. */
START_TEST(any_text_gives_an_error_or_values_that_read_back)
{
    static const char *const pieces[] = {"level=", "count=", "flag=", "kind=", "two", "auto", "=",
                                         " ",      " ",      "1",     "0",     ".",   "e",    "-",
                                         "inf",    "0x",     "%s",    "\xff",  "\xc3"};
    MrfRandom random = mrf_random_new(1, 0);
    int accepted = 0;
    for (int i = 0; i < 3000; i++) {
        g_autoptr(GString) text = g_string_new(pieces[i % 4]);
        for (int n = mrf_random_below(&random, 5); n >= 0; n--)
            g_string_append(text, pieces[mrf_random_below(&random, G_N_ELEMENTS(pieces))]);
        g_autofree char *once = reread(text->str);
        ck_assert(g_utf8_validate(once, -1, NULL));
        if (strstr(once, "Allowed: "))
            continue;
        g_autofree char *twice = reread(once);
        ck_assert_str_eq(once, twice);
        accepted++;
    }
    ck_assert_int_gt(accepted, 50);
}
END_TEST

void add_tests(TCase *tests)
{
    tcase_add_loop_test(tests, options_are_read_as_typed, 0, G_N_ELEMENTS(cases));
    tcase_add_test(tests, stored_values_keep_arguments_and_drop_what_is_per_image);
    tcase_add_test(tests, any_text_gives_an_error_or_values_that_read_back);
}
