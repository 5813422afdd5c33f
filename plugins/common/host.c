#include "common/host.h"

#include <glib/gi18n-lib.h>
#include <libgimp/gimp.h>

/* Each update is a round trip to GIMP and a redraw, so short work reports nothing. */
enum { PROGRESS_INTERVAL = 100 * G_TIME_SPAN_MILLISECOND };

static GThread *host_thread;

void mrf_host_init(void)
{
    host_thread = g_thread_self();
    gimp_plugin_set_pdb_error_handler(GIMP_PDB_ERROR_HANDLER_PLUGIN);
}

bool mrf_host_is_this_thread(void)
{
    return g_thread_self() == host_thread;
}

typedef struct {
    bool (*func)(void *data, GError **error);
    void *data;
    GError **error;
    bool ok;
    GAsyncQueue *done;
} Request;

static gboolean serve(void *data)
{
    Request *request = data;
    g_autoptr(GAsyncQueue) done = g_async_queue_ref(request->done);
    request->ok = request->func(request->data, request->error);
    g_async_queue_push(done, request);
    return G_SOURCE_REMOVE;
}

bool mrf_host_invoke(bool (*func)(void *data, GError **error), void *data, GError **error)
{
    if (mrf_host_is_this_thread())
        return func(data, error);
    g_autoptr(GAsyncQueue) done = g_async_queue_new();
    Request request = {func, data, error, .done = done};
    g_idle_add(serve, &request);
    g_async_queue_pop(done);
    return request.ok;
}

bool mrf_host_check(bool ok, GError **error)
{
    if (!ok)
        g_set_error_literal(error, MRF_ERROR, MRF_ERROR_INPUT, gimp_get_pdb_error());
    return ok;
}

/* GIMP gives a plug-in one progress bar. */
static struct {
    const char *title; /* NULL once the bar shows */
    int64_t due;
} bar;

/* GIMP cancels a plug-in by ending its process, so this never asks to stop. */
static bool move_bar(G_GNUC_UNUSED void *data, double fraction)
{
    const int64_t now = g_get_monotonic_time();
    if (now < bar.due)
        return true;
    bar.due = now + PROGRESS_INTERVAL;
    if (bar.title)
        gimp_progress_init(g_steal_pointer(&bar.title));
    gimp_progress_update(fraction);
    return true;
}

MrfContext mrf_host_context(const char *title)
{
    int threads = 1;
    g_object_get(gegl_config(), "threads", &threads, NULL);
    bar.title = title;
    bar.due = g_get_monotonic_time() + PROGRESS_INTERVAL;
    MrfContext context = mrf_context_new(threads);
    context.progress = move_bar;
    return context;
}

char *mrf_host_recall(const char *key)
{
    GimpParasite *parasite = gimp_get_parasite(key);
    if (!parasite)
        return g_strdup("");
    char *text = g_strndup(parasite->size ? parasite->data : "", parasite->size);
    gimp_parasite_free(parasite);
    return text;
}

void mrf_host_remember(const char *key, const char *text)
{
    GimpParasite *parasite =
        gimp_parasite_new(key, GIMP_PARASITE_PERSISTENT, strlen(text) + 1, text);
    gimp_attach_parasite(parasite);
    gimp_parasite_free(parasite);
}

char *mrf_item_name(MrfId item)
{
    return gimp_item_get_name(item);
}

bool mrf_item_check(MrfId item, MrfId image, const char *role, GError **error)
{
    /* Only what hangs in the image's stacks has a position, which one call finds. */
    if (gimp_image_get_item_position(image, item) >= 0 && gimp_get_pdb_status() == GIMP_PDB_SUCCESS)
        return true;
    if (!gimp_item_is_valid(item))
        g_set_error(error, MRF_ERROR, MRF_ERROR_INPUT,
                    _("The %s does not exist, or has been deleted."), role);
    else if (gimp_item_get_image(item) != image)
        g_set_error(error, MRF_ERROR, MRF_ERROR_INPUT,
                    _("The %s belongs to another image. Pass the image that holds it."), role);
    else if (gimp_item_is_layer_mask(item) || gimp_item_is_selection(item))
        return true;
    else
        g_set_error(error, MRF_ERROR, MRF_ERROR_INPUT,
                    _("The %s has not been added to the image. Insert it first."), role);
    return false;
}
