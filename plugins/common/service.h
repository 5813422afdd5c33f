/* Procedures for scripts alone: they take texts, and return nothing or fail. */
#pragma once

#include <stdbool.h>

#include "mrf/error.h"

enum { MRF_MAX_SERVICE_ARGUMENTS = 12 };

typedef struct {
    const char *name; /* NULL ends a list */
    const char *blurb;
    struct {
        const char *name, *help;
    } arguments[MRF_MAX_SERVICE_ARGUMENTS + 1];
    bool (*run)(const char *const *arguments, GError **error);
} MrfService;

int mrf_services_main(const MrfService *list, int argc, char **argv);
