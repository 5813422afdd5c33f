#include "batch/plan.h"

#include <errno.h>
#include <math.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

#include "batch/names.h"
#include "batch/workspace.h"
#include "mrf/error.h"

enum { PART_LETTERS = 200, LONGEST_EXTENSION = 8 };

/* The masks, or the references. */
typedef struct {
    const char *noun;
    GPtrArray *files;
    const char *for_all; /* or NULL */
    GHashTable *by_stem; /* of arrays of files */
} Companions;

typedef struct {
    const MrfRequest *request;
    const char *workspace;
    GPtrArray *inputs;
    Companions masks, references;
    GHashTable *read;    /* the identities of all of those */
    GHashTable *claimed; /* an output's name -> its input */
    GString *text;
} Plan;

typedef struct {
    const char *input, *mask, *reference;
    char *output;
    bool is_done;
} Job;

static void plan_clear(Plan *plan)
{
    g_ptr_array_unref(plan->inputs);
    g_ptr_array_unref(plan->masks.files);
    g_ptr_array_unref(plan->references.files);
    g_hash_table_unref(plan->masks.by_stem);
    g_hash_table_unref(plan->references.by_stem);
    g_hash_table_unref(plan->read);
    g_hash_table_unref(plan->claimed);
    g_string_free(plan->text, TRUE);
}
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(Plan, plan_clear)

/* The message is `before`, a file's name, and `after`. */
static bool refuse(GError **error, const char *before, const char *name, const char *after)
{
    g_autofree char *shown = mrf_name_display(name);
    g_set_error(error, MRF_ERROR, MRF_ERROR_INPUT, "%s%s%s", before, shown, after);
    return false;
}

/* A file that is named twice comes once. */
static GPtrArray *expand(const GPtrArray *names, GHashTable *read)
{
    g_autoptr(GPtrArray) all = g_ptr_array_new_with_free_func(g_free);
    for (guint i = 0; i < names->len; i++)
        mrf_names_expand(names->pdata[i], all);
    GPtrArray *files = g_ptr_array_new_with_free_func(g_free);
    g_autoptr(GHashTable) seen = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);
    for (guint i = 0; i < all->len; i++) {
        char *identity = mrf_name_identity(all->pdata[i]);
        g_autofree char *base = g_path_get_basename(all->pdata[i]);
        if (!identity || g_hash_table_add(seen, g_build_filename(identity, base, NULL)))
            g_ptr_array_add(files, g_strdup(all->pdata[i]));
        if (identity)
            g_hash_table_add(read, identity);
    }
    return files;
}

static Companions companions_new(const char *noun, const GPtrArray *names, GHashTable *read)
{
    Companions companions = {
        noun, expand(names, read), NULL,
        g_hash_table_new_full(g_str_hash, g_str_equal, g_free, (GDestroyNotify)g_ptr_array_unref)};
    if (names->len == 1 && g_str_equal(names->pdata[0], companions.files->pdata[0]))
        companions.for_all = names->pdata[0];
    for (guint i = 0; i < companions.files->len; i++) {
        g_autofree char *stem = mrf_name_stem(companions.files->pdata[i]);
        if (!g_hash_table_contains(companions.by_stem, stem))
            g_hash_table_insert(companions.by_stem, g_strdup(stem), g_ptr_array_new());
        g_ptr_array_add(g_hash_table_lookup(companions.by_stem, stem), companions.files->pdata[i]);
    }
    return companions;
}

/* Opening a pipe or a device could take for ever. */
static const char *objection(const char *file)
{
    struct stat status;
    if (stat(file, &status) != 0 || access(file, R_OK) != 0)
        return errno == ENOENT && strpbrk(file, "*?") ? "No file matches" : g_strerror(errno);
    if (S_ISDIR(status.st_mode))
        return "The folder holds no pictures";
    if (!S_ISREG(status.st_mode))
        return "Not a regular file";
    return status.st_size ? NULL : "The file is empty";
}

