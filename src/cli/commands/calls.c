#include "cli/call-options.h"
#include "cli/json.h"
#include "cli/table.h"
#include "cli/terminal.h"
#include "plot/draw/labels.h"

enum {
    USUAL_ROWS = 40,
    MAX_INDENT = 30,
};

typedef struct {
    TksCallOptions calls;
    gboolean folded;
    char *limit;
} Options;

static const TksOption options_table[] = {
    TKS_CALL_OPTIONS(Options),
    {"folded", NULL, N_("Print folded stacks, for other flame graph tools"),
     G_STRUCT_OFFSET(Options, folded), FALSE},
    {"limit", "N", N_("Show the N heaviest rows of the table; 0 for all"),
     G_STRUCT_OFFSET(Options, limit), FALSE},
    {0},
};

static void write_usual(TksJson *json, const TksCallTree *tree, const char *key,
                        TksUnsignedWide value)
{
    if (tks_call_tree_compares(tree))
        tks_json_integer(json, key, (TksWide)value);
    else if (tree->pair)
        tks_json_null(json, key);
}

static void write_json(const TksCallTree *tree)
{
    g_autoptr(TksJson) json = tks_json_begin();

    tks_json_clock(json, &tree->recording->clock);
    tks_json_string(json, "source", tks_call_source_name(tree->recording, tree->source));
    tks_json_string(json, "unit",
                    tree->is_time       ? "ticks"
                    : tree->has_periods ? "events"
                                        : "samples");
    if (tree->pair) {
        tks_json_string(json, "pair", tree->pair);
        tks_json_integer(json, "slow", tree->n_slow);
    }
    tks_json_open_array(json, "calls");
    for (guint32 node = 1; node < tree->n_nodes; node++) {
        const TksCallFigures *figures = &tree->nodes[node].figures;
        TksCallFigures usual = tks_call_usual(tree, node);
        g_autofree char *path = tks_call_path(tree, node);

        tks_json_open_object(json, NULL);
        tks_json_string(json, "path", path);
        tks_json_integer(json, "count", figures->count);
        tks_json_integer(json, "total", (TksWide)figures->total);
        tks_json_integer(json, "self", (TksWide)figures->self);
        write_usual(json, tree, "usual", usual.total);
        write_usual(json, tree, "usual_self", usual.self);
        write_usual(json, tree, "usual_count", usual.count);
        tks_json_close_object(json);
    }
    tks_json_close_array(json);
}

/* Each line has the self time that belongs to its path and to no longer one. */
static void print_folded(const TksCallTree *tree)
{
    const TksCall *nodes = tree->nodes;

    for (guint32 node = 1; node < tree->n_nodes; node++) {
        TksWide own = (TksWide)nodes[node].figures.self;
        TksWide usual = (TksWide)tks_call_usual(tree, node).self;
        char digits[TKS_WIDE_TEXT_SIZE];
        g_autofree char *path = NULL;
        g_autofree char *printable = NULL;

        for (guint32 child = node + 1; tree->is_bottom_up && child < nodes[node].end;
             child = nodes[child].end) {
            own -= (TksWide)nodes[child].figures.self;
            usual -= (TksWide)tks_call_usual(tree, child).self;
        }
        if (own <= 0 && usual <= 0)
            continue;
        path = tks_call_path(tree, node);
        printable = tks_text_printable(path);
        tks_print("%s", printable);
        if (tks_call_tree_compares(tree))
            tks_print(" %s", tks_wide_to_text(MAX(usual, 0), digits));
        tks_print(" %s\n", tks_wide_to_text(own, digits));
    }
}

static TksWide interest_of(const TksCallTree *tree, guint32 node)
{
    return (TksWide)MAX(tks_call_weight(tree, tree->nodes[node].figures),
                        tks_call_weight(tree, tks_call_usual(tree, node)));
}

static int compare_interest(gconstpointer a, gconstpointer b, gpointer tree)
{
    TksWide lead = interest_of(tree, *(const guint32 *)a) - interest_of(tree, *(const guint32 *)b);

    return (lead < 0) - (lead > 0);
}

/* Marks the heaviest nodes. No node outweighs its parent, and the sort is stable, so each comes
 * with its ancestors. */
static guint8 *choose_rows(const TksCallTree *tree, guint64 n_rows)
{
    g_autofree guint32 *order = g_new(guint32, tree->n_nodes);
    guint8 *is_shown = g_new0(guint8, tree->n_nodes);

    for (guint32 i = 0; i < tree->n_nodes; i++)
        order[i] = i;
    g_qsort_with_data(order + 1, (int)tree->n_nodes - 1, sizeof *order, compare_interest,
                      (gpointer)tree);
    for (guint32 i = 1; i <= n_rows; i++)
        is_shown[order[i]] = TRUE;
    return is_shown;
}

