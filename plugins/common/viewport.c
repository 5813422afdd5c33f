#include "common/viewport.h"

#include <glib/gi18n-lib.h>
#include <libgimp/gimp.h>
#include <libgimp/gimpui.h>
#include <math.h>

enum { LEAST_WIDTH = 560, LEAST_HEIGHT = 400, CHECK_SIZE = 8, MOST_ZOOM = 16 };

static int screen_length(const MrfViewport *viewport, int axis)
{
    GtkAllocation allocation;
    gtk_widget_get_allocation(viewport->area, &allocation);
    return axis ? MAX(allocation.height, LEAST_HEIGHT) : MAX(allocation.width, LEAST_WIDTH);
}

/* Where the picture's corner is on the screen: on a whole pixel, and centred when it fits. */
static double origin(const MrfViewport *viewport, int axis)
{
    const double spare = screen_length(viewport, axis) - viewport->size[axis] * viewport->zoom;
    return round(spare > 0 ? spare / 2
                           : -gtk_adjustment_get_value(viewport->scroll[axis]) * viewport->zoom);
}

static double in_picture(const MrfViewport *viewport, int axis, double on_screen)
{
    return (on_screen - origin(viewport, axis)) / viewport->zoom;
}

MrfRect mrf_viewport_visible(const MrfViewport *viewport)
{
    const int x = (int)floor(in_picture(viewport, 0, 0));
    const int y = (int)floor(in_picture(viewport, 1, 0));
    const MrfRect rect = {x, y, (int)ceil(in_picture(viewport, 0, screen_length(viewport, 0))) - x,
                          (int)ceil(in_picture(viewport, 1, screen_length(viewport, 1))) - y};
    return mrf_rect_intersect(rect, (MrfRect){0, 0, viewport->size[0], viewport->size[1]});
}

static void on_moved(MrfViewport *viewport)
{
    gtk_widget_queue_draw(viewport->area);
    viewport->client.moved(viewport->client.data);
}

static double fitting_zoom(const MrfViewport *viewport, int width, int height)
{
    const double zoom = MIN((double)screen_length(viewport, 0) / MAX(width, 1),
                            (double)screen_length(viewport, 1) / MAX(height, 1));
    return MIN(zoom, MOST_ZOOM);
}

static double whole_zoom(const MrfViewport *viewport)
{
    return fitting_zoom(viewport, viewport->size[0], viewport->size[1]);
}

/* Brings the picture's `point` under the screen's `anchor`, as far as the edges allow. */
static void place(MrfViewport *viewport, double zoom, const double point[2], const double anchor[2])
{
    viewport->zoom = zoom;
    viewport->fitted = zoom < 1 && zoom == whole_zoom(viewport);
    for (int axis = 0; axis < 2; axis++) {
        const double size = viewport->size[axis];
        const double page = MIN(screen_length(viewport, axis) / zoom, size);
        const double value = point[axis] - anchor[axis] / zoom;
        gtk_adjustment_configure(viewport->scroll[axis], CLAMP(value, 0, size - page), 0, size,
                                 page / 10, page * 0.9, page);
    }
    g_autofree char *percent = g_strdup_printf(_("%.0f%%"), 100 * zoom);
    gtk_label_set_text(GTK_LABEL(viewport->percent), percent);
    on_moved(viewport);
}

/* About `anchor`, or the centre if it is NULL. */
static void zoom_to(MrfViewport *viewport, double zoom, const double *anchor)
{
    const double centre[2] = {screen_length(viewport, 0) / 2.0, screen_length(viewport, 1) / 2.0};
    anchor = anchor ? anchor : centre;
    const double point[2] = {in_picture(viewport, 0, anchor[0]),
                             in_picture(viewport, 1, anchor[1])};
    const double least = MIN(whole_zoom(viewport), 1);
    place(viewport, CLAMP(zoom, least, MOST_ZOOM), point, anchor);
}

static void zoom_step(MrfViewport *viewport, bool in, const double *anchor)
{
    const double level = log2(viewport->zoom);
    zoom_to(viewport, exp2(in ? floor(level) + 1 : ceil(level) - 1), anchor);
}

