#include "dat-builder.h"

#include <zlib.h>
#include <zstd.h>

#define SYMBOLS "c0001000 T outer\nc0002000 t inner\t[driver]\nc0003000 T last\n"
#define THREAD_NAMES "7 stale\n8 cached\n"

typedef struct {
    GByteArray *pages;
    GByteArray *page; /* the open one's entries */
    guint64 page_time;
    guint64 time;
    gboolean has_loss;
    guint lost;
} Buffer;

struct Dat {
    DatShape shape;
    GByteArray *options;
    Buffer buffers[DAT_INSTANCES][DAT_CPUS];
};

gboolean dat_shape(guint index, DatShape *shape)
{
    static const char *const packings[] = {"none", "none", "zstd", "zlib"};

    *shape = (DatShape){index < 4 ? 6 : 7, index & 1, index & 2 ? 4 : 8,
                        .packing = packings[index / 4 % 4]};
    return index < 16;
}

static void set_number(const Dat *dat, guint8 *at, guint64 number, gsize size)
{
    for (gsize i = 0; i < size; i++)
        at[dat->shape.big_endian ? size - 1 - i : i] = (guint8)(number >> 8 * i);
}

static void put(const Dat *dat, GByteArray *out, guint64 number, gsize size)
{
    g_byte_array_set_size(out, out->len + (guint)size);
    set_number(dat, out->data + out->len - size, number, size);
}

static void put_string(GByteArray *out, const char *string)
{
    g_byte_array_append(out, (const guint8 *)string, (guint)strlen(string) + 1);
}

static void put_text(const Dat *dat, GByteArray *out, const char *text, gsize length_size)
{
    put(dat, out, strlen(text), length_size);
    g_byte_array_append(out, (const guint8 *)text, (guint)strlen(text));
}

static void pad(GByteArray *out, guint multiple)
{
    while (out->len % multiple)
        g_byte_array_append(out, (const guint8 *)"", 1);
}

Dat *dat_new(DatShape shape)
{
    Dat *dat = g_new0(Dat, 1);

    dat->shape = shape;
    dat->options = g_byte_array_new();
    for (guint i = 0; i < DAT_INSTANCES * DAT_CPUS; i++)
        dat->buffers[i / DAT_CPUS][i % DAT_CPUS] =
            (Buffer){.pages = g_byte_array_new(), .page = g_byte_array_new()};
    return dat;
}

void dat_free(Dat *dat)
{
    for (guint i = 0; i < DAT_INSTANCES * DAT_CPUS; i++) {
        g_byte_array_unref(dat->buffers[i / DAT_CPUS][i % DAT_CPUS].pages);
        g_byte_array_unref(dat->buffers[i / DAT_CPUS][i % DAT_CPUS].page);
    }
    g_byte_array_unref(dat->options);
    g_free(dat);
}

static void put_option(const Dat *dat, GByteArray *out, guint id, gconstpointer data, gsize size)
{
    put(dat, out, id, 2);
    put(dat, out, size, 4);
    g_byte_array_append(out, data, (guint)size);
}

void dat_add_option(Dat *dat, guint id, gconstpointer data, gsize size)
{
    put_option(dat, dat->options, id, data, size);
}

static void close_page(const Dat *dat, Buffer *buffer)
{
    guint32 flags = (buffer->has_loss ? 1U << 31 : 0) | (buffer->lost ? 1U << 30 : 0);

    if (buffer->page->len == 0)
        return;
    put(dat, buffer->pages, buffer->page_time, 8);
    put(dat, buffer->pages, (guint64)(gint32)(buffer->page->len | flags), dat->shape.long_size);
    g_byte_array_append(buffer->pages, buffer->page->data, buffer->page->len);
    put(dat, buffer->pages, buffer->lost, dat->shape.long_size);
    pad(buffer->pages, DAT_PAGE_SIZE);
    g_byte_array_set_size(buffer->page, 0);
    buffer->has_loss = FALSE;
    buffer->lost = 0;
}

void dat_lose(Dat *dat, DatPlace at, guint count)
{
    Buffer *buffer = &dat->buffers[at.instance][at.cpu];

    close_page(dat, buffer);
    buffer->has_loss = TRUE;
    buffer->lost = count;
}

static void put_header(const Dat *dat, Buffer *buffer, guint type, guint64 time)
{
    guint64 low = time & ((1 << 27) - 1);

    put(dat, buffer->page, dat->shape.big_endian ? (guint64)type << 27 | low : low << 5 | type, 4);
    if (type >= 30)
        put(dat, buffer->page, time >> 27, 4);
}

