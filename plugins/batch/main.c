/* What the batch scripts need and Script-Fu lacks: telling files apart, and renaming them. */
#include "batch/plan.h"
#include "batch/workspace.h"
#include "common/service.h"

static bool plan(const char *const *arguments, GError **error)
{
    g_auto(MrfRequest) request = {0};
    return mrf_request_init(&request, arguments, error) &&
           mrf_plan_write(&request, arguments[MRF_BATCH_WORKSPACE], error);
}

static bool check(const char *const *arguments, GError **error)
{
    return mrf_workspace_check(arguments[0], error);
}

static bool publish(const char *const *arguments, GError **error)
{
    return mrf_workspace_publish(arguments[0], arguments[1], g_str_equal(arguments[2], "yes"),
                                 error);
}

static bool finish(const char *const *arguments, G_GNUC_UNUSED GError **error)
{
    mrf_workspace_remove(arguments[0]);
    return true;
}

int main(int argc, char **argv)
{
    static const MrfService services[] = {
        {"mrf-batch-plan",
         "Check a batch's settings, and decide what becomes of each file",
         {{"workspace", "A folder to make"},
          {"task", "denoise, inpaint, segment, frames or compare"},
          {"method", "The method, or the task to compare"},
          {"strength", "The strength, or the methods to compare"},
          {"options", "The filter's options"},
          {"saving", "How to write the results"},
          {"inputs", "= and a name, or @ and a file of names"},
          {"output", "Likewise"},
          {"masks", "Likewise"},
          {"references", "Likewise"}},
         plan},
        {"mrf-batch-check",
         "Fail if the disk had no room for a file",
         {{"file", "The file in the scratch folder"}},
         check},
        {"mrf-batch-publish",
         "Give a result its name",
         {{"file", "The file in the scratch folder"},
          {"link", "The workspace's link to the output"},
          {"replace", "yes or no"}},
         publish},
        {"mrf-batch-finish",
         "Remove a batch's temporary files",
         {{"workspace", "The folder that the plan is in"}},
         finish},
        {0},
    };
    return mrf_services_main(services, argc, argv);
}
