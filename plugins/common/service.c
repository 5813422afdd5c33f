#include "common/service.h"

#include <libgimp/gimp.h>

/* libgimp's callbacks carry no data. */
static const MrfService *services;

static void query(void)
{
    for (const MrfService *service = services; service->name; service++) {
        GimpParamDef arguments[MRF_MAX_SERVICE_ARGUMENTS];
        int count = 0;
        for (; service->arguments[count].name; count++)
            arguments[count] =
                (GimpParamDef){GIMP_PDB_STRING, (char *)service->arguments[count].name,
                               (char *)service->arguments[count].help};
        gimp_install_procedure(service->name, service->blurb,
                               "Serves the scripts of gimp-mrf, and may change with them.",
                               "The gimp-mrf authors", "GPL-3.0-or-later", MRF_VERSION, NULL, NULL,
                               GIMP_PLUGIN, count, 0, arguments, NULL);
    }
}

static void run(const char *name, int count, const GimpParam *params, int *value_count,
                GimpParam **values)
{
    static GimpParam reply[2];
    static GError *error;
    const MrfService *service = services;
    while (!g_str_equal(service->name, name))
        service++;
    const char *texts[MRF_MAX_SERVICE_ARGUMENTS];
    for (int i = 0; i < MRF_MAX_SERVICE_ARGUMENTS; i++)
        texts[i] = i < count && service->arguments[i].name && params[i].data.d_string
                       ? params[i].data.d_string
                       : "";
    const bool ok = service->run(texts, &error);
    reply[0] = (GimpParam){GIMP_PDB_STATUS,
                           {.d_status = ok ? GIMP_PDB_SUCCESS : GIMP_PDB_EXECUTION_ERROR}};
    reply[1] = (GimpParam){GIMP_PDB_STRING, {.d_string = ok ? NULL : error->message}};
    *value_count = ok ? 1 : 2;
    *values = reply;
}

int mrf_services_main(const MrfService *list, int argc, char **argv)
{
    static const GimpPlugInInfo info = {.query_proc = query, .run_proc = run};
    services = list;
    return gimp_main(&info, argc, argv);
}