static void add_row(TksTextTable *table, const TksCallTree *tree, guint32 node)
{
    const TksClock *clock = &tree->recording->clock;
    const TksCall *call = &tree->nodes[node];
    long double all = (long double)tks_call_weight(tree, tree->nodes[0].figures);
    long double weight = (long double)tks_call_weight(tree, call->figures);
    g_autofree char *level =
        call->depth > MAX_INDENT ? g_strdup_printf("[%u] ", call->depth) : NULL;

    tks_text_table_take(table, tks_call_format_weight(tree, clock, (TksWide)call->figures.total));
    tks_text_table_take(table, tks_call_format_weight(tree, clock, (TksWide)call->figures.self));
    tks_text_table_take(table, tks_format_count(call->figures.count));
    if (tks_call_tree_compares(tree)) {
        TksWide usual = (TksWide)tks_call_weight(tree, tks_call_usual(tree, node));

        tks_text_table_take(table, tks_call_format_weight(tree, clock, usual));
        tks_text_table_take(table,
                            tks_call_format_excess(tree, clock, tks_call_excess(tree, node)));
    } else {
        tks_text_table_take(table,
                            all > 0 ? tks_label_share((double)(weight / all)) : g_strdup("–"));
    }
    tks_text_table_take(table, g_strdup_printf("%*s%s%s", 2 * (MIN(call->depth, MAX_INDENT) - 1),
                                               "", level ? level : "", tks_call_name(tree, node)));
}

static void print_rows(const TksCallTree *tree, guint64 n_rows)
{
    gboolean compares = tks_call_tree_compares(tree);
    g_autoptr(TksTextTable) table = tks_text_table_new(compares ? "rrrrrl" : "rrrrl");
    g_autofree guint8 *is_shown = choose_rows(tree, n_rows);

    tks_text_table_add(table, _("Total"));
    tks_text_table_add(table, _("Self"));
    tks_text_table_add(table, tree->source == TKS_CALLS_OF_SPANS ? _("Calls") : _("Samples"));
    if (compares)
        tks_text_table_add(table, tree->is_bottom_up ? _("Usual self") : _("Usual"));
    tks_text_table_add(table, compares ? _("Beyond") : _("Share"));
    tks_text_table_add(table, tree->is_bottom_up ? _("Function, then its callers") : _("Function"));
    for (guint32 node = 1; node < tree->n_nodes; node++)
        if (is_shown[node])
            add_row(table, tree, node);
}

static void print_table(const TksCallTree *tree, guint64 limit)
{
    guint64 n_rows = limit == 0 ? tree->n_nodes - 1 : MIN(limit, tree->n_nodes - 1);
    guint64 n_left = tree->n_nodes - 1 - n_rows;
    g_autofree char *what = tks_call_tree_describe(tree);
    g_autofree char *verdict = tks_call_tree_verdict(tree, &tree->recording->clock);
    g_autofree char *left = tks_format_count(n_left);

    if (verdict)
        tks_print("%s\n", verdict);
    tks_print("%s\n\n", what);
    print_rows(tree, n_rows);
    if (n_left > 0)
        tks_print(ngettext("\n%s lighter row is left out. --limit 0 shows all.\n",
                           "\n%s lighter rows are left out. --limit 0 shows all.\n",
                           tks_plural(n_left)),
                  left);
}

static gboolean run(TksInvocation *invocation, GError **error)
{
    const Options *options = invocation->options;
    g_autoptr(TksRecording) recording = NULL;
    g_autoptr(TksCallTree) tree = NULL;
    guint64 limit = USUAL_ROWS;

    if (options->folded && invocation->json)
        return tks_fail(error, TKS_ERROR_USAGE, _("Choose either --folded or --json."));
    if (!tks_parse_count_option("limit", options->limit, &limit, error) ||
        !(recording = tks_invocation_open(invocation, invocation->arguments[0], error)) ||
        !(tree = tks_invocation_call_tree(invocation, recording, &options->calls, error)))
        return FALSE;
    if (tree->n_nodes == 1) {
        g_autofree char *reason = tks_call_tree_why_empty(tree);

        tks_print_message(_("note"), reason);
    }
    if (invocation->json)
        write_json(tree);
    else if (options->folded)
        print_folded(tree);
    else if (tree->n_nodes > 1)
        print_table(tree, limit);
    return TRUE;
}

const TksCommand tks_command_calls = {
    .name = "calls",
    .arguments = "FILE",
    .summary = N_("Show the call tree of spans or of a profiler’s stacks"),
    .takes_pairs = TRUE,
    .suggestions = TKS_SUGGESTIONS_SHOWN,
    .takes_range = TRUE,
    .options = options_table,
    .options_size = sizeof(Options),
    .run = run,
};
