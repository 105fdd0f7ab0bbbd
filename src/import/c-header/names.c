/* A header holds other constants too, and topics may share ids, so a number alone does not settle
 * a name. Where the words and the order of the header do not either, the number stays. */
#include "import/c-header/names.h"

#include "base/error.h"
#include "import/c-header/c-constants.h"

#include <errno.h>
#include <stdio.h>

enum {
    MAX_HEADER_BYTES = 4 << 20,
    /* The evidence for a checkpoint's name, weakest first. */
    SCORE_NO_BOUND = 1,
    SCORE_FOLLOWS_TOPIC = 2,
    SCORE_MARKED = 4,
    SCORE_SHARED_WORD = 8,
};

typedef struct {
    const TksCConstant *constant;
    GStrv words; /* of its name and its enum's, in capitals */
    gboolean is_topic;
    gboolean is_marked; /* as a checkpoint, by a word */
    gboolean is_bound;  /* such as CP_MAX, which may share its value with a real one */
    guint32 last_topic; /* the one defined most recently before it, or TKS_NONE */
    guint32 next;       /* with the same value, or TKS_NONE */
} Name;

typedef struct {
    GArray *names;
    TksIntMap by_value;
    gboolean has_marks;
    gboolean is_interleaved; /* each topic is followed by its own checkpoints */
    TksNotes *notes;
} Naming;

static const char *const topic_words[] = {"TOPIC", "TOPICS", NULL};
static const char *const checkpoint_words[] = {"CP", "CPS", "CHECKPOINT", "CHECKPOINTS", NULL};
static const char *const bound_words[] = {"MAX",  "MIN",  "COUNT", "NUM",    "FIRST", "LAST",
                                          "BASE", "MASK", "SHIFT", "OFFSET", "SIZE",  NULL};

static void append_words(GString *words, TksText name)
{
    for (gsize i = 0; i < name.length; i++) {
        if (i == 0 || (g_ascii_isupper(name.data[i]) && g_ascii_islower(name.data[i - 1])))
            g_string_append_c(words, '_');
        g_string_append_c(words, g_ascii_toupper(name.data[i]));
    }
}

static gboolean has_any(GStrv words, const char *const *wanted)
{
    for (; *words; words++)
        if (g_strv_contains(wanted, *words))
            return TRUE;
    return FALSE;
}

static Name classify(const TksCConstant *constant)
{
    g_autoptr(GString) text = g_string_new(NULL);
    g_auto(GStrv) own = NULL;
    Name name = {.constant = constant};

    append_words(text, constant->name);
    own = g_strsplit(text->str, "_", -1);
    append_words(text, constant->group);
    name.words = g_strsplit(text->str, "_", -1);
    name.is_marked = has_any(own, checkpoint_words) ||
                     (!has_any(own, topic_words) && has_any(name.words, checkpoint_words));
    name.is_topic = !name.is_marked && strstr(text->str, "TOPIC");
    name.is_bound = has_any(own, bound_words);
    return name;
}

static void clear_name(gpointer name)
{
    g_strfreev(((Name *)name)->words);
}

static const Name *name_at(const Naming *naming, guint32 index)
{
    return index == TKS_NONE ? NULL : &g_array_index(naming->names, Name, index);
}

static void collect_names(Naming *naming, const GArray *constants)
{
    guint32 last_topic = TKS_NONE, first_owner = TKS_NONE;

    for (guint i = 0; i < constants->len; i++) {
        const TksCConstant *constant = &g_array_index(constants, TksCConstant, i);
        Name name = classify(constant);

        name.last_topic = last_topic;
        name.next = tks_int_map_get(&naming->by_value, (guint64)constant->value);
        g_array_append_val(naming->names, name);
        if (name.is_topic && !name.is_bound)
            last_topic = i;
        if (name.is_marked && first_owner == TKS_NONE)
            first_owner = last_topic;
        naming->is_interleaved |= name.is_marked && last_topic != first_owner;
        naming->has_marks |= name.is_marked;
        if (constant->is_known)
            tks_int_map_set(&naming->by_value, (guint64)constant->value, i);
        else if (name.is_marked || name.is_topic)
            tks_notes_count(naming->notes, "unknown-constant", TKS_LINE(constant->line),
                            _("--names: The header alone does not give the value of %.*s."),
                            (int)constant->name.length, constant->name.data);
    }
}

static int count_shared_words(const Name *topic, const Name *checkpoint)
{
    int count = 0;

    for (GStrv word = topic->words; *word; word++)
        count += **word && !g_strv_contains(topic_words, *word) &&
                 g_strv_contains((const char *const *)checkpoint->words, *word);
    return count;
}

