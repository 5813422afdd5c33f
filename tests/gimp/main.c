/* Makes a Check suite a plug-in, so that its tests call ours through a real GIMP. */
#include "gimp/harness.h"

static void query(void)
{
    static const GimpParamDef mode = {GIMP_PDB_INT32, (char *)"run-mode", (char *)"Unused"};
    gimp_install_procedure("mrf-test-suite", "Runs tests", "", "", "", "", NULL, NULL, GIMP_PLUGIN,
                           1, 0, &mode, NULL);
}

static void delete_images(void)
{
    int count = 0;
    g_autofree int *images = gimp_image_list(&count);
    for (int i = 0; i < count; i++)
        gimp_image_delete(images[i]);
}

static void run(G_GNUC_UNUSED const char *name, G_GNUC_UNUSED int count,
                G_GNUC_UNUSED const GimpParam *params, int *value_count, GimpParam **values)
{
    gegl_init(NULL, NULL);
    gimp_plugin_enable_precision();
    gimp_plugin_set_pdb_error_handler(GIMP_PDB_ERROR_HANDLER_PLUGIN);
    Suite *suite = suite_create(g_get_prgname());
    TCase *tests = tcase_create("gimp");
    tcase_add_checked_fixture(tests, delete_images, NULL);
    add_tests(tests);
    suite_add_tcase(suite, tests);
    SRunner *runner = srunner_create(suite);
    srunner_set_fork_status(runner, CK_NOFORK);
    srunner_run_all(runner, CK_ENV);
    delete_images();

    static GimpParam status = {.type = GIMP_PDB_STATUS};
    status.data.d_status =
        srunner_ntests_failed(runner) ? GIMP_PDB_EXECUTION_ERROR : GIMP_PDB_SUCCESS;
    srunner_free(runner);
    *value_count = 1;
    *values = &status;
}

int main(int argc, char **argv)
{
    static const GimpPlugInInfo info = {.query_proc = query, .run_proc = run};
    return gimp_main(&info, argc, argv);
}
