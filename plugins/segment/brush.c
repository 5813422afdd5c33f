#include "segment/brush.h"

#include <gdk/gdkkeysyms.h>
#include <glib/gi18n-lib.h>
#include <math.h>

#include "common/controls.h"

/* On the canvas. */
typedef struct {
    MrfPoint from, to;
    double width;
    MrfInk ink;
    bool starts_stroke;
} Line;

/* A grey image can store no hue, so there each has a tone in its place. */
static const struct {
    const char *label;
    MrfInk ink, tone;
} palette[] = {
    {N_("Green"), MRF_INK_GREEN, MRF_INK_WHITE}, {N_("Red"), MRF_INK_RED, MRF_INK_BLACK},
    {N_("Blue"), 0xff0000ff, 0xff6d6d6d},        {N_("Yellow"), 0xffffff00, 0xffb6b6b6},
    {N_("Magenta"), 0xffff00ff, 0xff494949},     {N_("Cyan"), 0xff00ffff, 0xff929292},
    {N_("Orange"), 0xffff8000, 0xffdbdbdb},      {N_("Violet"), 0xff8000c0, 0xff242424},
};
enum { KEEP, DISCARD };

static void apply(MrfBrush *brush, const Line *line)
{
    const MrfRect frame = brush->inputs->photograph->bounds;
    if (!brush->strokes)
        brush->strokes = mrf_strokes_new(frame.width, frame.height);
    mrf_strokes_paint(brush->strokes, (MrfPoint){line->from.x - frame.x, line->from.y - frame.y},
                      (MrfPoint){line->to.x - frame.x, line->to.y - frame.y}, line->width,
                      line->ink);
}

bool mrf_brush_has_painted(const MrfBrush *brush)
{
    return brush->lines->len > 0;
}

void mrf_brush_replay(MrfBrush *brush)
{
    g_clear_pointer(&brush->strokes, mrf_strokes_free);
    if (brush->inputs->strokes)
        brush->strokes = mrf_strokes_copy(brush->inputs->strokes);
    for (guint i = 0; brush->inputs->photograph && i < brush->lines->len; i++)
        apply(brush, &g_array_index(brush->lines, Line, i));
}

static void undo(MrfBrush *brush)
{
    guint count = brush->lines->len;
    while (count > 0 && !g_array_index(brush->lines, Line, --count).starts_stroke)
        ;
    g_array_set_size(brush->lines, count);
    mrf_brush_replay(brush);
    brush->changed(brush->data);
}

static bool is_on(GtkWidget *toggle)
{
    return gtk_toggle_button_get_active(GTK_TOGGLE_BUTTON(toggle));
}

/* The right button swaps keeping and discarding, and erases a colour. */
static MrfInk present_ink(const MrfBrush *brush, bool right)
{
    if (is_on(brush->erase) || (brush->by_colour && right))
        return MRF_INK_NONE;
    const int index = brush->by_colour ? gtk_combo_box_get_active(GTK_COMBO_BOX(brush->colour))
                      : is_on(brush->discard) != right ? DISCARD
                                                       : KEEP;
    return brush->inputs->photograph->source.colours == 1 ? palette[index].tone
                                                          : palette[index].ink;
}

static double present_width(const MrfBrush *brush)
{
    return gtk_spin_button_get_value(GTK_SPIN_BUTTON(brush->size));
}

bool mrf_brush_point(MrfBrush *brush, const MrfPointer *pointer)
{
    const MrfPoint last = brush->pointer;
    const bool pressed = pointer->action == MRF_POINTER_PRESS;
    brush->pointer = (MrfPoint){pointer->x, pointer->y};
    brush->hovering = pointer->action != MRF_POINTER_LEAVE;
    if (!brush->inputs->photograph || (!pressed && pointer->action != MRF_POINTER_DRAG) ||
        (pressed && pointer->modifiers & GDK_CONTROL_MASK))
        return false;
    const MrfRect frame = brush->inputs->photograph->bounds;
    const MrfPoint from = pressed ? brush->pointer : last;
    const Line line = {{from.x + frame.x, from.y + frame.y},
                       {pointer->x + frame.x, pointer->y + frame.y},
                       present_width(brush),
                       present_ink(brush, pointer->button == 3),
                       pressed};
    g_array_append_val(brush->lines, line);
    apply(brush, &line);
    brush->changed(brush->data);
    return true;
}