static bool check_companion(const Companions *companions, const char *file, GError **error)
{
    const char *problem = file ? objection(file) : NULL;
    if (!problem)
        return true;
    g_autofree char *before = g_strdup_printf("Cannot read the %s ", companions->noun);
    g_autofree char *after = g_strdup_printf(": %s.", problem);
    return refuse(error, before, file, after);
}

/* That of photo.jpg is photo-mask.*, photo_mask.*, photo.jpg.* or photo.*, but never itself. */
static bool find_companion(const Companions *companions, const char *input, const char **found,
                           GError **error)
{
    *found = companions->for_all;
    if (*found || !companions->files->len)
        return true;
    g_autofree char *stem = mrf_name_stem(input), *own = mrf_name_identity(input);
    g_autofree char *dashed = g_strconcat(stem, "-", companions->noun, NULL);
    g_autofree char *underlined = g_strconcat(stem, "_", companions->noun, NULL);
    g_autofree char *base = g_path_get_basename(input);
    const char *const stems[] = {dashed, underlined, base, stem};
    for (size_t i = 0; !*found && i < G_N_ELEMENTS(stems); i++) {
        const GPtrArray *files = g_hash_table_lookup(companions->by_stem, stems[i]);
        for (guint j = 0; files && j < files->len; j++) {
            g_autofree char *identity = mrf_name_identity(files->pdata[j]);
            if (g_strcmp0(identity, own) == 0)
                continue;
            if (*found)
                return refuse(error, "More than one file could go with it, such as ", *found, ".");
            *found = files->pdata[j];
        }
    }
    g_autofree char *missing = g_strdup_printf("Found no %s named ", companions->noun);
    return *found ? check_companion(companions, *found, error)
                  : refuse(error, missing, stem, ".*.");
}

static bool name_output(const MrfRequest *request, Job *job, GError **error)
{
    const char *extension =
        request->extension ? request->extension : mrf_name_extension(job->input);
    const MrfFileFormat *format = mrf_file_format(extension);
    if (!format)
        return refuse(error, "No format that can be written has the extension \"", extension,
                      "\". If this is a picture, choose a format for its result.");
    if (request->needs_alpha && !format->has_alpha && !request->extension)
        extension = "png";
    g_autofree char *stem = mrf_name_stem(job->input);
    g_autofree char *name = g_strconcat(stem, ".", extension, NULL);
    job->output =
        request->file ? g_strdup(request->file) : g_build_filename(request->folder, name, NULL);
    return true;
}

static bool claim_output(const Plan *plan, Job *job, GError **error)
{
    g_autofree char *identity = mrf_name_identity(job->output);
    if (identity && g_hash_table_contains(plan->read, identity))
        return refuse(error, "The output ", job->output,
                      " is an input, and those are never overwritten. Choose another folder.");
    const char *rival = g_hash_table_lookup(plan->claimed, job->output);
    if (rival)
        return refuse(error, "Its output would have the same name as that of ", rival,
                      ". Send them to different folders.");
    g_hash_table_insert(plan->claimed, g_strdup(job->output), (char *)job->input);
    struct stat status;
    if (lstat(job->output, &status) != 0)
        return true;
    if (!S_ISREG(status.st_mode) && !S_ISLNK(status.st_mode))
        return refuse(error, "The output ", job->output, " exists, and is not a file.");
    job->is_done = plan->request->existing == MRF_EXISTING_SKIP;
    return plan->request->existing != MRF_EXISTING_REFUSE ||
           refuse(error, "The output ", job->output,
                  " exists. Resume to keep it, or overwrite it.");
}

static void append_text(GString *text, const char *name)
{
    g_autofree char *shown = mrf_name_display(name ? name : "");
    g_string_append(text, " (\"");
    int letters = 0;
    for (const char *at = shown; *at; at = g_utf8_next_char(at)) {
        if (++letters % PART_LETTERS == 0)
            g_string_append(text, "\" \"");
        if (*at == '"' || *at == '\\')
            g_string_append_c(text, '\\');
        g_string_append_unichar(text, g_utf8_get_char(at));
    }
    g_string_append(text, "\")");
}

