#include "denoise/dialog.h"

#include <glib/gi18n-lib.h>
#include <math.h>

#include "common/dialog.h"
#include "common/drawable.h"
#include "common/forecast.h"
#include "mrf/denoise.h"

typedef struct {
    MrfCall *call;
    MrfDrawable *layer;
    MrfSelection selection;
    MrfDialog *dialog;
    GtkWidget *picker, *forecast;

    /* The worker's: the noise, and the settings that it was measured with. */
    bool measured;
    MrfDenoiseSettings measured_with;
    MrfNoise noise;
} Denoise;

static bool measure(Denoise *denoise, const MrfPreviewJob *job, GError **error)
{
    const MrfDenoiseSettings *now = job->settings;
    if (denoise->measured && mrf_denoise_measures_alike(now, &denoise->measured_with))
        return true;
    const MrfContext context = mrf_context_part(&job->context, 0, 0);
    denoise->measured_with = *now;
    denoise->measured = mrf_denoise_measure(job->source, now, &context, &denoise->noise, error);
    return denoise->measured;
}

static char *describe(const MrfNoise *noise, const MrfDenoiseSettings *settings)
{
    GString *text = g_string_new("");
    g_string_printf(text,
                    isnan(settings->sigma) ? _("Measured noise: %.1f") : _("Stated noise: %.1f"),
                    255 * mrf_noise_sigma(noise));
    if (isnan(settings->sigma) && noise->colours == 3)
        g_string_append_printf(
            text, _(" (luma %.1f, chroma %.1f)"), 255 * mrf_noise_channel_sigma(noise, 0),
            255 * sqrt(0.5) *
                hypotf(mrf_noise_channel_sigma(noise, 1), mrf_noise_channel_sigma(noise, 2)));
    if (noise->shot_density >= 0.001f)
        g_string_append_printf(text, _(", and %.1f%% stray pixels"), 100 * noise->shot_density);
    return g_string_free(text, FALSE);
}

static bool begin(void *data, MrfPreviewJob *job, G_GNUC_UNUSED GError **error)
{
    const Denoise *denoise = data;
    job->source = &denoise->layer->source;
    job->coverage = denoise->selection.coverage;
    return true;
}

static bool render(void *data, MrfPreviewJob *job, GError **error)
{
    Denoise *denoise = data;
    MrfDenoiseSettings settings = *(const MrfDenoiseSettings *)job->settings;
    if (!measure(denoise, job, error))
        return false;
    job->status = describe(&denoise->noise, &settings);
    settings.posterior = false;
    return mrf_denoise(job->source, mrf_rect_intersect(job->region, denoise->selection.box),
                       &settings, &denoise->noise, &job->sink, &job->context, error);
}

static void end(void *data)
{
    const Denoise *denoise = data;
    if (denoise->measured)
        mrf_dialog_suggest(denoise->dialog, "sigma", 255 * mrf_noise_sigma(&denoise->noise));
}

static bool pick_flat_area(void *data, const MrfPointer *pointer)
{
    Denoise *denoise = data;
    GtkToggleButton *picker = GTK_TOGGLE_BUTTON(denoise->picker);
    if (!gtk_toggle_button_get_active(picker) || pointer->button != 1)
        return false;
    MrfDenoiseSettings *settings = denoise->call->settings;
    settings->flat_x = CLAMP(floor(pointer->x), 0, denoise->layer->source.width - 1);
    settings->flat_y = CLAMP(floor(pointer->y), 0, denoise->layer->source.height - 1);
    settings->sigma = NAN;
    if (pointer->action == MRF_POINTER_RELEASE)
        gtk_toggle_button_set_active(picker, FALSE);
    mrf_dialog_changed(denoise->dialog);
    return true;
}

static void draw_flat_area(void *data, cairo_t *cairo, double zoom)
{
    const MrfDenoiseSettings *settings = ((const Denoise *)data)->call->settings;
    if (isnan(settings->flat_x) || isnan(settings->flat_y) || !isnan(settings->sigma))
        return;
    const double side = settings->flat_size;
    cairo_rectangle(cairo, settings->flat_x - floor(side / 2) + 0.5 / zoom,
                    settings->flat_y - floor(side / 2) + 0.5 / zoom, side, side);
    cairo_set_source_rgba(cairo, 0, 0, 0, 0.6);
    cairo_set_line_width(cairo, 3 / zoom);
    cairo_stroke_preserve(cairo);
    cairo_set_source_rgb(cairo, 1, 1, 1);
    cairo_set_line_width(cairo, 1 / zoom);
    cairo_stroke(cairo);
}

static void show_forecast(void *data)
{
    const Denoise *denoise = data;
    const MrfRect box = denoise->selection.box;
    const double seconds =
        mrf_denoise_expected_seconds(denoise->call->settings, (double)box.width * box.height,
                                     denoise->layer->source.colours, &denoise->call->context);
    mrf_forecast_show(denoise->forecast, seconds);
}

static const char *method_name(const MrfCall *call)
{
    return mrf_denoise_method(call->settings)->name;
}

bool mrf_denoise_dialog(MrfCall *call, GError **error)
{
    g_autoptr(MrfDrawable) layer = mrf_drawable_open(call->drawable, error);
    Denoise denoise = {.call = call, .layer = layer};
    if (!layer || !mrf_selection_open(&denoise.selection, call->image, layer->bounds, error))
        return false;
    /* Noise shows at 100% only, so the view starts there. */
    const MrfRect box = denoise.selection.box;
    const MrfPreviewClient preview = {
        .begin = begin,
        .render = render,
        .end = end,
        .pointer = pick_flat_area,
        .draw = draw_flat_area,
        .data = &denoise,
        .focus = {box.x + box.width / 2, box.y + box.height / 2, 1, 1},
    };
    denoise.dialog =
        mrf_dialog_new(call, &preview, &(MrfDialogHooks){method_name, show_forecast, &denoise});
    denoise.picker = gtk_toggle_button_new_with_mnemonic(_("Point at a _flat area"));
    gtk_widget_set_tooltip_text(denoise.picker, _("Then click in the preview on an area without "
                                                  "detail, to measure the noise there"));
    mrf_dialog_add(denoise.dialog, MRF_DIALOG_MIDDLE, NULL, denoise.picker);
    denoise.forecast = mrf_forecast_add(denoise.dialog);
    const bool confirmed = mrf_dialog_run(denoise.dialog);
    mrf_selection_clear(&denoise.selection);
    return confirmed;
}
