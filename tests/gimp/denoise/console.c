#include "gimp/denoise/suite.h"

void add_tests(TCase *tests)
{
    add_call_tests(tests);
    add_dialog_tests(tests);
    add_format_tests(tests);
    add_layer_tests(tests);
    add_pixel_tests(tests);
}