static Buffer *make_room(Dat *dat, DatPlace at, guint size)
{
    Buffer *buffer = &dat->buffers[at.instance][at.cpu];

    if (buffer->page->len + size + 48 > DAT_PAGE_SIZE || at.time < buffer->time)
        close_page(dat, buffer);
    if (buffer->page->len == 0)
        buffer->page_time = buffer->time = at.time;
    return buffer;
}

void dat_add_padding(Dat *dat, DatPlace at)
{
    Buffer *buffer = make_room(dat, at, 12);

    if (at.time == buffer->time)
        return;
    put_header(dat, buffer, 29, 1);
    put(dat, buffer->page, 8, 4);
    put(dat, buffer->page, G_MAXUINT32, 4);
    buffer->time++;
}

void dat_add_time_stamp(Dat *dat, DatPlace at)
{
    Buffer *buffer = make_room(dat, at, 8);

    put_header(dat, buffer, 31, at.time);
    buffer->time = at.time;
}

static GByteArray *start_record(const Dat *dat, DatPlace at, DatEvent event)
{
    GByteArray *record = g_byte_array_new();

    put(dat, record, event, 2);
    put(dat, record, at.flags, 1);
    put(dat, record, 0x12, 1);
    put(dat, record, (guint32)at.thread, 4);
    return record;
}

static void end_record(Dat *dat, DatPlace at, GByteArray *record)
{
    Buffer *buffer = make_room(dat, at, record->len);
    guint64 delta = at.time - buffer->time;

    pad(record, 4);
    if (delta >> 27)
        put_header(dat, buffer, 30, delta);
    put_header(dat, buffer, record->len > 112 ? 0 : record->len / 4, delta >> 27 ? 0 : delta);
    if (record->len > 112)
        put(dat, buffer->page, record->len + 4, 4);
    g_byte_array_append(buffer->page, record->data, record->len);
    buffer->time = at.time;
    g_byte_array_unref(record);
}

void dat_add_sample(Dat *dat, DatPlace at, gint32 level, const char *label)
{
    GByteArray *record = start_record(dat, at, DAT_SAMPLE);

    put(dat, record, (strlen(label) + 1) << 16 | (12 + dat->shape.long_size), 4);
    put(dat, record, (guint64)level, dat->shape.long_size);
    put_string(record, label);
    end_record(dat, at, record);
}

static void put_thread(const Dat *dat, GByteArray *record, gint32 thread)
{
    char name[16] = "";

    g_snprintf(name, sizeof name, "t%d", thread);
    g_byte_array_append(record, (const guint8 *)name, sizeof name);
    put(dat, record, (guint32)thread, 4);
}

void dat_add_switch(Dat *dat, DatPlace at, guint state, gint32 next)
{
    GByteArray *record = start_record(dat, at, DAT_SWITCH);

    put_thread(dat, record, at.thread);
    put_thread(dat, record, next);
    put(dat, record, state, dat->shape.long_size);
    end_record(dat, at, record);
}

void dat_add_waking(Dat *dat, DatPlace at, gint32 woken)
{
    GByteArray *record = start_record(dat, at, DAT_WAKING);

    put_thread(dat, record, woken);
    end_record(dat, at, record);
}

void dat_add_numbers(Dat *dat, DatPlace at, DatEvent event, const guint64 *numbers, guint count)
{
    GByteArray *record = start_record(dat, at, event);

    for (guint i = 0; i < count; i++)
        put(dat, record, numbers[i], 8);
    end_record(dat, at, record);
}

void dat_add_marker(Dat *dat, DatPlace at, const char *text)
{
    GByteArray *record = start_record(dat, at, DAT_PRINT);

    put(dat, record, 0xc0001010, 8);
    put_string(record, text);
    end_record(dat, at, record);
}

void dat_add_call(Dat *dat, DatPlace at, DatEvent event, guint64 function, gint32 depth,
                  guint64 duration)
{
    GByteArray *record = start_record(dat, at, event);

    put(dat, record, function, 8);
    put(dat, record, (guint32)depth, 4);
    put(dat, record, 5000, 8);
    put(dat, record, 5000 + duration, 8);
    end_record(dat, at, record);
}

#define FIELD(declaration, offset, size, sign)                                                     \
    "\tfield:" declaration ";\toffset:" #offset ";\tsize:" #size ";\tsigned:" #sign ";\n"
