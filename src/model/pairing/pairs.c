#include "model/pairing/pairs.h"

#include "base/error.h"
#include "model/pairing/suggest.h"

enum {
    MAX_SHOWN = 100,
    NAMED_LEFT_OUT = 5,
};

typedef struct {
    const TksRecording *recording;
    const TksJob *job;
    GPtrArray *suggested; /* NULL until needed */
    GPtrArray *resolved;
} Resolving;

static GPtrArray *get_suggested(Resolving *resolving, GError **error)
{
    if (!resolving->suggested)
        resolving->suggested = tks_suggest_pairs(resolving->recording, resolving->job, error);
    return resolving->suggested;
}

/* `asking` is the defined pair that starts from `name`, which may be a suggestion of its own name.
 */
static const TksPairRule *find_named(Resolving *resolving, const char *name,
                                     const TksPairRule *asking, GError **error)
{
    GPtrArray *defined = resolving->recording->setup->pairs;
    const TksPairRule *found = tks_setup_find_pair(resolving->recording->setup, name);
    g_autoptr(GPtrArray) names = g_ptr_array_new();
    g_autofree char *shown = tks_text_excerpt(tks_text(name));
    g_autofree char *nearest = NULL;

    if (found && found != asking)
        return found;
    if (!get_suggested(resolving, error))
        return NULL;
    for (guint i = 0; i < defined->len; i++)
        if (defined->pdata[i] != asking)
            g_ptr_array_add(names, ((TksPairRule *)defined->pdata[i])->name);
    for (guint i = 0; i < resolving->suggested->len; i++) {
        found = resolving->suggested->pdata[i];
        if (g_str_equal(found->name, name))
            return found;
        g_ptr_array_add(names, found->name);
    }
    nearest = tks_text_nearest(name, names);
    g_set_error(error, TKS_ERROR, TKS_ERROR_NO_MATCH,
                _("No pair “%s” is defined or suggested. Nearest: %s."), shown,
                *nearest ? nearest : _("none"));
    return NULL;
}

static TksPairRule *flatten(Resolving *resolving, const TksPairRule *rule, guint depth,
                            GError **error)
{
    const TksPairRule *base;
    TksPairRule *flat;

    if (!rule->pair)
        return tks_pair_rule_copy(rule);
    if (depth > resolving->recording->setup->pairs->len) {
        g_set_error(error, TKS_ERROR, TKS_ERROR_USAGE,
                    _("Pairs start from each other in a circle."));
        return NULL;
    }
    if (!(base = find_named(resolving, rule->pair, rule, error)) ||
        !(flat = flatten(resolving, base, depth + 1, error)))
        return NULL;
    tks_pair_rule_overlay(flat, rule);
    g_clear_pointer(&flat->pair, g_free);
    flat->prominence = TKS_PROMINENCE_OWN;
    flat->is_additional = FALSE;
    if (rule->name) {
        g_free(flat->name);
        flat->name = g_strdup(rule->name);
    }
    return flat;
}

static char *name_subject(const TksPairRule *rule)
{
    if (rule->period)
        return g_strconcat(rule->period, " period", NULL);
    return rule->span ? g_strdup(rule->span) : g_strconcat(rule->start, " -> ", rule->end, NULL);
}

/* Only the whole chain keeps the name and the limits; they would not fit its stages. */
static void add_stage(Resolving *resolving, const TksPairRule *chain, const char *start,
                      const char *end, gboolean is_whole)
{
    TksPairRule *stage = tks_pair_rule_copy(chain);

    g_clear_pointer(&stage->chain, g_free);
    stage->start = g_strdup(start);
    stage->end = g_strdup(end);
    if (!is_whole) {
        g_clear_pointer(&stage->name, g_free);
        g_clear_pointer(&stage->budget, g_free);
    }
    if (!stage->name)
        stage->name = name_subject(stage);
    g_ptr_array_add(resolving->resolved, stage);
}

static gboolean add_chain(Resolving *resolving, const TksPairRule *chain, GError **error)
{
    g_auto(GStrv) events = tks_option_split(chain->chain, ",");
    guint n = g_strv_length(events);

    if (n < 2)
        return tks_fail(error, TKS_ERROR_USAGE, _("--chain needs at least two events."));
    add_stage(resolving, chain, events[0], events[n - 1], TRUE);
    for (guint i = 0; n > 2 && i + 1 < n; i++)
        add_stage(resolving, chain, events[i], events[i + 1], FALSE);
    return TRUE;
}

static gboolean add_rule(Resolving *resolving, const TksPairRule *rule, const TksPairRule *options,
                         GError **error)
{
    g_autoptr(TksPairRule) flat = flatten(resolving, rule, 0, error);

    if (flat && options)
        tks_pair_rule_overlay(flat, options);
    if (!flat || !tks_pair_rule_check(flat, error)) {
        g_autofree char *shown = rule->name ? tks_text_excerpt(tks_text(rule->name)) : NULL;

        if (shown)
            g_prefix_error(error, _("Pair “%s”: "), shown);
        return FALSE;
    }
    if (flat->chain)
        return add_chain(resolving, flat, error);
    if (!flat->name)
        flat->name = name_subject(flat);
    g_ptr_array_add(resolving->resolved, g_steal_pointer(&flat));
    return TRUE;
}