/* GIMP chooses a loader by the extension where the contents do not tell. */
static bool append_link(const Plan *plan, const char *role, guint number, const char *file,
                        GError **error)
{
    g_autofree char *extension = g_ascii_strdown(mrf_name_extension(file ? file : ""), -1);
    g_strcanon(extension, G_CSET_a_2_z G_CSET_DIGITS, '_');
    g_autofree char *link =
        file ? g_strdup_printf("%s-%u.%.*s", role, number, LONGEST_EXTENSION, extension) : NULL;
    append_text(plan->text, link);
    return !file || mrf_workspace_link(plan->workspace, link, file, error);
}

static bool append_job(const Plan *plan, guint number, const char *input, bool *any, GError **error)
{
    Job job = {.input = input};
    g_autoptr(GError) problem = NULL;
    const char *unreadable = objection(input);
    const bool ok = unreadable
                        ? refuse(&problem, "", unreadable, ".")
                        : name_output(plan->request, &job, &problem) &&
                              claim_output(plan, &job, &problem) &&
                              find_companion(&plan->masks, input, &job.mask, &problem) &&
                              find_companion(&plan->references, input, &job.reference, &problem);
    g_autofree char *output = job.output;
    *any |= ok && !job.is_done;
    g_string_append_printf(plan->text, "(%u %s", number,
                           job.is_done ? "skip"
                           : ok        ? "do"
                                       : "refuse");
    append_text(plan->text, input);
    append_text(plan->text, ok ? NULL : problem->message);
    if (!append_link(plan, "input", number, unreadable ? NULL : input, error) ||
        !append_link(plan, "mask", number, job.mask, error) ||
        !append_link(plan, "reference", number, job.reference, error) ||
        !append_link(plan, "output", number, ok ? output : NULL, error))
        return false;
    append_text(plan->text, output);
    append_text(plan->text, output ? mrf_file_format(mrf_name_extension(output))->name : NULL);
    g_string_append(plan->text, ")\n");
    return true;
}

bool mrf_plan_write(const MrfRequest *request, const char *workspace, GError **error)
{
    GHashTable *read = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);
    g_auto(Plan) plan = {
        request,
        workspace,
        expand(request->inputs, read),
        companions_new(request->needs_alpha ? "scribbles" : "mask", request->masks, read),
        companions_new("reference", request->references, read),
        read,
        g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL),
        g_string_new(""),
    };
    if (request->file && plan.inputs->len > 1)
        return refuse(error, "Several inputs need a folder, but ", request->file,
                      " names a file. End it with / if it is a folder.");
    if (!check_companion(&plan.masks, plan.masks.for_all, error) ||
        !check_companion(&plan.references, plan.references.for_all, error) ||
        !mrf_workspace_create(workspace, error))
        return false;
    if (request->is_clip)
        mrf_names_sort(plan.inputs);

    char strength[G_ASCII_DTOSTR_BUF_SIZE];
    g_string_printf(plan.text, "(%u %s %d %d %s)\n", plan.inputs->len,
                    g_ascii_formatd(strength, sizeof strength, "%.9f", request->strength),
                    request->radius, isnan(request->quality) ? 0 : (int)request->quality,
                    request->existing == MRF_EXISTING_REPLACE ? "#t" : "#f");
    bool any = false;
    for (guint i = 0; i < plan.inputs->len; i++)
        if (!append_job(&plan, i + 1, plan.inputs->pdata[i], &any, error))
            return false;
    g_autofree char *file = g_build_filename(workspace, "plan", NULL);
    return g_file_set_contents(file, plan.text->str, -1, error) &&
           (!any || mrf_workspace_add_scratch(workspace, request->folder, error));
}
