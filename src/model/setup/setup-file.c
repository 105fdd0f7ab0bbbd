#include "model/setup/setup-file.h"

#include "base/error.h"
#include "base/output-file.h"
#include "import/io/folder.h"
#include "import/io/input.h"
#include "import/io/notes.h"

#include <gio/gio.h>
#include <stdio.h>

/* GKeyFile will not do: it keeps the last of a repeated key in silence, gives no line numbers,
 * and cannot hold brackets in a pair's name. */

static const char *const section_names[TKS_N_SECTIONS] = {"names", "markers", "view"};

typedef struct {
    TksSetup *setup;
    /* The current section is either a table of options with their owner, or a free list. */
    const TksOption *table;
    gpointer owner;
    TksSection section;
} Parser;

/* What is pasted from a web page has no-break spaces. */
static TksText trim(TksText text)
{
    static const char space[] = "\u00a0";
    const gsize size = strlen(space);

    for (text = tks_text_trim(text); text.length >= size; text = tks_text_trim(text)) {
        if (tks_text_has_prefix(text, space))
            text.data += size;
        else if (memcmp(text.data + text.length - size, space, size) != 0)
            break;
        text.length -= size;
    }
    return text;
}

/* Quotes are optional. They keep outer blanks, and allow \n, \" and \\ inside. */
static char *unquote(TksText text)
{
    GString *plain;

    text = trim(text);
    if (text.length < 2 || text.data[0] != '"' || text.data[text.length - 1] != '"')
        return tks_text_dup(text);
    plain = g_string_new(NULL);
    for (gsize i = 1; i + 1 < text.length; i++) {
        gboolean is_escape =
            text.data[i] == '\\' && i + 2 < text.length && strchr("nr\"\\", text.data[i + 1]);
        char c = text.data[i += (gsize)is_escape];

        g_string_append_c(plain, is_escape && c == 'n' ? '\n' : is_escape && c == 'r' ? '\r' : c);
    }
    return g_string_free(plain, FALSE);
}

static void append_quoted(GString *text, const char *value, gboolean is_key)
{
    gboolean is_plain = *value && trim(tks_text(value)).length == strlen(value) &&
                        !strpbrk(value, is_key ? "\n\r\t\"=" : "\n\r\t\"") &&
                        !strstr(value, "  #") && !strchr(is_key ? "#;[" : "#", *value);

    if (is_plain) {
        g_string_append(text, value);
        return;
    }
    g_string_append_c(text, '"');
    for (const char *at = value; *at; at++) {
        if (strchr("\n\r\"\\", *at))
            g_string_append_c(text, '\\');
        g_string_append_c(text, *at == '\n' ? 'n' : *at == '\r' ? 'r' : *at);
    }
    g_string_append_c(text, '"');
}

static gboolean start_pair(Parser *parser, TksText name_text, GError **error)
{
    g_autofree char *name = unquote(name_text);
    g_autofree char *shown = tks_text_excerpt(tks_text(name));

    if (tks_setup_find_pair(parser->setup, name))
        return tks_fail(error, TKS_ERROR_USAGE, _("There is a pair “%s” already."), shown);
    parser->table = tks_pair_option_table;
    parser->owner = tks_pair_rule_new(name);
    tks_setup_put_pair(parser->setup, parser->owner);
    return TRUE;
}

static gboolean start_source(Parser *parser, TksText name_text, GError **error)
{
    g_autofree char *name = unquote(name_text);
    g_autofree char *shown = tks_text_excerpt(tks_text(name));
    GPtrArray *sources = parser->setup->sources;

    if (!*name || strpbrk(name, "/*?,;="))
        return tks_fail(error, TKS_ERROR_USAGE,
                        _("A source needs a name without / * ? , ; or =, as in [source motor]."));
    for (guint i = 0; i < sources->len; i++)
        if (g_ascii_strcasecmp(((TksSourceRule *)sources->pdata[i])->name, name) == 0)
            return tks_fail(error, TKS_ERROR_USAGE, _("There is a source “%s” already."), shown);
    parser->table = tks_source_option_table;
    parser->owner = tks_source_rules_add(sources, name);
    return TRUE;
}