#define CALL_FIELDS FIELD("u64 func", 8, 8, 0) FIELD("int depth", 16, 4, 1)

/* An L in `fields` stands for the size of a long. */
static void put_format(const Dat *dat, GByteArray *out, const char *name, DatEvent id,
                       const char *fields, const char *print)
{
    static const char common[] =
        FIELD("unsigned short common_type", 0, 2, 0) FIELD("unsigned char common_flags", 2, 1, 0)
            FIELD("unsigned char common_preempt_count", 3, 1, 0) FIELD("int common_pid", 4, 4, 1);
    g_autofree char *sized =
        g_strdelimit(g_strdup(fields), "L", (char)('0' + dat->shape.long_size));
    g_autofree char *text = g_strdup_printf("name: %s\nID: %d\nformat:\n%s\n%s\nprint fmt: %s\n",
                                            name, id, common, sized, print);

    put_text(dat, out, text, 8);
}

static void put_headers(const Dat *dat, GByteArray *out)
{
    guint size = dat->shape.long_size;
    g_autofree char *page =
        g_strdup_printf("\tfield: u64 timestamp;\toffset:0;\tsize:8;\tsigned:0;\n"
                        "\tfield: local_t commit;\toffset:8;\tsize:%u;\tsigned:1;\n"
                        "\tfield: char data;\toffset:%u;\tsize:%u;\tsigned:1;\n",
                        size, 8 + size, DAT_PAGE_SIZE - 8 - size);

    put_string(out, "header_page");
    put_text(dat, out, page, 8);
    put_string(out, "header_event");
    put_text(dat, out, "# compressed entry header\n", 8);
}

static void put_ftrace_formats(const Dat *dat, GByteArray *out)
{
    put(dat, out, 5, 4);
    put_format(dat, out, "kernel_stack", DAT_STACK,
               FIELD("s64 size", 8, 8, 1) FIELD("u64 caller[8]", 16, 64, 0),
               "\"\\t=> %ps\\n\", (void *)REC->caller[0]");
    put_format(dat, out, "fgraph_retaddr_entry", DAT_ENTRY_WITH_RETURN, CALL_FIELDS,
               "\"--> %ps\", (void *)REC->func");
    put_format(dat, out, "print", DAT_PRINT, FIELD("u64 ip", 8, 8, 0) FIELD("char buf[]", 16, 0, 1),
               "\"%ps: %s\", (void *)REC->ip, REC->buf");
    put_format(dat, out, "funcgraph_entry", DAT_ENTRY, CALL_FIELDS,
               "\"--> %ps\", (void *)REC->func");
    put_format(dat, out, "funcgraph_exit", DAT_EXIT,
               CALL_FIELDS FIELD("u64 calltime", 20, 8, 0) FIELD("u64 rettime", 28, 8, 0),
               "\"<-- %ps\", (void *)REC->func");
}

/* The states are an old kernel's, where 0x200 is parked and 0x400 marks a preemption. */
static void put_event_formats(const Dat *dat, GByteArray *out)
{
    put(dat, out, 3, 4);
    put_string(out, "raw_syscalls");
    put(dat, out, 1, 4);
    put_format(dat, out, "sys_enter", DAT_SYSCALL, FIELD("s64 id", 8, 8, 1),
               "\"NR %lld\", REC->id");
    put_string(out, "sched");
    put(dat, out, 3, 4);
    put_format(dat, out, "sched_waking", DAT_WAKING,
               FIELD("char comm[16]", 8, 16, 1) FIELD("pid_t pid", 24, 4, 1),
               "\"pid=%d\", REC->pid");
    put_format(dat, out, "sched_blocked_reason", DAT_BLOCKED_REASON,
               FIELD("s64 pid", 8, 8, 1) FIELD("void* caller", 16, 8, 0)
                   FIELD("u64 io_wait", 24, 8, 0),
               "\"pid=%lld\", REC->pid");
    put_format(
        dat, out, "sched_switch", DAT_SWITCH,
        FIELD("char prev_comm[16]", 8, 16, 1) FIELD("pid_t prev_pid", 24, 4, 1)
            FIELD("char next_comm[16]", 28, 16, 1) FIELD("pid_t next_pid", 44, 4, 1)
                FIELD("long prev_state", 48, L, 1),
        "\"prev_state=%s\", REC->prev_state & (1024-1) ? __print_flags(REC->prev_state & "
        "(1024-1), \"|\", { 1, \"S\"} , { 2, \"D\" }, { 16, \"Z\" }, { 512, \"P\" }) : \"R\"");
    put_string(out, "test");
    put(dat, out, 1, 4);
    put_format(dat, out, "sample", DAT_SAMPLE,
               FIELD("__data_loc char[] label", 8, 4, 1) FIELD("long level", 12, L, 1),
               dat->shape.sample_print ? dat->shape.sample_print
                                       : "\"%s at %d\", __get_str(label), REC->level");
}