static int compare_prominence(gconstpointer a, gconstpointer b)
{
    return (int)(*(TksPairRule *const *)a)->prominence -
           (int)(*(TksPairRule *const *)b)->prominence;
}

/* Sorts the rules. Where none would be in view, the best that there are take that place. */
static void order_for_people(GPtrArray *rules)
{
    TksProminence best;

    g_ptr_array_sort(rules, compare_prominence);
    best = rules->len > 0 ? ((TksPairRule *)rules->pdata[0])->prominence : TKS_PROMINENCE_OWN;
    for (guint i = 0; i < rules->len && best >= TKS_PROMINENCE_FOLDED; i++)
        if (((TksPairRule *)rules->pdata[i])->prominence == best)
            ((TksPairRule *)rules->pdata[i])->prominence = TKS_PROMINENCE_OWN;
}

static gboolean is_among(TksSuggestions suggestions, const TksPairRule *rule, guint position)
{
    switch (suggestions) {
    case TKS_SUGGESTIONS_LISTED:
        return rule->prominence < TKS_PROMINENCE_UNLISTED;
    case TKS_SUGGESTIONS_SHOWN:
        return rule->prominence < TKS_PROMINENCE_HIDDEN && position < MAX_SHOWN;
    case TKS_SUGGESTIONS_CHECKED:
        return !rule->is_additional;
    default:
        return TRUE;
    }
}

/* An option such as --match suits only some pairs, and must not fail for a newer suggestion that
 * nobody asked for. Nor may --lane turn one thread's wake-ups into another's. */
static gboolean takes_options(const TksPairRule *rule, const TksPairRule *options)
{
    g_autoptr(TksPairRule) changed = NULL;

    if (!options || !rule->is_additional)
        return TRUE;
    changed = tks_pair_rule_copy(rule);
    tks_pair_rule_overlay(changed, options);
    return !(rule->lane && options->lane) && tks_pair_rule_check(changed, NULL);
}

static char *describe_left_out(TksSuggestions suggestions, guint count, GString *names)
{
    g_autofree char *number = tks_format_count(count);

    if (count > NAMED_LEFT_OUT)
        g_string_append(names, ", …");
    return g_strdup_printf(
        suggestions == TKS_SUGGESTIONS_CHECKED
            ? ngettext("%s further suggested pair was not tested: %s. Name it with --pair.",
                       "%s further suggested pairs were not tested: %s. Name them with --pair.",
                       count)
            : ngettext("%s further suggested pair was left out: %s. Name it with --pair.",
                       "%s further suggested pairs were left out: %s. Name them with --pair.",
                       count),
        number, names->str);
}

static gboolean add_suggested(Resolving *resolving, const TksPairRequest *request, GError **error)
{
    GPtrArray *rules = get_suggested(resolving, error);
    g_autoptr(GString) names = g_string_new(NULL);
    guint left_out = 0;

    if (!rules)
        return FALSE;
    if (request->suggestions == TKS_SUGGESTIONS_SHOWN)
        order_for_people(rules);
    for (guint i = 0; i < rules->len; i++) {
        const TksPairRule *rule = rules->pdata[i];
        g_autofree char *name = NULL;

        if (is_among(request->suggestions, rule, i) && takes_options(rule, request->options)) {
            if (!add_rule(resolving, rule, request->options, error))
                return FALSE;
        } else if (++left_out <= NAMED_LEFT_OUT) {
            name = tks_text_excerpt(tks_text(rule->name));
            g_string_append_printf(names, "%s%s", names->len > 0 ? ", " : "", name);
        }
    }
    if (left_out > 0 && request->left_out)
        *request->left_out = describe_left_out(request->suggestions, left_out, names);
    return TRUE;
}

static gboolean add_requested(Resolving *resolving, const TksPairRequest *request, GError **error)
{
    const TksPairRule *options = request->options;
    GPtrArray *rules = resolving->recording->setup->pairs;

    for (const char *const *name = request->pairs; name && *name; name++)
        if (!add_rule(resolving, &(TksPairRule){.pair = (char *)*name}, options, error))
            return FALSE;
    for (const char *const *name = request->spans; name && *name; name++)
        if (!add_rule(resolving, &(TksPairRule){.span = (char *)*name}, options, error))
            return FALSE;
    if (resolving->resolved->len > 0)
        return TRUE;
    if (options && (options->pair || tks_pair_rule_has_subject(options)))
        return add_rule(resolving, options, NULL, error);
    if (rules->len == 0)
        return add_suggested(resolving, request, error);
    for (guint i = 0; i < rules->len; i++)
        if (!add_rule(resolving, rules->pdata[i], options, error))
            return FALSE;
    return TRUE;
}

GPtrArray *tks_pairs_resolve(const TksRecording *recording, const TksPairRequest *request,
                             const TksJob *job, GError **error)
{
    g_autoptr(GPtrArray) resolved = tks_pair_rules_new();
    Resolving resolving = {recording, job, NULL, resolved};
    gboolean done = add_requested(&resolving, request ? request : &(TksPairRequest){0}, error);

    g_clear_pointer(&resolving.suggested, g_ptr_array_unref);
    return done ? g_steal_pointer(&resolved) : NULL;
}
