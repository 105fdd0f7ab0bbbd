#include "model/explain/explain.h"
#include "cli/command.h"
#include "cli/figures.h"
#include "cli/table.h"
#include "cli/terminal.h"
#include "model/explain/classes.h"

enum {
    PRINTED_STEPS = 8,
    PRINTED_CLASSES = 20,
};

typedef struct {
    char *rank;
    gboolean all;
} Options;

static const TksOption options_table[] = {
    {"rank", "N", N_("Explain the Nth-worst interval, not the worst"),
     G_STRUCT_OFFSET(Options, rank), FALSE},
    {"all", NULL, N_("Class every slow interval by its root cause"), G_STRUCT_OFFSET(Options, all),
     FALSE},
    {0},
};

static void write_stretch(TksJson *json, TksStretch stretch)
{
    tks_json_integer(json, "start", stretch.from);
    tks_json_integer(json, "duration", tks_stretch_length(stretch));
}

static void write_anatomy(TksJson *json, const TksExplanation *explanation,
                          const TksAnatomy *anatomy)
{
    tks_json_interval(json, "interval", &anatomy->interval, explanation->latency->plan->recording);
    tks_json_open_array(json, "steps");
    for (guint i = 0; i < anatomy->steps->len; i++) {
        const TksStep *step = &g_array_index(anatomy->steps, TksStep, i);
        g_autofree char *from = tks_step_end_name(explanation, step, FALSE);
        g_autofree char *to = tks_step_end_name(explanation, step, TRUE);

        tks_json_open_object(json, NULL);
        tks_json_string(json, "from", from);
        tks_json_string(json, "to", to);
        write_stretch(json, step->stretch);
        if (step->has_usual)
            tks_json_integer(json, "usual", step->usual);
        else if (anatomy == &explanation->chosen)
            tks_json_null(json, "usual");
        tks_json_close_object(json);
    }
    tks_json_close_array(json);
    if (!explanation->has_parts) {
        tks_json_null(json, "parts");
        return;
    }
    tks_json_open_object(json, "parts");
    for (TksPart part = 0; part < TKS_N_PARTS; part++)
        tks_json_integer(json, tks_part_key(part), anatomy->parts[part]);
    tks_json_close_object(json);
}

static void write_cause(TksJson *json, const TksCause *cause, const TksRecording *recording)
{
    tks_json_open_object(json, NULL);
    tks_json_string(json, "name", cause->name);
    tks_json_string(json, "kind", tks_cause_kind_key(cause->kind));
    tks_json_string(json, "lane", tks_recording_lane_name(recording, cause->lane));
    tks_json_integer(json, "count", cause->count);
    tks_json_integer(json, "time", cause->time);
    tks_json_boolean(json, "estimated", cause->is_estimate);
    tks_json_real(json, "usual_count", cause->usual_count);
    tks_json_boolean(json, "burst", cause->is_burst);
    tks_json_integer(json, "in_slow", cause->in_slow);
    tks_json_integer(json, "in_usual", cause->in_usual);
    tks_json_open_object(json, "longest");
    write_stretch(json, cause->longest);
    tks_json_close_object(json);
    tks_json_string(json, "message", cause->sentence);
    tks_json_close_object(json);
}

static void write_strings(TksJson *json, const char *key, GStrv strings)
{
    tks_json_open_array(json, key);
    for (; *strings; strings++)
        tks_json_string(json, NULL, *strings);
    tks_json_close_array(json);
}

/* The members that a root and a stretch share. */
static void write_holder(TksJson *json, const TksExplanation *explanation,
                         const TksPathStretch *holder)
{
    const TksRecording *recording = explanation->latency->plan->recording;
    g_auto(GStrv) via = tks_path_via(explanation->path, holder->hop, recording);

    tks_json_string(json, "kind", tks_path_kind_key(holder->kind));
    tks_json_string(json, "name", tks_interner_get(explanation->labels, holder->name).data);
    tks_json_string(json, "lane", tks_recording_lane_name(recording, holder->lane));
    write_strings(json, "via", via);
    tks_json_string(json, "within",
                    holder->within == TKS_NONE
                        ? NULL
                        : tks_interner_get(explanation->labels, holder->within).data);
}

static void write_root_and_path(TksJson *json, const TksExplanation *explanation)
{
    const TksRoot *root = &explanation->root;

    if (explanation->has_root) {
        tks_json_open_object(json, "root");
        write_holder(json, explanation,
                     &(TksPathStretch){.kind = root->kind,
                                       .name = root->name,
                                       .within = root->within,
                                       .hop = root->hop,
                                       .lane = root->lane});
        tks_json_integer(json, "time", root->time);
        tks_json_integer(json, "usual", root->usual);
        tks_json_boolean(json, "estimated", root->is_estimate);
        tks_json_close_object(json);
    } else {
        tks_json_null(json, "root");
    }
    tks_json_open_array(json, "path");
    for (guint i = 0; i < explanation->path->stretches->len; i++) {
        tks_json_open_object(json, NULL);
        write_stretch(json, tks_path_stretch(explanation->path, i)->stretch);
        write_holder(json, explanation, tks_path_stretch(explanation->path, i));
        tks_json_close_object(json);
    }
    tks_json_close_array(json);
}