/* Parts are numbered as version 7's sections are. */
static void put_part(const Dat *dat, GByteArray *out, guint id)
{
    if (id == 16)
        put_headers(dat, out);
    else if (id == 17)
        put_ftrace_formats(dat, out);
    else if (id == 18)
        put_event_formats(dat, out);
    else
        put_text(dat, out, id == 19 ? SYMBOLS : id == 20 ? "" : THREAD_NAMES, id == 21 ? 8 : 4);
}

static gboolean is_used(const Dat *dat, guint instance)
{
    for (guint cpu = 0; cpu < DAT_CPUS; cpu++)
        if (dat->buffers[instance][cpu].pages->len > 0)
            return TRUE;
    return instance == 0;
}

static void put_v6_instance(const Dat *dat, GByteArray *out, guint instance)
{
    g_autofree char *clocks = g_strdup_printf("mono [%s] boot\n", dat->shape.clock);
    guint table;

    put_string(out, "flyrecord");
    table = out->len;
    g_byte_array_set_size(out, table + 16 * DAT_CPUS);
    put_text(dat, out, clocks, 8);
    pad(out, DAT_PAGE_SIZE);
    for (guint cpu = 0; cpu < DAT_CPUS; cpu++, table += 16) {
        const GByteArray *pages = dat->buffers[instance][cpu].pages;

        set_number(dat, out->data + table, out->len, 8);
        set_number(dat, out->data + table + 8, pages->len, 8);
        g_byte_array_append(out, pages->data, pages->len);
    }
}

static void put_v6(const Dat *dat, GByteArray *out)
{
    static const char instance[] = "\0\0\0\0\0\0\0\0second";
    guint pointer;

    for (guint id = 16; id <= 21; id++)
        put_part(dat, out, id);
    put(dat, out, DAT_CPUS, 4);
    put_string(out, "options  ");
    g_byte_array_append(out, dat->options->data, dat->options->len);
    put_option(dat, out, 4, "", 0);
    pointer = out->len + 6;
    if (is_used(dat, 1))
        put_option(dat, out, 3, instance, sizeof instance);
    put(dat, out, 0, 2);
    if (dat->shape.latency_text) {
        put_string(out, "latency  ");
        g_byte_array_append(out, (const guint8 *)dat->shape.latency_text,
                            (guint)strlen(dat->shape.latency_text));
        return;
    }
    put_v6_instance(dat, out, 0);
    if (is_used(dat, 1)) {
        set_number(dat, out->data + pointer, out->len, 8);
        put_v6_instance(dat, out, 1);
    }
}

static gboolean is_packed(const Dat *dat)
{
    return !g_str_equal(dat->shape.packing, "none");
}

static void put_block(const Dat *dat, GByteArray *out, const guint8 *plain, guint size)
{
    uLongf packed_size = 2 * (uLongf)size + 256;
    g_autofree guint8 *packed = g_malloc(packed_size);

    if (g_str_equal(dat->shape.packing, "zstd"))
        packed_size = ZSTD_compress(packed, packed_size, plain, size, 1);
    else
        g_assert_cmpint(compress(packed, &packed_size, plain, size), ==, Z_OK);
    put(dat, out, packed_size, 4);
    put(dat, out, size, 4);
    g_byte_array_append(out, packed, (guint)packed_size);
}

/* Returns the size as trace-cmd gives it: without the count of chunks. */
static guint put_data(const Dat *dat, GByteArray *out, const guint8 *data, guint size)
{
    guint chunk = 2 * DAT_PAGE_SIZE;
    guint start = out->len + 4;

    if (!is_packed(dat)) {
        g_byte_array_append(out, data, size);
        return size;
    }
    put(dat, out, (size + chunk - 1) / chunk, 4);
    for (guint at = 0; at < size; at += chunk)
        put_block(dat, out, data + at, MIN(chunk, size - at));
    return out->len - start;
}

