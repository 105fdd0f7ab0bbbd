/* Output that holds only summaries. It is recognised in order to say how to get the samples. */
#include "import/reader/reader.h"

static const struct {
    const char *line; /* a regular expression */
    const char *advice;
} summaries[] = {
    {"^(\\e\\[[\\d;]*m)*  \\S.*:    AVG=[\\d.]+ ",
     N_("This is the Arm Compute Library’s summary. It holds only averages and extremes, not the "
        "samples. Run the benchmark again with --json-file=FILE.")},
    {"^IHEVC : .*, Avg Process Time: ",
     N_("This is the summary of libhevc’s profiler. It holds only averages and peaks, and the "
        "profiler keeps no samples. Record them with Tickscope’s recorder.")},
    {"^(Average decode time|Average Time per Frame|Achieved FPS|FPS achieved)[^:\\n]*:",
     N_("This is an Ittiam codec’s summary. It holds only averages, not the samples. Keep the "
        "program’s whole output, with a TimeTaken line for each frame. The encoder leaves those "
        "out unless it runs with --psnr 0.")},
    {"^ +profile: \\S+ ticks \\(std\\.dev\\. ",
     N_("This is the output of liboil’s oil-inspect. It holds only averages, and liboil keeps no "
        "samples. Record them with Tickscope’s recorder.")},
    {"^(\\e\\[\\d*A)*T: ?\\d+ \\( *\\d+\\) .*Min:|^# (Histogram|Max Latencies:)",
     N_("This is cyclictest’s summary or histogram. It holds only averages and counts, not the "
        "samples. Run cyclictest again with -v.")},
    {"^ *Performance counter stats for |"
     "\\A(?:# started on .*)?\\s*\\{(?!\"interval\").{0,200}\"counter-value\" :|"
     "\\A(?:# started on .*)?\\s*(?:CPU\\d+[,;\\t])?(?:[\\d.]*|<not \\w+>)([,;\\t])\\w*\\1"
     "[a-z].{0,200}\\1\\d+\\1\\d+[.,]\\d\\d\\1",
     N_("This is the summary of perf stat. It holds only totals and averages, not the samples. Run "
        "perf stat again with -I 100.")},
};

static const char *find_advice(TksText head)
{
    for (guint i = 0; i < G_N_ELEMENTS(summaries); i++) {
        g_autoptr(GRegex) regex =
            g_regex_new(summaries[i].line, G_REGEX_MULTILINE | G_REGEX_RAW, 0, NULL);

        if (g_regex_match_full(regex, head.data, (gssize)head.length, 0, 0, NULL, NULL))
            return summaries[i].advice;
    }
    return NULL;
}

static TksFit probe(const TksProbe *probe)
{
    return probe->is_text && find_advice(probe->head) ? TKS_FIT_GENERAL : TKS_FIT_NONE;
}

static gboolean refuse(TksImport *import, GError **error)
{
    const char *advice = find_advice(tks_input_peek(import->input, TKS_PROBE_BYTES));

    return !advice || tks_fail(error, TKS_ERROR_INPUT, "%s", _(advice));
}

const TksFormat tks_format_averages = {"averages", FALSE, probe, refuse};
