/* plug-in-mrf-denoise */
#include <glib/gi18n-lib.h>

#include "common/output.h"
#include "common/procedure.h"
#include "denoise/dialog.h"
#include "mrf/denoise.h"

enum { RESULT_LAYER, RESULT_NOISE };

/* The share of the progress bar that measuring the noise has. */
static const double measuring = 0.05;

/* `data` holds the result's layer, and then one for each extra. */
static bool write_layers(void *data, MrfRect rect, const MrfImage *pixels, GError **error)
{
    const GPtrArray *outputs = data;
    const int colours = pixels->planes - ((int)outputs->len - 1);
    for (int i = 0; i < (int)outputs->len; i++) {
        const MrfOutput *output = outputs->pdata[i];
        const MrfImage planes = mrf_image_planes(pixels, i ? colours + i - 1 : 0, i ? 1 : colours);
        if (!output->sink.write(output->sink.data, rect, &planes, error))
            return false;
    }
    return true;
}

static GPtrArray *new_layers(const MrfCall *call, const MrfDrawable *layer,
                             const MrfSelection *selection, GError **error)
{
    const MrfDenoiseSettings *settings = call->settings;
    g_autoptr(GPtrArray) outputs = g_ptr_array_new_with_free_func((GDestroyNotify)mrf_output_free);
    g_autofree char *name = g_strdup_printf(_("Denoised (%s)"), mrf_denoise_method(settings)->name);
    MrfOutput *output = mrf_output_new_copy(layer, call->image, name, error);
    if (!output)
        return NULL;
    output->coverage = selection->coverage;
    g_ptr_array_add(outputs, output);
    for (const char *const *extra = mrf_denoise_extras(settings); *extra; extra++) {
        output = mrf_output_new_layer(call->image, _(*extra), layer->bounds,
                                      selection->coverage != NULL, error);
        if (!output)
            return NULL;
        output->hidden = true;
        g_ptr_array_add(outputs, output);
    }
    return g_steal_pointer(&outputs);
}

static bool run(MrfCall *call, GError **error)
{
    const MrfDenoiseSettings *settings = call->settings;
    const MrfContext measure = mrf_context_part(&call->context, 0, measuring);
    const MrfContext denoise = mrf_context_part(&call->context, measuring, 1);
    g_autoptr(MrfDrawable) layer = mrf_drawable_open(call->drawable, error);
    g_auto(MrfSelection) selection = {0};
    MrfNoise noise;
    if (!layer || !mrf_selection_open(&selection, call->image, layer->bounds, error) ||
        !mrf_output_check_room(layer, selection.box, 1, error) ||
        !mrf_denoise_measure(&layer->source, settings, &measure, &noise, error))
        return false;
    g_autoptr(GPtrArray) outputs = new_layers(call, layer, &selection, error);
    if (!outputs)
        return false;
    const MrfSink sink = {write_layers, outputs};
    const bool idle = settings->strength == 0 || settings->sigma == 0;
    if (!idle &&
        !mrf_denoise(&layer->source, selection.box, settings, &noise, &sink, &denoise, error))
        return false;
    MrfOutput *const *layers = (MrfOutput **)outputs->pdata;
    call->results[RESULT_LAYER].id = layers[0]->id;
    call->results[RESULT_NOISE].real = 255 * mrf_noise_sigma(&noise);
    return mrf_outputs_insert(layers, (int)outputs->len, call->image, layer->id, error);
}

int main(int argc, char **argv)
{
    static const MrfProcedure procedure = {
        .name = "plug-in-mrf-denoise",
        .title = N_("Denoise"),
        .menu_label = N_("_Denoise..."),
        .blurb = N_("Measure the noise and remove it, into a new layer"),
        .help = "Measures the noise of the whole layer, removes it inside the selection, and puts "
                "the result in a new layer above the source.",
        .settings = mrf_denoise_settings,
        .settings_size = sizeof(MrfDenoiseSettings),
        .arguments = {{MRF_VALUE_SETTING, "method", NULL}, {MRF_VALUE_SETTING, "strength", NULL}},
        .results = {{MRF_VALUE_LAYER, "layer", "The new layer"},
                    {MRF_VALUE_REAL, "noise", "The noise's deviation, on the 0 to 255 scale"}},
        .dialog = mrf_denoise_dialog,
        .run = run,
    };
    return mrf_procedure_main(&procedure, argc, argv);
}
