/* What suites that run inside GIMP use. Pixels go through GEGL and babl, so that they are a truth
 * independent of the plug-ins' own conversions. Each test starts with no image open. */
#pragma once

#include <libgimp/gimp.h>

#include "support/pictures.h"
#include "support/suite.h"

enum { PRECISION_COUNT = 12 };
extern const GimpPrecision precisions[PRECISION_COUNT];

int image_new(int width, int height, int colours, GimpPrecision precision);

/* On top of the image, from perceptual pixels; those of 2 or 4 planes have alpha. */
int layer_add(int image, const MrfImage *pixels, int x, int y);

/* A new image of the size and colours of `pixels`, which are its one layer. Returns the layer. */
int layer_in_new_image(const MrfImage *pixels, GimpPrecision precision);

int layer_count(int image);

/* Perceptual colours and alpha; for a channel, mask or selection, its coverage. */
MrfImage drawable_read(int drawable);
void drawable_write(int drawable, const MrfImage *pixels);

/* What the canvas shows, with alpha. */
MrfImage canvas_read(int image);

/* The stored bytes of a rectangle, or of the whole drawable if it is empty. */
GBytes *drawable_bytes(int drawable, MrfRect rect);
bool drawables_equal(int a, int b, MrfRect rect);

typedef struct {
    GimpPDBStatusType status;
    char message[1024];
    GimpParamData values[4]; /* on success; strings are never freed */
} Reply;

/* The arguments are gimp_run_procedure()'s pairs of type and value, from the run mode on. */
#define call_procedure(name, ...) \
    reply_of(gimp_run_procedure(name, &reply_length, __VA_ARGS__, GIMP_PDB_END))
extern int reply_length;
Reply reply_of(const GimpParam *values);

/* As the menu calls it: with a run mode, the image and the drawable alone. */
Reply call_from_menu(const char *name, GimpRunMode mode, int image, int drawable);

/* The same with its dialog, while a shell runs `script`. That starts once the window called `title`
 * has the focus, has the functions of dialog.sh, and must close the dialog and succeed. */
Reply call_with_dialog(const char *name, int image, int drawable, const char *title,
                       const char *script);

/* Runs such a script on a window that is, or will be, open. */
void drive_window(const char *title, const char *script);

#define assert_success(reply) \
    ck_assert_msg((reply).status == GIMP_PDB_SUCCESS, "%s", (reply).message)

#define assert_error(reply, words)                                                           \
    ck_assert_msg((reply).status != GIMP_PDB_SUCCESS && (reply).status != GIMP_PDB_CANCEL && \
                      strstr((reply).message, words),                                        \
                  "status %d, \"%s\" lacks \"%s\"", (reply).status, (reply).message, words)
