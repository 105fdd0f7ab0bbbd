#include "model/budgets/check.h"

static char *escape(const char *text)
{
    g_autofree char *printable = tks_text_printable(text);

    return g_markup_escape_text(printable, -1);
}

static guint count_failures(const TksCheck *check)
{
    guint count = 0;

    for (guint i = 0; i < check->findings->len; i++)
        count += g_array_index(check->findings, TksFinding, i).standing == TKS_STANDING_FAILS;
    return count;
}

static void append_suite(GString *xml, const TksCheck *check)
{
    g_autofree char *pair = escape(check->name);
    g_autofree char *summary =
        g_strconcat(check->counts, check->coverage ? ". " : NULL, check->coverage, NULL);
    g_autofree char *counts = escape(summary);

    g_string_append_printf(xml,
                           "  <testsuite name=\"%s\" tests=\"%u\" failures=\"%u\" errors=\"0\">\n",
                           pair, check->findings->len, count_failures(check));
    for (guint i = 0; i < check->findings->len; i++) {
        const TksFinding *finding = &g_array_index(check->findings, TksFinding, i);
        g_autofree char *name = escape(finding->name);
        g_autofree char *sentence = escape(finding->sentence);

        g_string_append_printf(xml, "    <testcase classname=\"%s\" name=\"%s\">\n", pair, name);
        if (finding->standing == TKS_STANDING_FAILS)
            g_string_append_printf(xml,
                                   "      <failure type=\"budget\" message=\"%s\">%s</failure>\n",
                                   sentence, sentence);
        else if (finding->standing == TKS_STANDING_UNTESTED)
            g_string_append(xml, "      <skipped/>\n");
        else
            g_string_append_printf(xml, "      <system-out>%s</system-out>\n", sentence);
        g_string_append(xml, "    </testcase>\n");
    }
    g_string_append_printf(xml, "    <system-out>%s</system-out>\n  </testsuite>\n", counts);
}

static void append_untested(GString *xml, const char *untested)
{
    g_autofree char *sentence = escape(untested);

    g_string_append_printf(
        xml,
        "  <testsuite name=\"untested\" tests=\"1\" failures=\"0\" errors=\"0\" skipped=\"1\">\n"
        "    <testcase classname=\"untested\" name=\"suggested pairs\">\n"
        "      <skipped message=\"%s\"/>\n    </testcase>\n  </testsuite>\n",
        sentence);
}

char *tks_checks_to_junit(GPtrArray *checks, const char *untested)
{
    GString *xml = g_string_new("<?xml version=\"1.0\" encoding=\"UTF-8\"?>\n");
    guint tests = untested != NULL;
    guint failures = 0;

    for (guint i = 0; i < checks->len; i++) {
        tests += ((const TksCheck *)checks->pdata[i])->findings->len;
        failures += count_failures(checks->pdata[i]);
    }
    g_string_append_printf(xml, "<testsuites name=\"tickscope\" tests=\"%u\" failures=\"%u\">\n",
                           tests, failures);
    for (guint i = 0; i < checks->len; i++)
        append_suite(xml, checks->pdata[i]);
    if (untested)
        append_untested(xml, untested);
    return g_string_free(g_string_append(xml, "</testsuites>\n"), FALSE);
}
