#include "import/c-header/c-constants.h"
#include "support/support.h"

#include <stdint.h>

/* "NAME=VALUE ...", with ? for an unknown value. */
static void assert_constants(const char *header, const char *expected)
{
    g_autoptr(GArray) constants = tks_c_find_constants(tks_text(header));
    g_autoptr(GString) text = g_string_new(NULL);

    for (guint i = 0; i < constants->len; i++) {
        const TksCConstant *constant = &g_array_index(constants, TksCConstant, i);

        g_string_append_printf(text, "%s%.*s=", i ? " " : "", (int)constant->name.length,
                               constant->name.data);
        if (constant->is_known)
            g_string_append_printf(text, "%lld", (long long)constant->value);
        else
            g_string_append_c(text, '?');
    }
    g_assert_cmpstr(text->str, ==, expected);
}

/* The compiler is the oracle. */
#define ASSERT_EXPRESSION(expression)                                                              \
    G_STMT_START                                                                                   \
    {                                                                                              \
        g_autofree char *expected = g_strdup_printf("X=%lld", (long long)(expression));            \
        assert_constants("#define X " #expression, expected);                                      \
    }                                                                                              \
    G_STMT_END

static void test_expressions(void)
{
    ASSERT_EXPRESSION(1 + 2 * 3 - 8 / 2 % 3);
    ASSERT_EXPRESSION(10 - 3 - 2);
    ASSERT_EXPRESSION((1U << 4 | 0x3UL) ^ (010 & ~1));
    ASSERT_EXPRESSION(-7 / 2 + (256 >> 3));
    ASSERT_EXPRESSION((uint8_t)0x1ff + (unsigned int)(2));
    ASSERT_EXPRESSION((2 < 3) + (3 <= 2) + (4 >= 1) + (1 != 2) + (1 == 2) + !5 + (0 || 1));
    ASSERT_EXPRESSION(2 > 3 ? 'a' : 'b');
    assert_constants("#define A 1/0\n#define B 1 << 99\n#define C 1.5\n#define D \"x\"\n"
                     "#define E f(1)\n#define F (OTHER) + 1\n#define G G\n#define H (1",
                     "A=? B=? C=? D=? E=? F=? G=? H=?");
}

static void test_macros(void)
{
    assert_constants("#define A B * 2 // later\r\n # define B 1 + \\\r\n 2\r\n#define F(x) 3\r\n"
                     "#define EMPTY\r\n/* #define C 4 */",
                     "A=5 B=3");
}

static void test_enums(void)
{
    assert_constants("typedef enum __attribute__((packed)) { A, B = 5, C, /* D, */ E = C + 2, } t;"
                     "enum class e : uint8_t { F = sizeof(int), G, H = 1 }; enum e variable;",
                     "A=0 B=5 C=6 E=8 F=? G=? H=1");
}

static void test_conditions(void)
{
    assert_constants("#ifndef GUARD\n#define GUARD\n#define V 2\n#if 0\n#define A 1\n#elif V > 1\n"
                     "#define A 2\n#else\n#define A 3\n#endif\n#endif",
                     "V=2 A=2");
    assert_constants(
        "#ifdef BUILD\n#define A 1\n#define B 1\n#else\n#define A 2\n#define B 1\n#endif",
        "A=? B=1");
    assert_constants("enum { A,\n#ifdef BUILD\nB,\n#endif\nC, D = 7,\n#if 0\nE,\n#endif\nF };",
                     "A=0 B=? C=? D=7 F=8");
}

/* The records are 1:0, 1:1, 2:0 and 2:1. */
static void assert_names(const char *header, const char *expected, const char *note)
{
    g_autofree char *setup = g_strdup_printf("names = %s", tks_test_write("names.h", header, -1));
    g_autoptr(TksRecording) recording = tks_test_open_text(
        "tag=0x101 count=1\ntag=0x10101 count=2\ntag=0x201 count=3\ntag=0x10201 count=4\n", setup);
    g_autoptr(GString) names = g_string_new(NULL);

    for (guint i = 0; i < recording->catalog->events->len; i++)
        g_string_append_printf(names, "%s%s", i ? " " : "", recording->event_names[i].full);
    g_assert_cmpstr(names->str, ==, expected);
    if (note)
        g_assert_cmpuint(tks_test_note_count(recording, note), >, 0);
    else
        g_assert_cmpuint(recording->catalog->notes->len, ==, 0);
}

static void test_topics_share_ids(void)
{
    assert_names("enum { IPC_TOPIC = 1, AES_TOPIC, TOPIC_COUNT = 2 };\n#define RETRIES 1\n"
                 "enum { AES_CP_IN, AES_CP_OUT }; enum ipc_checkpoint { CALL };",
                 "IPC_TOPIC:CALL IPC_TOPIC:1 AES_TOPIC:AES_CP_IN AES_TOPIC:AES_CP_OUT", NULL);
    assert_names("#define TOPIC_X 1\nenum { CP_A, CP_B };\n#define TOPIC_Y 2\nenum { CP_C, CP_D };",
                 "TOPIC_X:CP_A TOPIC_X:CP_B TOPIC_Y:CP_C TOPIC_Y:CP_D", NULL);
    assert_names("enum { Start, Stop };", "1:Start 1:Stop 2:Start 2:Stop", NULL);
}

static void test_doubt_keeps_the_number(void)
{
    assert_names("enum { CP_A, CP_B }; enum { CP_C };", "1:0 1:CP_B 2:0 2:CP_B", "ambiguous-name");
    assert_names("#define CP_A BASE\n#define CP_B 1", "1:0 1:CP_B 2:0 2:CP_B", "unknown-constant");
    assert_names("int x;", "1:0 1:1 2:0 2:1", "unused-header");
    tks_test_assert_refused(tks_test_fixture("tfm/psa.bin"), "names = absent.h",
                            "--names: Cannot read .*absent.h");
}

static void test_named_pairs(void)
{
    g_autoptr(TksTestRun) run =
        tks_test_cli("latency", tks_test_fixture("dump/psa.hex"), "--names",
                     tks_test_fixture("dump/psa-checkpoints.h"), "--start", "ONE_SHOT_CP_START",
                     "--end", "0:8", "--lane", "secure", "--json", NULL);

    g_assert_cmpstr(tks_test_json(run, "pairs.0.total"), ==, "23894");
}

int main(int argc, char **argv)
{
    tks_test_init(&argc, &argv);
    g_test_add_func("/names/expressions", test_expressions);
    g_test_add_func("/names/macros", test_macros);
    g_test_add_func("/names/enums", test_enums);
    g_test_add_func("/names/conditions", test_conditions);
    g_test_add_func("/names/topics-share-ids", test_topics_share_ids);
    g_test_add_func("/names/doubt-keeps-the-number", test_doubt_keeps_the_number);
    g_test_add_func("/names/named-pairs", test_named_pairs);
    return g_test_run();
}