/* Whether the title is the word alone, or the word and then a name. */
static gboolean has_word(TksText title, const char *word, TksText *name)
{
    gsize length = strlen(word);

    if (title.length < length || g_ascii_strncasecmp(title.data, word, length) != 0 ||
        (title.length > length && !g_ascii_isspace(title.data[length])))
        return FALSE;
    *name = (TksText){title.data + length, title.length - length};
    return TRUE;
}

static gboolean start_section(Parser *parser, TksText title, GError **error)
{
    g_autofree char *lower = g_ascii_strdown(title.data, (gssize)title.length);
    g_autofree char *shown = tks_text_excerpt(title);
    TksText name;

    parser->table = NULL;
    if (has_word(title, "pair", &name) && name.length > 0)
        return start_pair(parser, name, error);
    if (has_word(title, "source", &name))
        return start_source(parser, name, error);
    if (has_word(title, "sync", &name)) {
        g_autofree char *plain = unquote(name);

        parser->table = tks_sync_option_table;
        parser->owner = tks_sync_rules_add(parser->setup->syncs, *plain ? plain : "sync");
        return TRUE;
    }
    if (g_str_equal(lower, "import")) {
        parser->table = tks_import_option_table;
        parser->owner = &parser->setup->import;
        return TRUE;
    }
    for (parser->section = 0; parser->section < TKS_N_SECTIONS; parser->section++)
        if (g_str_equal(lower, section_names[parser->section]))
            return TRUE;
    return tks_fail(error, TKS_ERROR_USAGE,
                    _("[%s] is not one of [import], [names], [pair NAME], [source NAME], [sync "
                      "NAME] and [markers]."),
                    shown);
}

static gboolean fail_repeated(const char *key, GError **error)
{
    g_autofree char *shown = tks_text_excerpt(tks_text(key));

    return tks_fail(error, TKS_ERROR_USAGE, _("“%s” is given twice."), shown);
}

/* A source takes the import options too. `owner` starts as the section's. */
static const TksOption *find_option(const Parser *parser, const char *name, gpointer *owner,
                                    GError **error)
{
    const TksOption *option;

    if (parser->table != tks_source_option_table)
        return tks_option_find(parser->table, name, error);
    if ((option = tks_option_find(parser->table, name, NULL)))
        return option;
    *owner = &((TksSourceRule *)parser->owner)->import;
    if (!(option = tks_option_find(tks_import_option_table, name, error)))
        g_prefix_error_literal(error, _("A source takes file, offset and the import options. "));
    return option;
}

static gboolean set_option(Parser *parser, const char *key, const char *value, GError **error)
{
    g_autofree char *name = g_strdelimit(g_ascii_strdown(key + strspn(key, "-"), -1), "_ ", '-');
    gpointer owner = parser->owner;
    const TksOption *option = find_option(parser, name, &owner, error);

    if (!option)
        return FALSE;
    if (tks_option_get(option, owner) && !option->is_list)
        return fail_repeated(key, error);
    return !*value || tks_option_set(option, owner, value, error);
}

static const char *find_equals_sign(TksText line)
{
    gsize at = 0;

    if (line.data[0] == '"')
        for (at = 1; at < line.length && line.data[at] != '"'; at++)
            at += line.data[at] == '\\';
    return at < line.length ? memchr(line.data + at, '=', line.length - at) : NULL;
}

/* One blank is not enough: events from logs have names like "read # bytes". */
static TksText without_comment(TksText line)
{
    gboolean is_quoted = FALSE;

    for (gsize at = 0; at < line.length; at++) {
        is_quoted ^= line.data[at] == '"';
        if (is_quoted && line.data[at] == '\\')
            at++;
        else if (!is_quoted && line.data[at] == '#' && at >= 2 &&
                 (line.data[at - 1] == '\t' || memcmp(line.data + at - 2, "  ", 2) == 0))
            line.length = at;
    }
    return trim(line);
}