void mrf_viewport_show(MrfViewport *viewport, int width, int height, MrfRect focus)
{
    viewport->size[0] = width;
    viewport->size[1] = height;
    if (mrf_rect_is_empty(focus))
        focus = (MrfRect){width / 2, height / 2, 0, 0};
    const double point[2] = {focus.x + focus.width / 2.0, focus.y + focus.height / 2.0};
    const double centre[2] = {screen_length(viewport, 0) / 2.0, screen_length(viewport, 1) / 2.0};
    place(viewport, MIN(fitting_zoom(viewport, focus.width, focus.height), 1), point, centre);
}

static void on_zoom_in(MrfViewport *viewport)
{
    zoom_step(viewport, true, NULL);
}

static void on_zoom_out(MrfViewport *viewport)
{
    zoom_step(viewport, false, NULL);
}

static void on_actual_size(MrfViewport *viewport)
{
    zoom_to(viewport, 1, NULL);
}

static void on_fit(MrfViewport *viewport)
{
    zoom_to(viewport, whole_zoom(viewport), NULL);
}

/* GTK also allocates the area anew when only a label has changed. */
static void on_resized(MrfViewport *viewport)
{
    const int screen[2] = {screen_length(viewport, 0), screen_length(viewport, 1)};
    if (memcmp(screen, viewport->screen, sizeof screen) == 0)
        return;
    memcpy(viewport->screen, screen, sizeof screen);
    zoom_to(viewport, viewport->fitted ? whole_zoom(viewport) : viewport->zoom, (double[]){0, 0});
}

static gboolean on_scroll(MrfViewport *viewport, const GdkEventScroll *event)
{
    const bool back = event->direction == GDK_SCROLL_UP || event->direction == GDK_SCROLL_LEFT;
    const bool across = event->direction == GDK_SCROLL_LEFT ||
                        event->direction == GDK_SCROLL_RIGHT || event->state & GDK_SHIFT_MASK;
    const double anchor[2] = {event->x, event->y};
    double point[2] = {in_picture(viewport, 0, event->x), in_picture(viewport, 1, event->y)};
    point[!across] +=
        gtk_adjustment_get_step_increment(viewport->scroll[!across]) * (back ? -1 : 1);
    if (event->state & GDK_CONTROL_MASK)
        zoom_step(viewport, back, anchor);
    else
        place(viewport, viewport->zoom, point, anchor);
    return TRUE;
}

static bool tell(const MrfViewport *viewport, MrfPointerAction action, const GdkEvent *event)
{
    double x = 0, y = 0;
    MrfPointer pointer = {.action = action, .button = viewport->button};
    gdk_event_get_coords(event, &x, &y);
    gdk_event_get_state(event, &pointer.modifiers);
    pointer.x = in_picture(viewport, 0, x + 0.5);
    pointer.y = in_picture(viewport, 1, y + 0.5);
    return viewport->client.pointer(viewport->client.data, &pointer);
}

static gboolean on_press(MrfViewport *viewport, const GdkEvent *event)
{
    if (viewport->button || event->type != GDK_BUTTON_PRESS)
        return TRUE;
    viewport->button = (int)event->button.button;
    viewport->panning = (viewport->button != 1 && viewport->button != 3) ||
                        !tell(viewport, MRF_POINTER_PRESS, event);
    viewport->grip[0] = in_picture(viewport, 0, event->button.x);
    viewport->grip[1] = in_picture(viewport, 1, event->button.y);
    return TRUE;
}

static gboolean on_motion(MrfViewport *viewport, const GdkEvent *event)
{
    const double anchor[2] = {event->motion.x, event->motion.y};
    if (viewport->panning)
        place(viewport, viewport->zoom, viewport->grip, anchor);
    else
        tell(viewport, viewport->button ? MRF_POINTER_DRAG : MRF_POINTER_HOVER, event);
    return TRUE;
}

static gboolean on_release(MrfViewport *viewport, const GdkEvent *event)
{
    if ((int)event->button.button != viewport->button)
        return TRUE;
    if (!viewport->panning)
        tell(viewport, MRF_POINTER_RELEASE, event);
    viewport->button = 0;
    viewport->panning = false;
    return TRUE;
}

static gboolean on_leave(MrfViewport *viewport, const GdkEvent *event)
{
    tell(viewport, MRF_POINTER_LEAVE, event);
    return FALSE;
}

