/* When a preview's jobs start and end. render.c does them, and viewport.c shows them. */
#include "common/preview.h"

#include <glib/gi18n-lib.h>

#include "common/monitor.h"
#include "common/render.h"
#include "common/viewport.h"

enum { REFRESH_MILLISECONDS = 40 };

struct MrfPreview {
    MrfPreviewClient client;
    const MrfCall *call;
    GtkWidget *widget, *toggle, *progress, *status;
    MrfViewport viewport;
    MrfStage stage;
    GObject *monitor; /* optional */

    MrfRender render;
    void *job_settings;
    GThread *worker;     /* while a job runs */
    bool wanted, reload; /* what the next job is for */
    guint starter, refresher;
};

static bool is_on(const MrfPreview *preview)
{
    return gtk_toggle_button_get_active(GTK_TOGGLE_BUTTON(preview->toggle));
}

static void set_status(const MrfPreview *preview, const char *status)
{
    gtk_label_set_text(GTK_LABEL(preview->status), status);
    gtk_widget_set_tooltip_text(preview->status, status);
}

static gboolean refresh(void *data)
{
    MrfPreview *preview = data;
    G_GNUC_UNUSED g_autoptr(GMutexLocker) locker = g_mutex_locker_new(&preview->stage.lock);
    if (preview->stage.touched)
        gtk_widget_queue_draw(preview->viewport.area);
    preview->stage.touched = false;
    g_autofree char *status = g_steal_pointer(&preview->stage.status);
    if (status)
        set_status(preview, status);
    gtk_progress_bar_set_fraction(GTK_PROGRESS_BAR(preview->progress),
                                  preview->worker ? CLAMP(preview->stage.fraction, 0, 1) : 0);
    return G_SOURCE_CONTINUE;
}

static void end_job(MrfPreview *preview)
{
    MrfRender *render = &preview->render;
    if (!preview->stage.closing) {
        refresh(preview);
        if (!g_error_matches(render->error, MRF_ERROR, MRF_ERROR_CANCELLED))
            set_status(preview, render->error ? render->error->message : render->job.status);
    }
    if (preview->client.end)
        preview->client.end(preview->client.data);
    g_clear_error(&render->error);
    g_clear_pointer(&render->job.status, g_free);
    g_clear_pointer(&preview->job_settings, g_free);
}

static gboolean on_worker_done(void *data)
{
    MrfPreview *preview = data;
    g_thread_join(g_steal_pointer(&preview->worker));
    g_clear_handle_id(&preview->refresher, g_source_remove);
    end_job(preview);
    if (preview->wanted)
        mrf_preview_update(preview, MRF_PREVIEW_FOLLOW);
    return G_SOURCE_REMOVE;
}

static void *work(void *data)
{
    MrfPreview *preview = data;
    mrf_render(&preview->render);
    g_idle_add_full(G_PRIORITY_DEFAULT, on_worker_done, preview, NULL);
    return NULL;
}

static void choose_region(MrfPreview *preview, MrfPreviewJob *job)
{
    MrfViewport *viewport = &preview->viewport;
    const MrfSource *source = job->source;
    if (source->width != viewport->size[0] || source->height != viewport->size[1])
        mrf_viewport_show(viewport, source->width, source->height, preview->client.focus);
    preview->client.focus = (MrfRect){0, 0, source->width, source->height};
    job->shrink = 1;
    while (2 * job->shrink * viewport->zoom <= 1)
        job->shrink *= 2;
    const MrfRect visible = mrf_viewport_visible(viewport);
    const int left = visible.x % job->shrink;
    const int top = visible.y % job->shrink;
    job->region =
        (MrfRect){visible.x - left, visible.y - top, visible.width + left, visible.height + top};
}

static gboolean start_job(void *data)
{
    MrfPreview *preview = data;
    MrfRender *render = &preview->render;
    const MrfCall *call = preview->call;
    preview->job_settings = g_memdup2(call->settings, call->procedure->settings_size);
    *render = (MrfRender){
        .job = {.settings = preview->job_settings,
                .context = mrf_context_new(call->context.threads)},
        .client = &preview->client,
        .stage = &preview->stage,
        .rendered = is_on(preview),
    };
    const bool begun = preview->client.begin(preview->client.data, &render->job, &render->error);
    if (begun)
        choose_region(preview, &render->job);
    preview->starter = 0;
    preview->wanted = false;
    if (!begun) {
        end_job(preview);
        return G_SOURCE_REMOVE;
    }
    render->reload = preview->reload;
    preview->reload = preview->stage.cancelled = false;
    preview->stage.fraction = 0;
    preview->worker = g_thread_new("mrf-preview", work, preview);
    preview->refresher = g_timeout_add(REFRESH_MILLISECONDS, refresh, preview);
    return G_SOURCE_REMOVE;
}

