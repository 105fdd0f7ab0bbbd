#include "import/formats/log/message.h"

#include "import/formats/log/vocabulary.h"
#include "import/text/lex.h"

#define REPARSE_SURVEY ((guint64)1 << 63)
#define HASH_START G_GUINT64_CONSTANT(0xcbf29ce484222325)

enum {
    MAX_NAME_BYTES = 1000,
    MIN_BARE_HEX = 8,
    MAX_EVENTS = 20000,
    MAX_SETTINGS = 5000, /* different names before an "=" */
};

struct TksMessages {
    TksImport *import;
    TksVocabulary *vocabulary;
    gboolean is_surveyed;
    GString *name;
    TksInterner *names; /* topic and name of the events so far */
    TksIntMap units;    /* by field: the first unit of time, as minus its exponent */
};

TksMessages *tks_messages_new(TksImport *import)
{
    TksMessages *messages = g_new(TksMessages, 1);

    *messages = (TksMessages){import, tks_vocabulary_new(), .name = g_string_new(NULL),
                              .names = tks_interner_new()};
    return messages;
}

void tks_messages_free(TksMessages *messages)
{
    tks_vocabulary_free(messages->vocabulary);
    g_string_free(messages->name, TRUE);
    tks_interner_free(messages->names);
    tks_int_map_clear(&messages->units);
    g_free(messages);
}

static inline gboolean is_in_word(char byte)
{
    return g_ascii_isalnum(byte) || byte == '_' || (guchar)byte >= 0x80;
}

static gsize measure_word(TksText text)
{
    gsize n = 0;

    while (n < text.length && is_in_word(text.data[n]))
        n++;
    return n;
}

/* An address or id as %08x prints it. No English word of this length is all hex digits. */
static gboolean is_bare_hex(TksText word)
{
    return word.length >= MIN_BARE_HEX && tks_lex_is_hex(word) && !tks_lex_is_digits(word);
}

/* The parts of "10.0.0.1" are whole numbers. */
static gsize measure_number(TksText text, char before)
{
    TksText rest = text;
    TksNumber number;
    gsize length;

    if (!is_in_word(before))
        tks_lex_literal(&rest, "-");
    if (tks_lex_digits(&rest).length == 0)
        return 0;
    length = tks_number_scan(text.data, text.length, before == '.' ? '\0' : '.', &number);
    if (length + 1 < text.length && text.data[length] == '.' &&
        g_ascii_isdigit(text.data[length + 1]) && !number.is_integer)
        return (gsize)(rest.data - text.data);
    return length;
}

/* "15ms" is a number with its unit. The letters of "3fa2" and "25C" could be digits. */
static TksValue parse_setting(TksText token)
{
    TksText unit = token;
    TksText number = tks_lex_take(&unit, measure_number(token, '='));
    gboolean may_be_hex = TRUE;

    for (gsize i = 0; i < unit.length; i++) {
        if (!g_ascii_isalpha(unit.data[i]) && (guchar)unit.data[i] < 0x80 &&
            !strchr("%/", unit.data[i]))
            return tks_value_text(token);
        may_be_hex &= g_ascii_isxdigit(unit.data[i]);
    }
    return number.length == 0 || (unit.length > 0 && may_be_hex) || is_bare_hex(token)
               ? tks_value_text(token)
               : tks_value_spell(tks_value_parse(number, '.'), token);
}

/* Takes a number, a word or else one byte. `before` is the byte before the text. */
static TksText take_piece(TksText *text, char before, gboolean *is_number)
{
    gsize word_length = measure_word(*text);
    gsize length = is_bare_hex((TksText){text->data, word_length}) ? word_length
                                                                   : measure_number(*text, before);

    *is_number = length > 0;
    return tks_lex_take(text, length ? length : MAX(word_length, 1));
}

static inline gboolean is_delimiter(char byte)
{
    return !is_in_word(byte) && strchr(" \t=,;&()[]{}<>'\"", byte);
}

/* What reaches to the next delimiter, without a sentence's punctuation: a word, a path, a UUID. */
static TksText find_token(TksText text, gboolean may_have_equals)
{
    TksText token = {text.data, 0};

    while (token.length < text.length && (!is_delimiter(text.data[token.length]) ||
                                          (may_have_equals && text.data[token.length] == '=')))
        token.length++;
    while (token.length > 0 && strchr(".:!", token.data[token.length - 1]))
        token.length--;
    return token;
}

