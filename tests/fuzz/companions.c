#include "fuzz/exercise.h"
#include "fuzz/targets.h"
#include "import/c-header/names.h"
#include "model/recording/recording-file.h"
#include "model/setup/setup-file.h"

/* Checkpoints, spans and counters in two lanes, with fields of each type. */
static char *write_mixed_table(void)
{
    static const char table[] = "time,topic,event,lane,duration,value,id,comm\n"
                                "10,0,2,secure,,,1,idle\n"
                                "20,0,2,main,,,2,worker\n"
                                "25,job,work,main,30,,2.5,worker\n"
                                "30,pmu,cycles,main,,700,,\n"
                                "40,0,3,secure,,,1,idle\n"
                                "70,0,3,main,,,2,worker\n"
                                "70,pmu,cycles,main,,900,,\n"
                                "90,0,2,secure,,,3,\n"
                                "95,0,4,secure,,,3,\n"
                                "99,0,3,secure,,,-4,idle\n";

    return tks_fuzz_write("mixed", tks_text(table));
}

static TksRecording *open_mixed_recording(void)
{
    g_autofree char *path = write_mixed_table();

    return tks_recording_open(&(TksOpenRequest){.path = path}, NULL, NULL);
}

/* What is saved must read back, and then save the same. */
static void check_round_trip(const TksSetup *setup)
{
    g_autoptr(GError) error = NULL;
    g_autofree char *text = tks_setup_to_text(setup);
    g_autoptr(TksSetup) read_back = tks_setup_parse(text, &error);
    g_autofree char *text_again = NULL;

    g_assert_no_error(error);
    text_again = tks_setup_to_text(read_back);
    g_assert_cmpstr(text, ==, text_again);
}

/* Every source is the same table, so that no input makes it read another file. */
static TksRecording *merge_mixed(TksSetup *setup, const char *path)
{
    g_autofree char *table = write_mixed_table();

    g_clear_pointer(&setup->import.names, g_free);
    g_clear_pointer(&setup->import.elf, g_free);
    for (guint i = 0; i < setup->sources->len; i++) {
        TksSourceRule *rule = setup->sources->pdata[i];

        tks_catalog_set_text(&rule->file, tks_text(table));
        g_clear_pointer(&rule->import.names, g_free);
        g_clear_pointer(&rule->import.elf, g_free);
    }
    return tks_recording_open(&(TksOpenRequest){path, .flags = setup, .flags_are_all = TRUE}, NULL,
                              NULL);
}

void tks_fuzz_setup(const TksFuzzCase *fuzz)
{
    static TksRecording *mixed;
    g_autofree char *path = tks_fuzz_write("setup", fuzz->bytes);
    g_autoptr(TksSetup) setup = tks_setup_load(path, NULL);
    g_autoptr(TksRecording) recording = NULL;

    if (!setup)
        return;
    check_round_trip(setup);
    if (!mixed)
        mixed = open_mixed_recording();
    recording = setup->sources->len > 0 ? merge_mixed(setup, path)
                                        : tks_recording_with_setup(mixed, setup, NULL);
    if (recording)
        tks_fuzz_exercise(recording, fuzz->depth, FALSE);
}

void tks_fuzz_header(const TksFuzzCase *fuzz)
{
    static const char *const events[][2] = {{"0", "0"}, {"0", "1"}, {"1", "2"}, {"1", "3"}};
    g_autofree char *path = tks_fuzz_write("header", fuzz->bytes);
    g_autoptr(TksCatalog) catalog = tks_catalog_new();
    g_autoptr(TksNotes) notes = tks_notes_new();
    g_autoptr(GError) error = NULL;
    gboolean succeeded;

    for (guint i = 0; i < G_N_ELEMENTS(events); i++)
        tks_catalog_add_event(catalog, tks_text(events[i][0]), tks_text(events[i][1]));
    succeeded = tks_names_apply(path, catalog, notes, &error);
    g_assert_true(succeeded == (error == NULL));
}
