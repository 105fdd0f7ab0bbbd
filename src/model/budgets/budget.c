#include "model/budgets/budget.h"

#include "base/error.h"

#include <float.h>
#include <math.h>

static const struct {
    const char *symbol;
    gboolean less, equal, more;
} operators[] = {
    {"<=", TRUE, TRUE, FALSE}, {"≤", TRUE, TRUE, FALSE},   {">=", FALSE, TRUE, TRUE},
    {"≥", FALSE, TRUE, TRUE},  {"==", FALSE, TRUE, FALSE}, {"<", TRUE, FALSE, FALSE},
    {">", FALSE, FALSE, TRUE},
};

static void clear_budget(gpointer budget)
{
    g_free(((TksBudget *)budget)->text);
}

static gboolean take(const char **text, const char *word)
{
    if (g_ascii_strncasecmp(*text, word, strlen(word)) != 0)
        return FALSE;
    for (*text += strlen(word); g_ascii_isspace(**text);)
        ++*text;
    return TRUE;
}

static gboolean refuse_statistic(GArray *figures, const char *key, GError **error)
{
    g_autoptr(GPtrArray) keys = g_ptr_array_new();
    g_autofree char *nearest = NULL;

    if (g_str_equal(key, "misses") || g_str_equal(key, "longest_miss_run"))
        return tks_fail(error, TKS_ERROR_USAGE, _("The pair needs a deadline for that."));
    if (g_str_has_prefix(key, "jitter_") || g_str_equal(key, "drift"))
        return tks_fail(error, TKS_ERROR_USAGE, _("The pair needs a nominal length for that."));
    for (guint i = 0; i < figures->len; i++)
        g_ptr_array_add(keys, g_array_index(figures, TksFigure, i).key);
    nearest = tks_text_nearest(key, keys);
    return tks_fail(error, TKS_ERROR_USAGE, _("There is no statistic “%s”. Nearest: %s."), key,
                    nearest);
}

static gboolean parse_statistic(TksBudget *budget, const char **text, GArray *figures,
                                GError **error)
{
    gsize length = 0;
    g_autofree char *key = NULL;
    const TksFigure *figure;

    while (g_ascii_isalnum((*text)[length]) || (*text)[length] == '_' || (*text)[length] == '.')
        length++;
    key = g_ascii_strdown(*text, (gssize)length);
    take(text, key);
    g_strlcpy(budget->key, g_str_equal(key, "median") ? "p50" : key, sizeof budget->key);
    budget->kind = TKS_FIGURE_TICKS;
    if (budget->key[0] == 'p' && g_ascii_isdigit(budget->key[1]))
        return tks_percentile_parse(budget->key, &budget->percentile, error);
    if (!g_ascii_isalpha(*key))
        return tks_fail(error, TKS_ERROR_USAGE, _("Start with a statistic, as in “max <= 45us”."));
    if (!(figure = tks_figures_find(figures, key)))
        return refuse_statistic(figures, key, error);
    budget->kind = figure->kind;
    return TRUE;
}

static gboolean parse_operator(TksBudget *budget, const char **text, GError **error)
{
    for (guint i = 0; i < G_N_ELEMENTS(operators); i++) {
        if (take(text, operators[i].symbol)) {
            budget->allows_less = operators[i].less;
            budget->allows_equal = operators[i].equal;
            budget->allows_more = operators[i].more;
            return TRUE;
        }
    }
    return tks_fail(error, TKS_ERROR_USAGE, _("Put <=, <, >=, > or == after the statistic."));
}

static gboolean take_number(const char **text, long double *value, GError **error)
{
    TksNumber number;
    gsize used = tks_number_scan(*text, strlen(*text), '.', &number);

    if (used == 0 || ABS(number.exponent) > 30)
        return tks_fail(error, TKS_ERROR_USAGE,
                        _("A limit is a number, with or without a unit, or such as “baseline + "
                          "5%%”."));
    *value = number.exponent < 0 ? (long double)number.digits / powl(10, -number.exponent)
                                 : (long double)number.digits * powl(10, number.exponent);
    *text += used;
    take(text, "");
    return !strchr(*text, ',') ||
           tks_fail(error, TKS_ERROR_USAGE,
                    _("A comma could mean several things. Separate budgets with semicolons, and "
                      "write numbers as 1200 or 1.5."));
}

