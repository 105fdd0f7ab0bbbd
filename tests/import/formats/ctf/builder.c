#include "builder.h"

#include "support/support.h"

#define LTTNG_METADATA                                                                             \
    "/* CTF 1.8 */ typealias integer { size = 32; align = 8; signed = true; } := i32;"             \
    "typealias integer { size = 32; align = 8; } := u32;"                                          \
    "trace { major = 1; minor = 8; byte_order = le; packet.header := struct { u32 magic; }; };"    \
    "env { domain = \"%s\"; }; clock { name = monotonic; freq = 1000000000; };"                    \
    "stream { packet.context := struct { u32 cpu_id; }; %s event.header := struct {"               \
    "  integer { size = 32; align = 8; map = clock.monotonic.value; } timestamp;"                  \
    "  integer { size = 8; align = 8; } id; }; };"                                                 \
    "event { name = sched_switch; id = 0; fields := struct { string prev_comm; i32 prev_tid;"      \
    "  i32 prev_prio; i32 prev_state; string next_comm; i32 next_tid; i32 next_prio; }; };"        \
    "event { name = sched_waking; id = 1; fields := struct { string comm; i32 tid; }; };"          \
    "event { name = \"ros2:rclcpp_callback_register\"; id = 2;"                                    \
    "  fields := struct { u32 callback; string symbol; }; };"                                      \
    "event { name = \"ros2:callback_start\"; id = 3; fields := struct { u32 callback; }; };"       \
    "event { name = \"ros2:callback_end\"; id = 4; fields := struct { u32 callback; }; };"         \
    "event { name = \"lttng_ust_cyg_profile:func_entry\"; id = 5; fields := struct { u32 addr; };" \
    "}; event { name = \"lttng_ust_cyg_profile:func_exit\"; id = 6;"                               \
    "  fields := struct { u32 addr; }; };"

static void append_word(GString *stream, guint32 word)
{
    word = GUINT32_TO_LE(word);
    g_string_append_len(stream, (const char *)&word, sizeof word);
}

void ctf_append(GString *stream, guint64 time, int id, const char *form, ...)
{
    va_list arguments;

    append_word(stream, (guint32)time);
    g_string_append_c(stream, (char)id);
    va_start(arguments, form);
    for (; *form; form++) {
        char name[20] = {0};

        if (*form == '4') {
            append_word(stream, (guint32)va_arg(arguments, int));
        } else {
            g_strlcpy(name, va_arg(arguments, const char *), sizeof name);
            g_string_append_len(stream, name,
                                (gssize)(*form == 'n' ? sizeof name : strlen(name) + 1));
        }
    }
    va_end(arguments);
}

const char *ctf_save(const char *folder, const char *metadata, const GString *stream)
{
    g_autofree char *metadata_name = g_build_filename(folder, "metadata", NULL);
    g_autofree char *stream_name = g_build_filename(folder, "channel0_0", NULL);

    g_assert_cmpint(g_mkdir_with_parents(tks_test_path(folder), 0700), ==, 0);
    tks_test_write(metadata_name, metadata, -1);
    tks_test_write(stream_name, stream->str, (gssize)stream->len);
    return tks_test_path(folder);
}

const char *ctf_save_zephyr(const char *folder, const GString *stream)
{
    g_autofree char *metadata = NULL;

    g_assert_true(
        g_file_get_contents(tks_test_fixture("ctf/zephyr/metadata"), &metadata, NULL, NULL));
    return ctf_save(folder, metadata, stream);
}

const char *ctf_save_lttng(const char *folder, gboolean is_kernel, const GString *events)
{
    g_autofree char *metadata = g_strdup_printf(
        LTTNG_METADATA, is_kernel ? "kernel" : "ust",
        is_kernel ? "" : "event.context := struct { i32 vpid; i32 vtid; string procname; };");
    g_autoptr(GString) stream = g_string_new(NULL);

    append_word(stream, 0xc1fc1fc1);
    append_word(stream, 0);
    return ctf_save(folder, metadata,
                    g_string_append_len(stream, events->str, (gssize)events->len));
}
