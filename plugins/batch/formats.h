/* The file formats that a batch writes. mrf-batch-files.scm has the exporter of each. */
#pragma once

#include <stdbool.h>

typedef struct {
    const char *name; /* its usual extension */
    const char *other_extensions[3];
    bool has_alpha;
} MrfFileFormat;

/* By an extension in any case, or NULL. */
const MrfFileFormat *mrf_file_format(const char *extension);

/* Their names, with commas between. The caller frees it. */
char *mrf_file_formats_list(void);