static gboolean parse_line(Parser *parser, TksText line, GError **error)
{
    g_autofree char *key = NULL;
    g_autofree char *value = NULL;
    const char *equals;

    if (line.length == 0 || line.data[0] == '#' || line.data[0] == ';')
        return TRUE;
    if (line.data[0] == '[' && line.data[line.length - 1] == ']')
        return start_section(parser, trim((TksText){line.data + 1, line.length - 2}), error);
    equals = find_equals_sign(line);
    if (!equals || (!parser->table && parser->section == TKS_N_SECTIONS))
        return tks_fail(error, TKS_ERROR_USAGE,
                        _("Expected a section such as [import], or in one, “name = value”."));
    key = unquote((TksText){line.data, (gsize)(equals - line.data)});
    value = unquote((TksText){equals + 1, (gsize)(line.data + line.length - equals - 1)});
    if (parser->table)
        return set_option(parser, key, value, error);
    if (tks_setup_get(parser->setup, parser->section, key))
        return fail_repeated(key, error);
    tks_setup_set(parser->setup, parser->section, key, value);
    return TRUE;
}

TksSetup *tks_setup_parse(const char *text, GError **error)
{
    g_autoptr(TksSetup) setup = tks_setup_new();
    Parser parser = {.setup = setup, .section = TKS_N_SECTIONS};
    TksText rest = tks_text(g_str_has_prefix(text, "\xef\xbb\xbf") ? text + 3 : text);
    TksText line;

    for (guint64 number = 1; tks_text_next_line(&rest, &line); number++) {
        if (!parse_line(&parser, without_comment(line), error)) {
            g_autofree char *where = tks_place_describe(TKS_LINE(number));

            g_prefix_error(error, "%s: ", where);
            return NULL;
        }
    }
    return g_steal_pointer(&setup);
}

static void append_setting(GString *text, const char *key, const char *value)
{
    append_quoted(text, key, TRUE);
    g_string_append(text, " = ");
    append_quoted(text, value, FALSE);
    g_string_append_c(text, '\n');
}

static void append_options(GString *text, const TksOption *table, gconstpointer owner)
{
    for (const TksOption *option = table; option->name; option++)
        if (tks_option_get(option, owner))
            append_setting(text, option->name, tks_option_get(option, owner));
}

static void append_section(GString *text, const TksSetup *setup, TksSection section)
{
    GArray *settings = setup->sections[section];

    if (settings->len > 0)
        g_string_append_printf(text, "\n[%s]\n", section_names[section]);
    for (guint i = 0; i < settings->len; i++)
        append_setting(text, g_array_index(settings, TksSetting, i).key,
                       g_array_index(settings, TksSetting, i).value);
}

static void append_sources(GString *text, const TksSetup *setup)
{
    for (guint i = 0; i < setup->sources->len; i++) {
        const TksSourceRule *rule = setup->sources->pdata[i];

        append_quoted(g_string_append(text, "\n[source "), rule->name, FALSE);
        append_options(g_string_append(text, "]\n"), tks_source_option_table, rule);
        append_options(text, tks_import_option_table, &rule->import);
    }
    for (guint i = 0; i < setup->syncs->len; i++) {
        const TksSyncRule *rule = setup->syncs->pdata[i];

        append_quoted(g_string_append(text, "\n[sync "), rule->name, FALSE);
        append_options(g_string_append(text, "]\n"), tks_sync_option_table, rule);
    }
}

static char *to_text(const TksSetup *setup, gboolean with_sources)
{
    GString *text = g_string_new(NULL);

    append_options(text, tks_import_option_table, &setup->import);
    if (text->len > 0)
        g_string_prepend(text, "\n[import]\n");
    if (with_sources)
        append_sources(text, setup);
    append_section(text, setup, TKS_SECTION_NAMES);
    for (guint i = 0; i < setup->pairs->len; i++) {
        const TksPairRule *rule = setup->pairs->pdata[i];

        append_quoted(g_string_append(text, "\n[pair "), rule->name, FALSE);
        append_options(g_string_append(text, "]\n"), tks_pair_option_table, rule);
    }
    append_section(text, setup, TKS_SECTION_MARKERS);
    append_section(text, setup, TKS_SECTION_VIEW);
    return g_string_free(g_string_erase(text, 0, text->len > 0), FALSE);
}

char *tks_setup_to_text(const TksSetup *setup)
{
    return to_text(setup, TRUE);
}

char *tks_setup_to_stored_text(const TksSetup *setup)
{
    return to_text(setup, FALSE);
}

