#include "import/formats/ctf/decoder/source.h"

#include "import/formats/ctf/decoder/output.h"

#include <glib/gstdio.h>
#include <sys/wait.h>
#include <unistd.h>

typedef const bt_component_class_source SourceClass;

static const bt_component_source *add_source(SourceClass *class, const char *folder,
                                             bt_graph *graph)
{
    bt_value *parameters = bt_value_map_create();
    const bt_component_source *source = NULL;
    bt_value *inputs;

    bt_value_map_insert_empty_array_entry(parameters, "inputs", &inputs);
    bt_value_array_append_string_element(inputs, folder);
    if (bt_graph_add_source_component(graph, class, "source", parameters, BT_LOGGING_LEVEL_NONE,
                                      &source) != BT_GRAPH_ADD_COMPONENT_STATUS_OK)
        source = NULL;
    bt_value_put_ref(parameters);
    return source;
}

/* In a process of its own, since the library may abort. */
static gboolean can_open(SourceClass *class, const char *folder)
{
    pid_t child;
    int status;

    tks_ctf_flush(); /* or a child that aborts would send it too */
    child = fork();
    if (child == 0)
        _exit(!add_source(class, folder, bt_graph_create(0)));
    return child > 0 && waitpid(child, &status, 0) == child && status == 0;
}

static void write_start(const char *path, GMappedFile *file, gsize size)
{
    g_unlink(path);
    if (size > 0)
        g_file_set_contents_full(path, g_mapped_file_get_contents(file), (gssize)size,
                                 G_FILE_SET_CONTENTS_NONE, 0600, NULL);
}

/* Where packets may start: wherever the file's first bytes, the magic number, come again. */
static GArray *find_packets(GMappedFile *file)
{
    GArray *offsets = g_array_new(FALSE, FALSE, sizeof(gsize));
    const char *bytes = g_mapped_file_get_contents(file);
    gsize size = g_mapped_file_get_length(file);

    for (const char *at = bytes; size >= 4 && at;
         at = memmem(at + 1, size - (gsize)(at + 1 - bytes), bytes, 4))
        g_array_append_vals(offsets, &(gsize){(gsize)(at - bytes)}, 1);
    return offsets;
}

/* `copy` is in the folder `trial`, which has only the metadata besides. The last packet is the
 * likeliest to be at fault, so the search begins there. */
static gsize find_sound_size(SourceClass *class, const char *trial, const char *copy,
                             GMappedFile *file)
{
    g_autoptr(GArray) offsets = find_packets(file);
    guint sound = 0;

    for (guint faulty = offsets->len, tried = faulty - 1; sound + 1 < faulty;
         tried = sound + (faulty - sound) / 2) {
        write_start(copy, file, g_array_index(offsets, gsize, tried));
        if (can_open(class, trial))
            sound = tried;
        else
            faulty = tried;
    }
    return offsets->len ? g_array_index(offsets, gsize, sound) : 0;
}

static void trim_file(SourceClass *class, const char *folder, const char *trial, const char *name)
{
    g_autofree char *path = g_build_filename(folder, name, NULL);
    g_autofree char *copy = g_build_filename(trial, name, NULL);
    g_autoptr(GMappedFile) file = g_mapped_file_new(path, FALSE, NULL);

    if (file && symlink(path, copy) == 0 && !can_open(class, trial)) {
        gsize size = find_sound_size(class, trial, copy, file);

        write_start(path, file, size);
        tks_ctf_send_text(TKS_CTF_TRIMMED, size, name);
    }
    g_unlink(copy);
}

static void trim_files(SourceClass *class, const char *folder)
{
    g_autofree char *trial = g_build_filename(folder, ".trial", NULL);
    g_autofree char *metadata = g_build_filename(trial, "metadata", NULL);
    g_autoptr(GDir) dir = g_dir_open(folder, 0, NULL);
    g_autoptr(GPtrArray) names = g_ptr_array_new_with_free_func(g_free);

    for (const char *name; dir && (name = g_dir_read_name(dir));)
        if (*name != '.' && !g_str_equal(name, "metadata"))
            g_ptr_array_add(names, g_strdup(name));
    /* Without streams, it is the metadata that is tried. */
    if (g_mkdir(trial, 0700) == 0 && symlink("../metadata", metadata) == 0 &&
        can_open(class, trial))
        for (guint i = 0; i < names->len; i++)
            trim_file(class, folder, trial, names->pdata[i]);
    g_unlink(metadata);
    g_rmdir(trial);
}

const bt_component_source *tks_ctf_open_source(const char *folder, bt_graph **graph)
{
    const bt_component_source *source = NULL;
    const bt_plugin *plugin = NULL;
    SourceClass *class = NULL;

    if (bt_plugin_find("ctf", BT_FALSE, BT_FALSE, BT_TRUE, BT_TRUE, BT_FALSE, &plugin) ==
        BT_PLUGIN_FIND_STATUS_OK)
        class = bt_plugin_borrow_source_component_class_by_name_const(plugin, "fs");
    if (!class) {
        tks_ctf_send_text(TKS_CTF_REFUSED, 0, "libbabeltrace2 lacks its plugin \"ctf\"");
        return NULL;
    }
    if (!can_open(class, folder))
        trim_files(class, folder);
    if (!(source = add_source(class, folder, *graph = bt_graph_create(0))))
        tks_ctf_send_error(TKS_CTF_REFUSED);
    return source;
}