static void write_classes(TksJson *json, const TksClasses *classes)
{
    tks_json_integer(json, "slow", classes->n_slow);
    tks_json_open_array(json, "classes");
    for (guint i = 0; i < classes->classes->len; i++) {
        const TksClass *class = tks_classes_get(classes, i);

        tks_json_open_object(json, NULL);
        tks_json_string(json, "kind", tks_path_kind_key(class->kind));
        tks_json_string(json, "name", class->name);
        write_strings(json, "via", class->via);
        tks_json_boolean(json, "estimated", class->is_estimate);
        tks_json_integer(json, "count", class->count);
        tks_json_integer(json, "min", class->min);
        tks_json_integer(json, "max", class->worst.length);
        tks_json_interval(json, "worst", &class->worst, classes->latency->plan->recording);
        if (class->period > 0)
            tks_json_integer(json, "period", class->period);
        else
            tks_json_null(json, "period");
        tks_json_close_object(json);
    }
    tks_json_close_array(json);
}

/* `classes` is nullable. */
static void write_json(const TksExplanation *explanation, const TksClasses *classes)
{
    const TksPairPlan *plan = explanation->latency->plan;
    g_autoptr(TksJson) json = tks_json_begin();

    tks_json_clock(json, &plan->recording->clock);
    tks_json_string(json, "pair", plan->rule->name);
    tks_json_integer(json, "rank", explanation->rank);
    tks_json_string(json, "answer", explanation->answer);
    write_root_and_path(json, explanation);
    if (classes)
        write_classes(json, classes);
    write_anatomy(json, explanation, &explanation->chosen);
    tks_json_open_array(json, "causes");
    for (guint i = 0; i < explanation->causes->len; i++)
        write_cause(json, &g_array_index(explanation->causes, TksCause, i), plan->recording);
    tks_json_close_array(json);
    tks_json_integer(json, "slow_sample", explanation->n_slow);
    tks_json_integer(json, "usual_sample", explanation->n_usual);
    tks_json_open_object(json, "silence");
    write_stretch(json, explanation->silence);
    tks_json_close_object(json);
    if (explanation->usual.steps) {
        tks_json_open_object(json, "usual");
        write_anatomy(json, explanation, &explanation->usual);
        tks_json_close_object(json);
    } else {
        tks_json_null(json, "usual");
    }
    write_strings(json, "remarks", explanation->remarks);
}

static guint count_longer_steps(GArray *steps, guint index)
{
    TksLength length = tks_stretch_length(g_array_index(steps, TksStep, index).stretch);
    guint count = 0;

    for (guint i = 0; i < steps->len; i++) {
        TksLength other = tks_stretch_length(g_array_index(steps, TksStep, i).stretch);

        count += other > length || (other == length && i < index);
    }
    return count;
}

/* Steps tell where in the thread's own code the time went, if one of them grew. */
static gboolean do_steps_tell(const TksExplanation *explanation)
{
    GArray *steps = explanation->chosen.steps;

    if (steps->len < 2 || (explanation->shares->len > 1 &&
                           (explanation->chain->len > 0 || explanation->n_usual == 0)))
        return FALSE;
    for (guint i = 0; i < steps->len; i++) {
        const TksStep *step = &g_array_index(steps, TksStep, i);

        if (tks_stretch_length(step->stretch) >
            step->usual + explanation->chosen.interval.length / 10)
            return TRUE;
    }
    return FALSE;
}

static void print_steps(const TksExplanation *explanation)
{
    const TksAnatomy *chosen = &explanation->chosen;
    TksUnit unit = tks_unit_choose(&explanation->latency->plan->recording->clock,
                                   (long double)chosen->interval.length / 10);
    g_autoptr(TksTextTable) table = tks_text_table_new("rllrr");

    tks_print("\n");
    if (chosen->steps->len > PRINTED_STEPS)
        tks_print(_("The %d longest of its %u steps:\n"), PRINTED_STEPS, chosen->steps->len);
    tks_text_table_take(table, tks_text_table_heading(_("At"), unit.symbol));
    tks_text_table_add(table, _("From"));
    tks_text_table_add(table, _("To"));
    tks_text_table_add(table, _("This one"));
    tks_text_table_add(table, _("Usual"));
    for (guint i = 0; i < chosen->steps->len; i++) {
        const TksStep *step = &g_array_index(chosen->steps, TksStep, i);
        TksLength offset = tks_time_distance(chosen->interval.start, step->stretch.from);

        if (count_longer_steps(chosen->steps, i) >= PRINTED_STEPS)
            continue;
        tks_text_table_take(table, tks_unit_format(&unit, offset));
        tks_text_table_take(table, tks_step_end_name(explanation, step, FALSE));
        tks_text_table_take(table, tks_step_end_name(explanation, step, TRUE));
        tks_text_table_take(table, tks_unit_format(&unit, tks_stretch_length(step->stretch)));
        tks_text_table_take(table,
                            step->has_usual ? tks_unit_format(&unit, step->usual) : g_strdup("–"));
    }
}