static void rebase_options(const TksOption *table, gpointer owner, GFile *folder,
                           gboolean is_saving)
{
    for (const TksOption *option = table; option->name; option++) {
        const char *path = tks_option_get(option, owner);
        g_autoptr(GFile) file = NULL;
        g_autofree char *rebased = NULL;

        if (!path || !tks_import_option_is_path(option))
            continue;
        file = is_saving ? g_file_new_for_path(path) : g_file_resolve_relative_path(folder, path);
        rebased = is_saving ? g_file_get_relative_path(folder, file) : NULL;
        tks_option_set(option, owner, rebased ? rebased : g_file_peek_path(file), NULL);
    }
}

static void rebase_paths(TksSetup *setup, const char *setup_path, gboolean is_saving)
{
    g_autofree char *folder_path = g_path_get_dirname(setup_path);
    g_autoptr(GFile) folder = g_file_new_for_path(folder_path);

    rebase_options(tks_import_option_table, &setup->import, folder, is_saving);
    for (guint i = 0; i < setup->sources->len; i++) {
        TksSourceRule *rule = setup->sources->pdata[i];

        rebase_options(tks_source_option_table, rule, folder, is_saving);
        rebase_options(tks_import_option_table, &rule->import, folder, is_saving);
    }
}

/* A log may have a line like "[source 1]" too, but does not have only sections before it. */
gboolean tks_setup_file_has_sources(const char *path)
{
    enum {
        HEAD_SIZE = 256 << 10
    };
    FILE *file = !g_str_equal(path, "-") && g_file_test(path, G_FILE_TEST_IS_REGULAR)
                     ? fopen(path, "rbe")
                     : NULL;
    g_autofree char *head = g_malloc(HEAD_SIZE);
    TksText rest = {head, file ? fread(head, 1, HEAD_SIZE, file) : 0};
    gboolean is_in_section = g_str_has_suffix(path, ".ini");
    TksText line, name;

    if (file)
        (void)fclose(file);
    if (tks_text_has_prefix(rest, "\xef\xbb\xbf"))
        rest = (TksText){head + 3, rest.length - 3};
    while (tks_text_next_line(&rest, &line)) {
        line = without_comment(line);
        if (line.length == 0 || line.data[0] == '#' || line.data[0] == ';')
            continue;
        if (line.data[0] == '[' && line.data[line.length - 1] == ']') {
            if (has_word(trim((TksText){line.data + 1, line.length - 2}), "source", &name))
                return TRUE;
            is_in_section = TRUE;
        } else if (!is_in_section || (!find_equals_sign(line) && !g_str_has_suffix(path, ".ini"))) {
            break;
        }
    }
    return FALSE;
}

static char *find_in(const char *folder)
{
    g_autofree char *path = g_build_filename(folder, TKS_SETUP_FILE_NAME, NULL);

    return g_file_test(path, G_FILE_TEST_EXISTS) ? g_steal_pointer(&path) : NULL;
}

char *tks_setup_find_beside(const char *path)
{
    g_autofree char *own = tks_folder_of_recording(path);
    g_autofree char *absolute = own ? g_canonicalize_filename(own, NULL) : NULL;
    g_autofree char *folder = g_path_get_dirname(own ? absolute : path);
    char *inside = own ? find_in(own) : NULL;

    return inside || g_str_equal(path, "-") ? inside : find_in(folder);
}

TksSetup *tks_setup_load(const char *path, GError **error)
{
    g_autofree char *text = NULL;
    g_autofree char *name = g_filename_display_name(path);
    TksSetup *setup = NULL;
    gsize length;

    if (!g_file_get_contents(path, &text, &length, error))
        return NULL;
    if (g_utf8_validate_len(text, length, NULL))
        setup = tks_setup_parse(text, error);
    else
        g_set_error(error, TKS_ERROR, TKS_ERROR_USAGE, _("A setup file must be saved as UTF-8."));
    if (setup)
        rebase_paths(setup, path, FALSE);
    else
        g_prefix_error(error, "%s: ", name);
    return setup;
}

gboolean tks_setup_save(const TksSetup *setup, const char *path, GError **error)
{
    g_autoptr(TksSetup) shared = tks_setup_copy(setup);
    g_autofree char *text = NULL;

    g_array_set_size(shared->sections[TKS_SECTION_MARKERS], 0);
    g_array_set_size(shared->sections[TKS_SECTION_VIEW], 0);
    rebase_paths(shared, path, TRUE);
    text = tks_setup_to_text(shared);
    return tks_output_file_save_text(path, text, error);
}