void mrf_preview_update(MrfPreview *preview, MrfPreviewChange change)
{
    if (preview->stage.closing)
        return;
    gtk_widget_queue_draw(preview->viewport.area);
    if (change == MRF_PREVIEW_REDRAW)
        return;
    preview->wanted = true;
    preview->reload |= change == MRF_PREVIEW_RELOAD;
    if (!preview->worker && !preview->starter)
        preview->starter = g_idle_add(start_job, preview);
    G_GNUC_UNUSED g_autoptr(GMutexLocker) locker = g_mutex_locker_new(&preview->stage.lock);
    preview->stage.cancelled |= change != MRF_PREVIEW_FOLLOW;
}

static void restart(void *data)
{
    mrf_preview_update(data, MRF_PREVIEW_RESTART);
}

static void on_realized(MrfPreview *preview)
{
    preview->monitor = mrf_monitor_transform_new(preview->call->image, preview->viewport.area);
}

static void paint(const MrfPreview *preview, MrfPicture picture, cairo_t *cairo, double zoom)
{
    const bool enlarged = picture.shrink == 1 && zoom >= 1;
    cairo_surface_t *converted = NULL;
    if (preview->monitor && picture.surface) {
        converted = mrf_monitor_convert(preview->monitor, picture.surface);
        picture.surface = converted;
    }
    mrf_picture_paint(&picture, cairo, enlarged ? CAIRO_FILTER_NEAREST : CAIRO_FILTER_GOOD);
    cairo_surface_destroy(converted);
}

static void draw(void *data, cairo_t *cairo, double zoom)
{
    MrfPreview *preview = data;
    g_mutex_lock(&preview->stage.lock);
    paint(preview, is_on(preview) ? preview->stage.result : preview->stage.original, cairo, zoom);
    g_mutex_unlock(&preview->stage.lock);
    if (preview->client.draw)
        preview->client.draw(preview->client.data, cairo, zoom);
}

static bool point(void *data, const MrfPointer *pointer)
{
    const MrfPreview *preview = data;
    return preview->client.pointer && preview->viewport.size[0] > 0 &&
           preview->client.pointer(preview->client.data, pointer);
}

static GtkWidget *new_bar(MrfPreview *preview)
{
    preview->toggle = gtk_check_button_new_with_mnemonic(_("_Preview"));
    gtk_toggle_button_set_active(GTK_TOGGLE_BUTTON(preview->toggle), TRUE);
    gtk_widget_set_tooltip_text(preview->toggle, _("Turn it off to see the layer as it is"));
    g_signal_connect_swapped(preview->toggle, "toggled", G_CALLBACK(restart), preview);
    preview->progress = gtk_progress_bar_new();
    gtk_widget_set_size_request(preview->progress, -1, 8);
    GtkWidget *middle = gtk_alignment_new(0, 0.5f, 1, 0);
    gtk_container_add(GTK_CONTAINER(middle), preview->progress);

    GtkWidget *bar = gtk_hbox_new(FALSE, 12);
    gtk_box_pack_start(GTK_BOX(bar), preview->toggle, FALSE, FALSE, 0);
    gtk_box_pack_start(GTK_BOX(bar), middle, TRUE, TRUE, 0);
    gtk_box_pack_start(GTK_BOX(bar), preview->viewport.buttons, FALSE, FALSE, 0);
    return bar;
}

MrfPreview *mrf_preview_new(const MrfPreviewClient *client, const MrfCall *call)
{
    MrfPreview *preview = g_new(MrfPreview, 1);
    *preview = (MrfPreview){*client, call, .widget = gtk_vbox_new(FALSE, 2),
                            .status = gtk_label_new(NULL)};
    g_mutex_init(&preview->stage.lock);
    mrf_viewport_init(&preview->viewport, &(MrfViewportClient){restart, draw, point, preview});
    g_signal_connect_swapped(preview->viewport.area, "realize", G_CALLBACK(on_realized), preview);
    gtk_misc_set_alignment(GTK_MISC(preview->status), 0, 0.5f);
    gtk_label_set_ellipsize(GTK_LABEL(preview->status), PANGO_ELLIPSIZE_END);
    gtk_box_pack_start(GTK_BOX(preview->widget), preview->viewport.widget, TRUE, TRUE, 0);
    gtk_box_pack_start(GTK_BOX(preview->widget), new_bar(preview), FALSE, FALSE, 0);
    gtk_box_pack_start(GTK_BOX(preview->widget), preview->status, FALSE, FALSE, 0);
    return preview;
}

GtkWidget *mrf_preview_widget(const MrfPreview *preview)
{
    return preview->widget;
}

void mrf_preview_stop(MrfPreview *preview)
{
    g_mutex_lock(&preview->stage.lock);
    preview->stage.cancelled = preview->stage.closing = true;
    g_mutex_unlock(&preview->stage.lock);
    g_clear_handle_id(&preview->starter, g_source_remove);
    while (preview->worker)
        g_main_context_iteration(NULL, TRUE);
}

void mrf_preview_free(MrfPreview *preview)
{
    g_clear_object(&preview->monitor);
    mrf_stage_clear(&preview->stage);
    g_free(preview);
}