static inline guint64 hash_byte(guint64 hash, char byte)
{
    return (hash ^ (guchar)byte) * G_GUINT64_CONSTANT(0x100000001b3);
}

static guint64 hash_text(guint64 hash, TksText text)
{
    for (gsize i = 0; i < text.length; i++)
        hash = hash_byte(hash, text.data[i]);
    return hash;
}

/* The same for tokens that differ only in their numbers. */
static guint64 hash_token(TksText token)
{
    guint64 hash = HASH_START;

    for (char before = ' '; token.length > 0; before = token.data[-1]) {
        gboolean is_number;
        TksText piece = take_piece(&token, before, &is_number);

        hash = is_number ? hash_byte(hash, '#') : hash_text(hash, piece);
    }
    return hash;
}

/* Walks past the topic and the message's shape. Returns whether the topic varies. */
static gboolean start_walk(TksVocabularyWalk *walk, TksText topic, TksText message)
{
    gboolean topic_varies = tks_vocabulary_step(walk, hash_text(HASH_START, topic));
    guint64 shape = HASH_START;

    for (gsize i = 0; i < MIN(message.length, MAX_NAME_BYTES); i++)
        if (is_delimiter(message.data[i]) && (i == 0 || message.data[i] != message.data[i - 1]))
            shape = hash_byte(shape, message.data[i]);
    tks_vocabulary_step(walk, shape);
    return topic_varies;
}

void tks_messages_survey(TksMessages *messages, TksText topic, TksText message)
{
    TksVocabularyWalk walk = tks_vocabulary_walk(messages->vocabulary);

    start_walk(&walk, topic, message);
    for (gsize at = 0; at < message.length && walk.node != TKS_NONE; at++) {
        TksText token = {0};

        if (at == 0 || is_delimiter(message.data[at - 1]))
            token = find_token((TksText){message.data + at, message.length - at}, FALSE);
        if (token.length > 0)
            tks_vocabulary_step(&walk, hash_token(token));
        at += token.length;
    }
}

gboolean tks_messages_need_survey(const TksMessages *messages)
{
    return (messages->import->reparse_flags & REPARSE_SURVEY) != 0;
}

void tks_messages_end_survey(TksMessages *messages)
{
    tks_vocabulary_settle(messages->vocabulary);
    messages->is_surveyed = TRUE;
    tks_import_rewind(messages->import);
}

static TksPlace here(const TksMessages *messages)
{
    return TKS_LINE(messages->import->input->line);
}

static void check_unit(TksMessages *messages, TksText name, int unit)
{
    guint32 field = tks_catalog_add_field(messages->import->catalog, name);
    guint32 first = tks_int_map_get(&messages->units, field);
    g_autofree char *shown = NULL;

    if (first == TKS_NONE)
        tks_int_map_set(&messages->units, field, (guint32)-unit);
    if (first == TKS_NONE || first == (guint32)-unit)
        return;
    shown = tks_text_excerpt(name);
    tks_notes_count(messages->import->notes, "mixed-units", here(messages),
                    _("The field “%s” changes its unit of time. Give a unit to compare it, as in "
                      "--where '%s > 5ms'."),
                    shown, shown);
}

/* `text` follows "name=". A unit of time may follow the number after a blank. */
static void add_setting(TksMessages *messages, GString *fields, TksText name, TksText text)
{
    TksCatalog *catalog = messages->import->catalog;
    TksText token = find_token(text, TRUE);
    TksValue value, timed;
    TksWide time;
    int unit;

    if (token.length == 0 || token.data[0] == '=')
        return;
    if (tks_interner_count(catalog->field_names) >= MAX_SETTINGS &&
        tks_interner_find(catalog->field_names, name) == TKS_NONE) {
        tks_notes_count(messages->import->notes, "many-fields", here(messages),
                        _("There are over 5,000 different names before an “=”. A further one is "
                          "only in the field “text”."));
        return;
    }
    timed = value = parse_setting(token);
    tks_lex_take(&text, token.length);
    if (tks_lex_char(&text, ' ') && tks_value_is_number(&value) && g_ascii_isdigit(text.data[-2])) {
        TksText word = find_token(text, TRUE);

        timed = tks_value_spell(value, (TksText){token.data, token.length + 1 + word.length});
    }
    if (tks_value_is_number(&timed) && tks_value_to_time(&timed, &time, &unit)) {
        value = timed;
        check_unit(messages, name, unit);
    }
    tks_add_field_once(catalog, fields, name, value);
}

