/* Assertions for the tests of the readers of text. */
#pragma once

#include "base/error.h"
#include "support/support.h"

static inline void assert_records(TksRecording *recording, const char *event, const char *expected)
{
    g_autofree char *dump = tks_test_dump(recording, event);

    g_assert_cmpstr(dump, ==, expected);
}

/* Also checks that the format was recognised. */
static inline TksRecording *open_fixture(const char *name, const char *format)
{
    TksRecording *recording = tks_test_open(tks_test_fixture(name), NULL);

    g_assert_cmpstr(recording->catalog->format, ==, format);
    return recording;
}

/* `note` is nullable: a kind that must occur. */
static inline void assert_text(const char *text, const char *setup, const char *expected,
                               const char *note)
{
    g_autoptr(TksRecording) recording = tks_test_open_text(text, setup);

    assert_records(recording, NULL, expected);
    if (note)
        g_assert_cmpuint(tks_test_note_count(recording, note), >, 0);
}

static inline void assert_text_refused(const char *text, const char *setup, const char *pattern)
{
    tks_test_assert_refused(tks_test_write("refused", text, -1), setup, pattern);
}

static inline void damage(GString *bytes, GRand *rand)
{
    static const char telling[] = "\"{}[]():,.#$-/\\ \t\n\033"
                                  "0999ex";

    for (int n = g_rand_int_range(rand, 0, 5); n > 0 && bytes->len > 1; n--) {
        gint32 at = g_rand_int_range(rand, 0, (gint32)bytes->len - 1);
        gint32 choice = g_rand_int_range(rand, 0, 4);

        if (choice == 0)
            bytes->str[at] = (char)g_rand_int(rand);
        else if (choice == 1)
            bytes->str[at] = telling[g_rand_int_range(rand, 0, sizeof telling)];
        else if (choice == 2)
            g_string_insert(bytes, at, &"999999999999999999"[g_rand_int_range(rand, 0, 18)]);
        else
            g_string_erase(bytes, at, g_rand_int_range(rand, 1, MIN((gint32)bytes->len - at, 30)));
    }
    if (g_rand_boolean(rand))
        g_string_truncate(bytes, (gsize)g_rand_int_range(rand, 0, (gint32)bytes->len));
}

/* A cut or garbled fixture gives records that can be read back, or an error about the input. */
static inline void assert_survives_damage(const char *name, const char *setup)
{
    g_autoptr(GRand) rand = tks_test_rand();
    g_autofree char *whole = NULL;

    g_assert_true(g_file_get_contents(tks_test_fixture(name), &whole, NULL, NULL));
    for (guint round = 0; round < (g_test_thorough() ? 300 : 20); round++) {
        g_autoptr(GString) bytes = g_string_new(whole);
        g_autofree char *file = g_strdup_printf("damaged-%u", round);
        g_autoptr(TksRecording) recording = NULL;
        g_autoptr(GError) error = NULL;
        g_autofree char *dump = NULL;

        damage(bytes, rand);
        recording =
            tks_test_try_open(tks_test_write(file, bytes->str, (gssize)bytes->len), setup, &error);
        if (recording) {
            dump = tks_test_dump(recording, NULL);
            g_assert_true(*dump && g_utf8_validate(dump, -1, NULL));
        } else if (!g_error_matches(error, TKS_ERROR, TKS_ERROR_UNKNOWN)) {
            g_assert_error(error, TKS_ERROR, TKS_ERROR_INPUT);
        }
    }
}