/* The limit keeps its fraction of a tick: rounding could let a longer interval pass. */
static gboolean apply_unit(TksBudget *budget, const char *unit, const TksClock *clock,
                           GError **error)
{
    g_autofree char *one = g_strconcat("1", unit, NULL);
    TksClock rate = {0};
    TksWide ticks;
    int exponent;

    if (!*unit)
        return TRUE;
    if (budget->kind == TKS_FIGURE_COUNT)
        return tks_fail(error, TKS_ERROR_USAGE, _("A count takes no unit."));
    if (budget->kind == TKS_FIGURE_HERTZ) {
        if (!tks_clock_parse(one, &rate, NULL))
            return tks_fail(error, TKS_ERROR_USAGE, _("A rate is in Hz, kHz or MHz."));
        budget->amount *= (long double)rate.ticks / rate.seconds;
        return TRUE;
    }
    if (!tks_time_unit_parse(unit, &exponent))
        return tks_ticks_parse(one, clock, &ticks, NULL) ||
               tks_fail(error, TKS_ERROR_USAGE,
                        _("A length is in cycles, ticks, ns, us, ms or s, and a semicolon comes "
                          "before the next budget."));
    if (!tks_clock_is_known(clock))
        return tks_fail(error, TKS_ERROR_USAGE,
                        _("That needs the recording’s clock rate. Give it with --clock, or write "
                          "the limit in ticks."));
    budget->amount = budget->amount * clock->ticks / (clock->seconds * powl(10, -exponent));
    return TRUE;
}

static gboolean parse_limit(TksBudget *budget, const char *text, const TksClock *clock,
                            GError **error)
{
    int sign = 1;

    if (take(&text, "baseline")) {
        budget->needs_baseline = TRUE;
        budget->factor = 1;
        if (!*text)
            return TRUE;
        if (take(&text, "-"))
            sign = -1;
        else if (!take(&text, "+"))
            return tks_fail(error, TKS_ERROR_USAGE,
                            _("Put + or - after “baseline”, as in “baseline + 5%%”."));
    }
    if (!take_number(&text, &budget->amount, error))
        return FALSE;
    budget->amount *= sign;
    if (!g_str_equal(text, "%"))
        return apply_unit(budget, text, clock, error);
    budget->factor = (100 + budget->amount) / 100;
    budget->amount = 0;
    return budget->needs_baseline ||
           tks_fail(error, TKS_ERROR_USAGE,
                    _("A percentage is of the baseline, as in “baseline + 5%%”."));
}

GArray *tks_budgets_parse(const TksRecording *recording, const TksPairRule *rule, GError **error)
{
    TksPairPlan outline = {
        .recording = (TksRecording *)recording,
        .extras = {.has_deadline = rule->deadline != NULL, .has_nominal = rule->nominal != NULL},
    };
    g_autoptr(GArray) figures = tks_statistics_figures(&(TksStatistics){0}, &outline);
    g_autoptr(GArray) budgets = g_array_new(FALSE, TRUE, sizeof(TksBudget));
    g_auto(GStrv) items = tks_option_split(rule->budget, ";");

    g_array_set_clear_func(budgets, clear_budget);
    g_array_set_size(budgets, g_strv_length(items));
    for (guint i = 0; i < budgets->len; i++) {
        TksBudget *budget = &g_array_index(budgets, TksBudget, i);
        g_autofree char *plain = g_utf8_normalize(items[i], -1, G_NORMALIZE_NFKC);
        const char *text = plain ? g_strstrip(plain) : "";

        budget->text = tks_text_printable(items[i]);
        if (!parse_statistic(budget, &text, figures, error) ||
            !parse_operator(budget, &text, error) ||
            !parse_limit(budget, text, &recording->clock, error)) {
            g_prefix_error(error, _("Budget “%s”: "), budget->text);
            return NULL;
        }
    }
    return g_steal_pointer(&budgets);
}

gboolean tks_budget_is_line(const TksBudget *budget)
{
    return !budget->needs_baseline && budget->allows_less &&
           (budget->percentile || g_str_equal(budget->key, "max") ||
            g_str_has_suffix(budget->key, "mean"));
}

gboolean tks_budget_allows(const TksBudget *budget, long double value, long double limit)
{
    /* 45 µs at 25 MHz is 1,125 cycles, whatever the last bit of the product says. */
    if (fabsl(value - limit) <= 4 * LDBL_EPSILON * fabsl(limit))
        return budget->allows_equal;
    return value < limit ? budget->allows_less : budget->allows_more;
}

gboolean tks_budget_measure(const TksBudget *budget, const TksLatency *latency, TksFigure *figure,
                            GError **error)
{
    g_autoptr(GArray) figures = tks_statistics_figures(&latency->statistics, latency->plan);
    const TksFigure *found = tks_figures_find(figures, budget->key);
    guint64 count = latency->statistics.count;
    TksLength length = 0;

    *figure = found ? *found : (TksFigure){.kind = budget->kind, .is_missing = TRUE};
    if (!budget->percentile || count == 0)
        return TRUE;
    if (!tks_distribution_select(latency->lengths, tks_percentile_rank(budget->percentile, count),
                                 &length, error))
        return FALSE;
    *figure = (TksFigure){.kind = TKS_FIGURE_TICKS, .whole = length, .real = length};
    return TRUE;
}

char *tks_budget_format(const TksBudget *budget, const TksClock *clock, long double value)
{
    if (budget->kind == TKS_FIGURE_COUNT)
        return tks_unit_format(&(TksUnit){.ticks = 1, .counts_ticks = TRUE}, value);
    return budget->kind == TKS_FIGURE_HERTZ ? tks_format_rate((double)value)
                                            : tks_format_length(clock, value);
}