/* One row for each row of the screen. */
static void draw_strokes(const MrfStrokes *strokes, int height, cairo_t *cairo, double zoom)
{
    double left, top, right, bottom;
    cairo_clip_extents(cairo, &left, &top, &right, &bottom);
    const int step = MAX((int)(1 / zoom), 1);
    cairo_set_antialias(cairo, CAIRO_ANTIALIAS_NONE);
    for (int y = (int)CLAMP(top, 0, height) / step * step; y < MIN(bottom, height); y += step) {
        int count;
        const MrfRun *runs = mrf_strokes_row(strokes, y, &count);
        for (int i = 0; i < count; i++) {
            const MrfInk ink = runs[i].ink;
            cairo_set_source_rgba(cairo, mrf_ink_channel(ink, 0), mrf_ink_channel(ink, 1),
                                  mrf_ink_channel(ink, 2), 0.75);
            cairo_rectangle(cairo, runs[i].start, y, fmax(runs[i].end - runs[i].start, 1 / zoom),
                            step);
            cairo_fill(cairo);
        }
    }
    cairo_set_antialias(cairo, CAIRO_ANTIALIAS_DEFAULT);
}

void mrf_brush_draw(const MrfBrush *brush, cairo_t *cairo, double zoom)
{
    if (brush->strokes)
        draw_strokes(brush->strokes, mrf_strokes_source(brush->strokes).height, cairo, zoom);
    for (int ring = 0; brush->hovering && ring < 2; ring++) {
        cairo_arc(cairo, brush->pointer.x, brush->pointer.y, present_width(brush) / 2 + ring / zoom,
                  0, 2 * G_PI);
        cairo_set_source_rgb(cairo, ring, ring, ring);
        cairo_set_line_width(cairo, 1 / zoom);
        cairo_stroke(cairo);
    }
}

void mrf_brush_set_regions(MrfBrush *brush, MrfRegions regions)
{
    brush->by_colour = regions == MRF_REGIONS_COLOURS;
    gtk_button_set_label(GTK_BUTTON(brush->keep), brush->by_colour ? _("Mar_k") : _("_Keep"));
    if (brush->by_colour && is_on(brush->discard))
        gtk_toggle_button_set_active(GTK_TOGGLE_BUTTON(brush->keep), TRUE);
    gtk_widget_set_visible(brush->discard, !brush->by_colour);
    gtk_widget_set_visible(brush->colour, brush->by_colour);
}

static GtkWidget *pack(GtkWidget *row, GtkWidget *widget, const char *help)
{
    gtk_widget_set_tooltip_text(widget, help);
    gtk_box_pack_start(GTK_BOX(row), widget, FALSE, FALSE, 0);
    return widget;
}

static GtkWidget *new_tool(const MrfBrush *brush, const char *label)
{
    return gtk_radio_button_new_with_mnemonic_from_widget(GTK_RADIO_BUTTON(brush->keep), label);
}

void mrf_brush_init(MrfBrush *brush, MrfDialog *dialog, const MrfInputs *inputs,
                    void (*changed)(void *data), void *data)
{
    *brush = (MrfBrush){.inputs = inputs,
                        .lines = g_array_new(FALSE, FALSE, sizeof(Line)),
                        .changed = changed,
                        .data = data};
    GtkWidget *row = gtk_hbox_new(FALSE, 8);
    brush->keep = pack(row, new_tool(brush, _("_Keep")),
                       _("Paint on the object. The middle button, or Ctrl, moves the view."));
    brush->colour = pack(row, gtk_combo_box_text_new(), _("The region to paint"));
    for (size_t i = 0; i < G_N_ELEMENTS(palette); i++)
        gtk_combo_box_text_append_text(GTK_COMBO_BOX_TEXT(brush->colour), _(palette[i].label));
    gtk_combo_box_set_active(GTK_COMBO_BOX(brush->colour), 0);
    brush->discard = pack(row, new_tool(brush, _("_Discard")),
                          _("Paint on the background. With Keep, the right button does this."));
    brush->erase = pack(row, new_tool(brush, _("Er_ase")), _("Remove strokes"));

    const MrfRect bounds = inputs->photograph->bounds;
    brush->size = gtk_spin_button_new_with_range(1, 1000, 1);
    gtk_spin_button_set_value(GTK_SPIN_BUTTON(brush->size),
                              ceil(MAX(bounds.width, bounds.height) / 80.0));
    pack(row, mrf_label_new(_("_Brush"), brush->size), NULL);
    pack(row, brush->size, _("The width of a stroke, in the layer's pixels"));
    brush->undo =
        pack(row, gtk_button_new_with_label(_("Undo")), _("Take back the last stroke (Ctrl+Z)"));
    g_signal_connect_swapped(brush->undo, "clicked", G_CALLBACK(undo), brush);
    mrf_dialog_add(dialog, MRF_DIALOG_PREVIEW, NULL, row);

    GtkAccelGroup *keys = gtk_accel_group_new();
    gtk_window_add_accel_group(GTK_WINDOW(gtk_widget_get_toplevel(row)), keys);
    gtk_widget_add_accelerator(brush->undo, "clicked", keys, GDK_KEY_z, GDK_CONTROL_MASK, 0);
    g_object_unref(keys);
    mrf_brush_replay(brush);
}

void mrf_brush_clear(MrfBrush *brush)
{
    g_clear_pointer(&brush->strokes, mrf_strokes_free);
    g_clear_pointer(&brush->lines, g_array_unref);
}