static gboolean on_expose(MrfViewport *viewport)
{
    cairo_t *cairo = gdk_cairo_create(gtk_widget_get_window(viewport->area));
    cairo_translate(cairo, origin(viewport, 0), origin(viewport, 1));
    cairo_rectangle(cairo, 0, 0, round(viewport->size[0] * viewport->zoom),
                    round(viewport->size[1] * viewport->zoom));
    cairo_clip(cairo);
    cairo_pattern_t *checks = gimp_cairo_checkerboard_create(cairo, CHECK_SIZE, NULL, NULL);
    cairo_set_source(cairo, checks);
    cairo_paint(cairo);
    cairo_pattern_destroy(checks);
    cairo_scale(cairo, viewport->zoom, viewport->zoom);
    viewport->client.draw(viewport->client.data, cairo, viewport->zoom);
    cairo_destroy(cairo);
    return TRUE;
}

static void add_button(MrfViewport *viewport, const char *icon, const char *help,
                       void (*act)(MrfViewport *viewport))
{
    GtkWidget *button = gtk_button_new();
    gtk_container_add(GTK_CONTAINER(button),
                      gtk_image_new_from_icon_name(icon, GTK_ICON_SIZE_MENU));
    gtk_button_set_relief(GTK_BUTTON(button), GTK_RELIEF_NONE);
    gtk_widget_set_tooltip_text(button, help);
    g_signal_connect_swapped(button, "clicked", G_CALLBACK(act), viewport);
    gtk_box_pack_start(GTK_BOX(viewport->buttons), button, FALSE, FALSE, 0);
}

static GtkWidget *new_area(MrfViewport *viewport)
{
    GtkWidget *area = gtk_drawing_area_new();
    gtk_widget_set_size_request(area, LEAST_WIDTH, LEAST_HEIGHT);
    gtk_widget_add_events(area, GDK_BUTTON_PRESS_MASK | GDK_BUTTON_RELEASE_MASK |
                                    GDK_POINTER_MOTION_MASK | GDK_LEAVE_NOTIFY_MASK |
                                    GDK_SCROLL_MASK);
    g_signal_connect_swapped(area, "expose-event", G_CALLBACK(on_expose), viewport);
    g_signal_connect_swapped(area, "size-allocate", G_CALLBACK(on_resized), viewport);
    g_signal_connect_swapped(area, "scroll-event", G_CALLBACK(on_scroll), viewport);
    g_signal_connect_swapped(area, "button-press-event", G_CALLBACK(on_press), viewport);
    g_signal_connect_swapped(area, "motion-notify-event", G_CALLBACK(on_motion), viewport);
    g_signal_connect_swapped(area, "button-release-event", G_CALLBACK(on_release), viewport);
    g_signal_connect_swapped(area, "leave-notify-event", G_CALLBACK(on_leave), viewport);
    return area;
}

void mrf_viewport_init(MrfViewport *viewport, const MrfViewportClient *client)
{
    *viewport = (MrfViewport){.widget = gtk_table_new(2, 2, FALSE),
                              .buttons = gtk_hbox_new(FALSE, 0),
                              .percent = gtk_label_new(NULL),
                              .zoom = 1,
                              .client = *client};
    viewport->area = new_area(viewport);
    for (int axis = 0; axis < 2; axis++) {
        viewport->scroll[axis] = GTK_ADJUSTMENT(gtk_adjustment_new(0, 0, 0, 0, 0, 0));
        g_signal_connect_swapped(viewport->scroll[axis], "value-changed", G_CALLBACK(on_moved),
                                 viewport);
    }
    GtkTable *table = GTK_TABLE(viewport->widget);
    gtk_table_attach_defaults(table, viewport->area, 0, 1, 0, 1);
    gtk_table_attach(table, gtk_hscrollbar_new(viewport->scroll[0]), 0, 1, 1, 2, GTK_FILL, 0, 0, 0);
    gtk_table_attach(table, gtk_vscrollbar_new(viewport->scroll[1]), 1, 2, 0, 1, 0, GTK_FILL, 0, 0);

    gtk_label_set_width_chars(GTK_LABEL(viewport->percent), 6);
    gtk_box_pack_start(GTK_BOX(viewport->buttons), viewport->percent, FALSE, FALSE, 0);
    add_button(viewport, GIMP_ICON_ZOOM_OUT, _("Zoom out (Ctrl and the wheel)"), on_zoom_out);
    add_button(viewport, GIMP_ICON_ZOOM_IN, _("Zoom in (Ctrl and the wheel)"), on_zoom_in);
    add_button(viewport, GIMP_ICON_ZOOM_ORIGINAL, _("Actual size"), on_actual_size);
    add_button(viewport, GIMP_ICON_ZOOM_FIT_BEST, _("Show the whole layer"), on_fit);
}