static void add_numbered(TksMessages *messages, GString *fields, guint number, TksText piece)
{
    char name[16] = {'n', (char)('0' + number)};

    if (number > 9)
        g_snprintf(name, sizeof name, "n%u", number);
    tks_add_field_once(messages->import->catalog, fields, tks_text(name),
                       is_bare_hex(piece) ? tks_value_text(piece)
                                          : tks_value_spell(tks_value_parse(piece, '.'), piece));
}

/* The token that `text` starts with, if it varies. Otherwise it is empty. */
static TksText find_variable(TksMessages *messages, TksVocabularyWalk *walk, TksText text)
{
    TksText token = find_token(text, FALSE);

    if (token.length == 0 || !tks_vocabulary_step(walk, hash_token(token)))
        return (TksText){text.data, 0};
    tks_notes_count(messages->import->notes, "varying-word", here(messages),
                    _("A word that varies from line to line is a “#” in the event’s name, and a "
                      "field like the numbers."));
    return token;
}

static void split_words(TksMessages *messages, TksVocabularyWalk *walk, TksText message,
                        GString *fields)
{
    GString *name = messages->name;
    gsize limit = name->len + MAX_NAME_BYTES;
    TksText setting = tks_text(""); /* the latest word before an "=" */
    guint count = 0;

    for (char before = ' '; message.length > 0; before = message.data[-1]) {
        TksText rest = message;
        gboolean is_setting = setting.length > 0 && setting.data + setting.length + 1 == rest.data;
        gboolean varies = TRUE;
        TksText piece = {0};

        if (walk->node != TKS_NONE && is_delimiter(before))
            piece = find_variable(messages, walk, message);
        piece = piece.length ? tks_lex_take(&message, piece.length)
                             : take_piece(&message, before, &varies);
        if (name->len + (varies ? 1 : piece.length) > limit) {
            g_string_append(name, "…");
            return;
        }
        if (varies) {
            g_string_append_c(name, '#');
            add_numbered(messages, fields, ++count, piece);
        } else {
            g_string_append_len(name, piece.data, (gssize)piece.length);
        }
        if (is_setting)
            add_setting(messages, fields, setting, rest);
        if (!varies && is_in_word(piece.data[0]) && tks_text_has_prefix(message, "="))
            setting = piece;
    }
}

gboolean tks_messages_split(TksMessages *messages, TksText topic, TksText message, guint32 *event,
                            GString *fields, GError **error)
{
    TksCatalog *catalog = messages->import->catalog;
    TksVocabularyWalk walk = tks_vocabulary_walk(messages->vocabulary);
    GString *key = g_string_truncate(messages->name, 0);
    TksText name;

    if (!messages->is_surveyed) {
        walk.node = TKS_NONE;
    } else if (start_walk(&walk, topic, message)) {
        tks_add_field_once(catalog, fields, tks_text("topic"), tks_value_text(topic));
        topic = tks_text("#");
    }
    g_string_append_c(g_string_append_len(key, topic.data, (gssize)topic.length), '\0');
    split_words(messages, &walk, message, fields);
    name = message.length ? tks_text(key->str + topic.length + 1) : tks_text("(empty)");
    if (tks_interner_find(messages->names, (TksText){key->str, key->len}) == TKS_NONE) {
        if (!messages->is_surveyed)
            tks_messages_survey(messages, topic, message);
        if (!messages->is_surveyed && (tks_vocabulary_has_variables(messages->vocabulary) ||
                                       catalog->events->len >= MAX_EVENTS)) {
            messages->import->reparse_flags |= REPARSE_SURVEY;
            return tks_import_read_again(error);
        }
        if (catalog->events->len < MAX_EVENTS) {
            tks_interner_add(messages->names, (TksText){key->str, key->len});
        } else {
            topic = tks_text("");
            name = tks_text("(other)");
            tks_notes_count(messages->import->notes, "many-names", here(messages),
                            _("There are over 20,000 kinds of message. A further one is the event "
                              "“(other)”, and can be found by its field “text”."));
        }
    }
    *event = tks_catalog_add_event(catalog, topic, name);
    return TRUE;
}