static guint start_section(const Dat *dat, GByteArray *out, guint id)
{
    put(dat, out, id, 2);
    put(dat, out, id != 0 && is_packed(dat), 2);
    put(dat, out, 0, 4);
    put(dat, out, 0, 8);
    return out->len - 16;
}

static void end_section(const Dat *dat, GByteArray *out, guint start)
{
    set_number(dat, out->data + start + 8, out->len - start - 16, 8);
}

static void put_number_option(const Dat *dat, GByteArray *out, guint id, guint number, gsize size)
{
    put(dat, out, id, 2);
    put(dat, out, size, 4);
    put(dat, out, number, size);
}

/* Returns where the offset of the next list goes. */
static guint put_options(const Dat *dat, GByteArray *out, guint pointer, const GByteArray *options)
{
    guint start = start_section(dat, out, 0);

    set_number(dat, out->data + pointer, start, 8);
    g_byte_array_append(out, options->data, options->len);
    put_number_option(dat, out, 0, 0, 8);
    end_section(dat, out, start);
    return out->len - 8;
}

static void put_v7_instance(const Dat *dat, GByteArray *out, guint instance, GByteArray *options)
{
    const char *text = dat->shape.latency_text;
    g_autoptr(GByteArray) option = g_byte_array_new();
    guint start = start_section(dat, out, text ? 22 : 3);

    put(dat, option, start, 8);
    put_string(option, instance ? "second" : "");
    put_string(option, dat->shape.clock);
    put(dat, option, DAT_PAGE_SIZE, 4);
    put(dat, option, DAT_CPUS, 4);
    if (text)
        put_data(dat, out, (const guint8 *)text, (guint)strlen(text));
    for (guint cpu = 0; cpu < DAT_CPUS && !text; cpu++) {
        const GByteArray *pages = dat->buffers[instance][cpu].pages;

        pad(out, DAT_PAGE_SIZE);
        put(dat, option, cpu, 4);
        put(dat, option, out->len, 8);
        put(dat, option, pages->len ? put_data(dat, out, pages->data, pages->len) : 0, 8);
    }
    end_section(dat, out, start);
    put_option(dat, options, text ? 22 : 3, option->data, option->len);
}

static void put_v7(const Dat *dat, GByteArray *out)
{
    g_autoptr(GByteArray) options = g_byte_array_new();
    guint pointer;

    put_string(out, dat->shape.packing);
    put_string(out, "1.0");
    pointer = out->len;
    put(dat, out, 0, 8);
    for (guint id = 16; id <= 21; id++) {
        g_autoptr(GByteArray) part = g_byte_array_new();
        guint start = start_section(dat, out, id);

        put_part(dat, part, id);
        if (is_packed(dat))
            put_block(dat, out, part->data, part->len);
        else
            g_byte_array_append(out, part->data, part->len);
        end_section(dat, out, start);
        put_number_option(dat, options, id, start, 8);
    }
    put_number_option(dat, options, 8, DAT_CPUS, 4);
    g_byte_array_append(options, dat->options->data, dat->options->len);
    pointer = put_options(dat, out, pointer, options);
    g_byte_array_set_size(options, 0);
    for (guint instance = 0; instance < DAT_INSTANCES && is_used(dat, instance); instance++)
        put_v7_instance(dat, out, instance, options);
    put_options(dat, out, pointer, options);
}

GByteArray *dat_finish(Dat *dat)
{
    GByteArray *out = g_byte_array_new();

    if (!dat->shape.clock)
        dat->shape.clock = "local";
    for (guint i = 0; i < DAT_INSTANCES * DAT_CPUS; i++)
        close_page(dat, &dat->buffers[i / DAT_CPUS][i % DAT_CPUS]);
    put_string(out, dat->shape.version == 6 ? "\x17\x08\x44tracing6" : "\x17\x08\x44tracing7");
    put(dat, out, (guint)dat->shape.big_endian, 1);
    put(dat, out, 4, 1); /* trace-cmd's own long, which need not be the kernel's */
    put(dat, out, DAT_PAGE_SIZE, 4);
    (dat->shape.version == 6 ? put_v6 : put_v7)(dat, out);
    return out;
}

TksRecording *dat_open(Dat *dat)
{
    g_autoptr(GByteArray) bytes = dat_finish(dat);

    return tks_test_open(tks_test_write("trace.dat", bytes->data, bytes->len), NULL);
}