static void print_chain(const TksExplanation *explanation)
{
    g_autoptr(TksTextTable) table = tks_text_table_new("llll");

    tks_print("\n");
    for (guint i = 0; i < explanation->chain->len; i++) {
        const TksChainItem *item = &g_array_index(explanation->chain, TksChainItem, i);

        tks_text_table_add(table, i == 0 ? "" : "→");
        tks_text_table_add(table, item->name);
        tks_text_table_add(table, item->priority ? item->priority : "");
        tks_text_table_add(table, item->text);
    }
}

static void print_shares(const TksExplanation *explanation)
{
    const TksClock *clock = &explanation->latency->plan->recording->clock;
    g_autoptr(TksTextTable) table = tks_text_table_new("lrr");

    tks_print("\n");
    tks_text_table_add(table, _("Where the time went"));
    tks_text_table_add(table, _("This one"));
    tks_text_table_add(table, _("Usual"));
    for (guint i = 0; i < explanation->shares->len; i++) {
        const TksShare *share = &g_array_index(explanation->shares, TksShare, i);

        tks_text_table_add(table, share->label);
        tks_text_table_take(table, tks_format_length(clock, share->time));
        tks_text_table_take(table, !share->has_usual   ? g_strdup("–")
                                   : share->usual == 0 ? g_strdup("0")
                                                       : tks_format_length(clock, share->usual));
    }
}

static void print_class_table(const TksClasses *classes)
{
    const TksClock *clock = &classes->latency->plan->recording->clock;
    g_autoptr(TksTextTable) table = tks_text_table_new("lrrrrr");
    g_auto(GStrv) headings = tks_class_headings();

    for (char **heading = headings; *heading; heading++)
        tks_text_table_add(table, *heading);
    for (guint i = 0; i < MIN(classes->classes->len, PRINTED_CLASSES); i++) {
        g_auto(GStrv) cells = tks_class_cells(tks_classes_get(classes, i), clock);

        for (char **cell = cells; *cell; cell++)
            tks_text_table_add(table, *cell);
    }
}

static void print_classes(const TksClasses *classes)
{
    g_autofree char *summary = tks_classes_summarise(classes, NULL);

    tks_print("%s\n\n", summary);
    if (classes->n_slow == 0)
        return;
    print_class_table(classes);
    if (classes->classes->len > PRINTED_CLASSES)
        tks_print(_("These are the %d slowest of %u causes; --json lists them all.\n"),
                  PRINTED_CLASSES, classes->classes->len);
    tks_print("\n");
}

static void print_explanation(const TksExplanation *explanation)
{
    const TksPairPlan *plan = explanation->latency->plan;
    const TksInterval *interval = &explanation->chosen.interval;
    g_autofree char *name = tks_text_printable(plan->rule->name);
    g_autofree char *rank = tks_format_count(explanation->rank);
    g_autofree char *count = tks_format_count(explanation->latency->statistics.count);
    g_autofree char *start = tks_format_time(&plan->recording->clock, interval->start);
    g_autofree char *lane =
        tks_text_printable(tks_recording_lane_name(plan->recording, interval->lane));

    tks_print(_("%s: number %s of %s by length, at %s in %s\n"), name, rank, count, start, lane);
    tks_print("%s\n\n", explanation->question);
    tks_print("%s\n", explanation->answer);
    if (explanation->evidence)
        tks_print("%s\n", explanation->evidence);
    if (explanation->chain->len > 1 && explanation->root.hop != 0)
        print_chain(explanation);
    if (explanation->shares->len > 1)
        print_shares(explanation);
    if (do_steps_tell(explanation))
        print_steps(explanation);
    for (char **remark = explanation->remarks; *remark; remark++)
        tks_print("%s%s\n", remark == explanation->remarks ? "\n" : "", *remark);
}

static gboolean run(TksInvocation *invocation, GError **error)
{
    const Options *options = invocation->options;
    g_autoptr(TksRecording) recording = NULL;
    g_autoptr(TksLatency) latency = NULL;
    g_autoptr(TksExplanation) explanation = NULL;
    g_autoptr(TksClasses) classes = NULL;
    guint64 rank = 1;

    if (!tks_parse_count_option("rank", options->rank, &rank, error) ||
        !(recording = tks_invocation_open(invocation, invocation->arguments[0], error)) ||
        !(latency = tks_invocation_measure_one(invocation, recording, error)) ||
        !(explanation =
              tks_explanation_new_for_rank(latency, rank, NULL, invocation->job, error)) ||
        (options->all && !(classes = tks_classes_new(latency, NULL, invocation->job, error))))
        return FALSE;
    if (invocation->json) {
        write_json(explanation, classes);
        return TRUE;
    }
    if (classes)
        print_classes(classes);
    print_explanation(explanation);
    return TRUE;
}

const TksCommand tks_command_explain = {
    .name = "explain",
    .arguments = "FILE",
    .summary = N_("Say why a pair’s worst interval was slow"),
    .takes_pairs = TRUE,
    .takes_range = TRUE,
    .options = options_table,
    .options_size = sizeof(Options),
    .run = run,
};
