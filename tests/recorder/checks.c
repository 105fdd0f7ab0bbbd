#include "checks.h"

#include "model/records/filter.h"
#include "scenarios.h"

typedef struct {
    const TksCatalog *catalog;
    GArray *samples;
    GString *buffer;
} Collecting;

static gboolean add_sample(const TksRecord *record, TksFieldReader *reader, gpointer data)
{
    Collecting *collecting = data;
    TksFields fields = tks_catalog_fields(collecting->catalog, record);
    guint32 field = tks_interner_find(collecting->catalog->field_names, tks_text("value"));
    TksValue value = tks_kind_is_counter(record->kind)
                         ? tks_record_get_counter(record)
                         : tks_fields_get(&fields, field, collecting->buffer);
    Sample sample = {record->time, value.type == TKS_VALUE_INT ? value.integer : -1};

    g_array_append_val(collecting->samples, sample);
    return TRUE;
}

GArray *samples_of(TksRecording *recording, const char *event, const char *lane)
{
    g_autoptr(GError) error = NULL;
    g_autoptr(TksFilter) filter = tks_filter_new(recording, event, lane, NULL, &error);
    g_autoptr(GString) buffer = g_string_new(NULL);
    Collecting collecting = {recording->catalog, g_array_new(FALSE, FALSE, sizeof(Sample)), buffer};

    g_assert_no_error(error);
    tks_filter_foreach(filter, TKS_RANGE_ALL, add_sample, &collecting, NULL, &error);
    g_assert_no_error(error);
    return collecting.samples;
}

guint64 lost_in(const TksRecording *recording)
{
    guint64 lost = 0;

    for (guint i = 0; i < recording->catalog->gaps->len; i++)
        lost += g_array_index(recording->catalog->gaps, TksGap, i).lost;
    return lost;
}

const char *product_or_skip(const char *name, const char *needs)
{
    g_autofree char *variable = g_strconcat("TKS_TEST_", name, NULL);

    if (!g_getenv(variable))
        g_test_skip_printf("It needs %s.", needs);
    return g_getenv(variable);
}

void run_program(const char *const *arguments)
{
    g_autoptr(GError) error = NULL;
    g_autofree char *messages = NULL;
    int status = 0;

    g_spawn_sync(NULL, (char **)arguments, NULL, G_SPAWN_SEARCH_PATH | G_SPAWN_STDOUT_TO_DEV_NULL,
                 NULL, NULL, NULL, &messages, &status, &error);
    g_assert_no_error(error);
    if (status != 0)
        g_error("%s ended with status %d: %s", arguments[0], status, messages);
}

const char *run_firmware(const char *firmware, int shift, int scenario)
{
    const char *path = tks_test_path("uart");
    g_autofree char *serial = g_strconcat("file:", path, NULL);
    g_autofree char *timing = g_strdup_printf("shift=%d,sleep=off", shift);
    g_autofree char *choice =
        g_strdup_printf("loader,addr=%d,data=%d,data-len=4", SCENARIO_ADDRESS, scenario);

    run_program((const char *[]){"qemu-system-arm", "-M", "mps2-an385", "-display", "none",
                                 "-monitor", "none", "-nic", "none", "-no-reboot", "-icount",
                                 timing, "-serial", serial, "-device", choice, "-kernel", firmware,
                                 NULL});
    return path;
}