static gboolean fits_other_topic(const Naming *naming, const Name *checkpoint, int shared)
{
    for (guint32 i = 0; i < naming->names->len; i++)
        if (name_at(naming, i)->is_topic && !name_at(naming, i)->is_bound &&
            count_shared_words(name_at(naming, i), checkpoint) > shared)
            return TRUE;
    return FALSE;
}

/* Negative if it cannot be that topic's checkpoint. `topic` is nullable. */
static int score_checkpoint(const Naming *naming, const Name *name, const Name *topic)
{
    int shared = topic ? count_shared_words(topic, name) : 0;
    gboolean follows =
        naming->is_interleaved && topic && name_at(naming, name->last_topic) == topic;

    if (name->is_topic || (naming->has_marks && !name->is_marked) ||
        (topic && !follows && fits_other_topic(naming, name, shared)))
        return -1;
    return shared * SCORE_SHARED_WORD + name->is_marked * SCORE_MARKED +
           follows * SCORE_FOLLOWS_TOPIC + !name->is_bound * SCORE_NO_BOUND;
}

/* NULL if nothing fits, or two names fit as well. */
static const Name *choose(const Naming *naming, gint64 number, gboolean is_topic, const Name *topic)
{
    const Name *best = NULL, *rival = NULL;
    int best_score = -1;

    for (const Name *name = name_at(naming, tks_int_map_get(&naming->by_value, (guint64)number));
         name; name = name_at(naming, name->next)) {
        int topic_score = name->is_topic ? !name->is_bound : -1;
        int score = is_topic ? topic_score : score_checkpoint(naming, name, topic);

        if (score > best_score) {
            best = name;
            best_score = score;
            rival = NULL;
        } else if (score == best_score && best) {
            rival = name;
        }
    }
    if (!rival)
        return best;
    tks_notes_count(naming->notes, "ambiguous-name", TKS_LINE(rival->constant->line),
                    _("--names: %.*s and %.*s fit the same number, so neither was used. Choose in "
                      "the setup file’s [names]."),
                    (int)rival->constant->name.length, rival->constant->name.data,
                    (int)best->constant->name.length, best->constant->name.data);
    return NULL;
}

/* TRUE if the header names the checkpoint. */
static gboolean name_event(const Naming *naming, TksEvent *event)
{
    const Name *topic = NULL, *checkpoint = NULL;
    gint64 number;

    if (tks_parse_int(event->topic, strlen(event->topic), &number))
        topic = choose(naming, number, TRUE, NULL);
    else if (*event->topic)
        return FALSE;
    if (tks_parse_int(event->name, strlen(event->name), &number))
        checkpoint = choose(naming, number, FALSE, topic);
    if (topic)
        tks_catalog_set_text(&event->topic_label, topic->constant->name);
    if (checkpoint)
        tks_catalog_set_text(&event->label, checkpoint->constant->name);
    return checkpoint != NULL;
}

static gboolean read_header(const char *path, GString *text, GError **error)
{
    g_autofree char *name = g_filename_display_name(path);
    FILE *file = fopen(path, "rbe");
    int failure = errno;

    if (file) {
        g_string_set_size(text, MAX_HEADER_BYTES + 1);
        g_string_truncate(text, fread(text->str, 1, text->len, file));
        failure = ferror(file) ? errno : 0;
        fclose(file);
    }
    if (failure)
        return tks_fail_for_option(error, TKS_ERROR_IO, "names", _("--names: Cannot read %s: %s."),
                                   name, g_strerror(failure));
    if (text->len > MAX_HEADER_BYTES || strlen(text->str) < text->len)
        return tks_fail_for_option(error, TKS_ERROR_USAGE, "names",
                                   _("--names: %s must be a C header in UTF-8, of up to 4 MiB."),
                                   name);
    return TRUE;
}

gboolean tks_names_apply(const char *header_path, TksCatalog *catalog, TksNotes *notes,
                         GError **error)
{
    g_autoptr(GString) text = g_string_new(NULL);
    g_autoptr(GArray) constants = NULL;
    g_autoptr(GArray) names = g_array_new(FALSE, FALSE, sizeof(Name));
    Naming naming = {.names = names, .notes = notes};
    guint n_named = 0;

    if (!read_header(header_path, text, error))
        return FALSE;
    constants = tks_c_find_constants((TksText){text->str, text->len});
    g_array_set_clear_func(names, clear_name);
    collect_names(&naming, constants);
    for (guint32 i = 0; i < catalog->events->len; i++)
        n_named += name_event(&naming, tks_catalog_event(catalog, i));
    tks_int_map_clear(&naming.by_value);
    if (n_named == 0)
        tks_notes_add(notes, "unused-header", 1,
                      _("--names: The header names none of this recording’s checkpoints. It is "
                        "read for #define and enum constants, without the files it includes."));
    return TRUE;
}
