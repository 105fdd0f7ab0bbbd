/* tickscope-ctf FOLDER SKIPPED: decodes a CTF trace for Tickscope, one stream after the other and
 * without the first SKIPPED. No muxer is used, because it stops for good where time steps back. */
#include "import/formats/ctf/decoder/output.h"
#include "import/formats/ctf/decoder/source.h"

#include <glib/gstdio.h>
#include <signal.h>
#include <sys/resource.h>
#include <unistd.h>

#define MAX_MEMORY ((rlim_t)2 << 30)
#define LEAST_SECONDS 2
#define BYTES_PER_SECOND 50000 /* of CPU time; far less than the library decodes */

#if defined(__has_feature)
#define HAS_FEATURE(feature) __has_feature(feature)
#else
#define HAS_FEATURE(feature) 0
#endif

typedef struct {
    GPtrArray *ports; /* the source's, by name */
    guint n_skipped;
    TksCtfOutput *output;
} Sink;

static const char *name_of(const bt_port_output *port)
{
    return bt_port_get_name(bt_port_output_as_port_const(port));
}

static int compare_ports(gconstpointer a, gconstpointer b)
{
    return strverscmp(name_of(*(const bt_port_output *const *)a),
                      name_of(*(const bt_port_output *const *)b));
}

static bt_component_class_initialize_method_status
add_ports(bt_self_component_sink *self, bt_self_component_sink_configuration *configuration,
          const bt_value *parameters, void *data)
{
    const Sink *sink = data;

    bt_self_component_set_data(bt_self_component_sink_as_self_component(self), data);
    for (guint i = 0; i < sink->ports->len; i++)
        if (bt_self_component_sink_add_input_port(self, name_of(sink->ports->pdata[i]), NULL,
                                                  NULL) != BT_SELF_COMPONENT_ADD_PORT_STATUS_OK)
            return BT_COMPONENT_CLASS_INITIALIZE_METHOD_STATUS_ERROR;
    return BT_COMPONENT_CLASS_INITIALIZE_METHOD_STATUS_OK;
}

static void read_stream(bt_self_component_sink *self, TksCtfOutput *output, guint port)
{
    bt_message_iterator_next_status status = BT_MESSAGE_ITERATOR_NEXT_STATUS_ERROR;
    bt_message_iterator *iterator = NULL;
    bt_message_array_const messages;
    uint64_t count;

    if (bt_message_iterator_create_from_sink_component(
            self, bt_self_component_sink_borrow_input_port_by_index(self, port), &iterator) ==
        BT_MESSAGE_ITERATOR_CREATE_FROM_SINK_COMPONENT_STATUS_OK) {
        while ((status = bt_message_iterator_next(iterator, &messages, &count)) ==
               BT_MESSAGE_ITERATOR_NEXT_STATUS_OK) {
            for (uint64_t i = 0; i < count; i++) {
                tks_ctf_output_message(output, messages[i]);
                bt_message_put_ref(messages[i]);
            }
        }
    }
    if (status != BT_MESSAGE_ITERATOR_NEXT_STATUS_END)
        tks_ctf_send_error(TKS_CTF_BROKEN);
    bt_message_iterator_put_ref(iterator);
}

static bt_component_class_sink_consume_method_status read_streams(bt_self_component_sink *self)
{
    const Sink *sink = bt_self_component_get_data(bt_self_component_sink_as_self_component(self));

    for (guint i = sink->n_skipped; i < sink->ports->len; i++) {
        tks_ctf_send_text(TKS_CTF_STREAM, 0, NULL);
        read_stream(self, sink->output, i);
    }
    return BT_COMPONENT_CLASS_SINK_CONSUME_METHOD_STATUS_END;
}

static gboolean run_graph(bt_graph *graph, const bt_component_source *source, Sink *sink)
{
    bt_component_class_sink *class = bt_component_class_sink_create("tickscope", read_streams);
    const bt_component_sink *component;

    for (uint64_t i = 0; i < bt_component_source_get_output_port_count(source); i++)
        g_ptr_array_add(sink->ports,
                        (gpointer)bt_component_source_borrow_output_port_by_index_const(source, i));
    g_ptr_array_sort(sink->ports, compare_ports);
    bt_component_class_sink_set_initialize_method(class, add_ports);
    if (bt_graph_add_sink_component_with_initialize_method_data(
            graph, class, "sink", NULL, sink, BT_LOGGING_LEVEL_NONE, &component) !=
        BT_GRAPH_ADD_COMPONENT_STATUS_OK)
        return FALSE;
    for (guint i = 0; i < sink->ports->len; i++)
        if (bt_graph_connect_ports(graph, sink->ports->pdata[i],
                                   bt_component_sink_borrow_input_port_by_index_const(component, i),
                                   NULL) != BT_GRAPH_CONNECT_PORTS_STATUS_OK)
            return FALSE;
    return bt_graph_run(graph) == BT_GRAPH_RUN_STATUS_OK;
}

static rlim_t size_of_files(const char *folder)
{
    g_autoptr(GDir) dir = g_dir_open(folder, 0, NULL);
    rlim_t size = 0;

    for (const char *name; dir && (name = g_dir_read_name(dir));) {
        g_autofree char *path = g_build_filename(folder, name, NULL);
        GStatBuf status;

        size += g_stat(path, &status) == 0 ? (rlim_t)status.st_size : 0;
    }
    return size;
}

/* A damaged length makes the library allocate whatever it says, or loop for ever. */
static void set_limits(const char *folder)
{
    rlim_t seconds = LEAST_SECONDS + size_of_files(folder) / BYTES_PER_SECOND;

    setrlimit(RLIMIT_CPU, &(struct rlimit){seconds, seconds + 1});
#if !defined(__SANITIZE_ADDRESS__) && !HAS_FEATURE(address_sanitizer)
    setrlimit(RLIMIT_DATA, &(struct rlimit){MAX_MEMORY, MAX_MEMORY});
#endif
    setrlimit(RLIMIT_CORE, &(struct rlimit){0, 0});
}

static void keep_what_was_read(int signal)
{
    tks_ctf_flush();
    _exit(EXIT_FAILURE);
}

int main(int argc, char **argv)
{
    const bt_component_source *source;
    bt_graph *graph = NULL;
    Sink sink;

    if (argc != 3) {
        g_printerr("This program is run by Tickscope.\n");
        return 2;
    }
    set_limits(argv[1]);
    sigaction(SIGABRT, &(struct sigaction){.sa_handler = keep_what_was_read}, NULL);
    sigaction(SIGXCPU, &(struct sigaction){.sa_handler = keep_what_was_read}, NULL);
    sink =
        (Sink){g_ptr_array_new(), (guint)g_ascii_strtoull(argv[2], NULL, 10), tks_ctf_output_new()};
    if ((source = tks_ctf_open_source(argv[1], &graph)) && !run_graph(graph, source, &sink))
        tks_ctf_send_error(TKS_CTF_REFUSED);
    tks_ctf_send_text(TKS_CTF_DONE, 0, NULL);
    tks_ctf_output_free(sink.output);
    g_ptr_array_unref(sink.ports);
    /* After a failure, the library's own clearing up is not to be trusted. */
    _exit(EXIT_SUCCESS);
}
