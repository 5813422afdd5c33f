/* Times and scores as text. Numbers have a dot in every locale. */
#include <math.h>

#include "mrf/compare.h"

static void append_number(GString *text, const char *format, double value)
{
    char digits[G_ASCII_DTOSTR_BUF_SIZE];
    if (!isnan(value))
        g_string_append(text, g_ascii_formatd(digits, sizeof digits, format, value));
}

static void append_figure(GString *text, const char *before, const char *format, double value,
                          const char *after)
{
    if (isnan(value))
        return;
    g_string_append_printf(text, "%s%s", text->len ? ", " : "", before);
    append_number(text, format, value);
    g_string_append(text, after);
}

char *mrf_compare_figures(double seconds, MrfScore score)
{
    GString *text = g_string_new("");
    append_figure(text, "", "%.3f", seconds, " s");
    append_figure(text, "", "%.2f", score.psnr, " dB");
    append_figure(text, "SSIM ", "%.4f", score.ssim, "");
    return g_string_free(text, FALSE);
}

/* A name is made of a table's own words and of numbers, so it needs no quoting. */
char *mrf_compare_table(const GArray *entrants, MrfScore input)
{
    GString *text = g_string_new("method,seconds,psnr,ssim,input_psnr,input_ssim\n");
    for (guint i = 0; i < entrants->len; i++) {
        const MrfEntrant *entrant = &g_array_index(entrants, MrfEntrant, i);
        const double figures[] = {entrant->seconds, entrant->score.psnr, entrant->score.ssim,
                                  input.psnr, input.ssim};
        g_string_append(text, entrant->name);
        for (size_t column = 0; column < G_N_ELEMENTS(figures); column++) {
            g_string_append_c(text, ',');
            append_number(text, "%.6f", figures[column]);
        }
        g_string_append_c(text, '\n');
    }
    return g_string_free(text, FALSE);
}
