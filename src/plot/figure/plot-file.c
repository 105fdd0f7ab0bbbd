#include "base/error.h"
#include "plot/draw/cairo-output.h"
#include "plot/figure/contents.h"

#include <cairo-pdf.h>
#include <cairo-svg.h>

/* Takes the surface. */
static cairo_status_t finish_vector(const TksPlot *plot, cairo_surface_t *surface)
{
    cairo_t *cr = cairo_create(surface);
    cairo_status_t status;

    tks_plot_draw(plot, cr);
    cairo_show_page(cr);
    status = cairo_status(cr);
    cairo_destroy(cr);
    cairo_surface_finish(surface);
    if (status == CAIRO_STATUS_SUCCESS)
        status = cairo_surface_status(surface);
    cairo_surface_destroy(surface);
    return status;
}

static cairo_status_t write_svg(const TksPlot *plot, TksOutputFile *output)
{
    cairo_surface_t *surface = cairo_svg_surface_create_for_stream(
        tks_cairo_write, output, plot->page.width, plot->page.height);

    cairo_svg_surface_set_document_unit(surface, CAIRO_SVG_UNIT_PX);
    return finish_vector(plot, surface);
}

static cairo_status_t write_pdf(const TksPlot *plot, TksOutputFile *output)
{
    cairo_surface_t *surface = cairo_pdf_surface_create_for_stream(
        tks_cairo_write, output, plot->page.width, plot->page.height);
    g_autofree char *title = tks_text_drawable(plot->title);

    cairo_pdf_surface_set_metadata(surface, CAIRO_PDF_METADATA_TITLE, title);
    return finish_vector(plot, surface);
}

static cairo_status_t write_png(const TksPlot *plot, TksOutputFile *output)
{
    cairo_surface_t *image = tks_plot_render(plot, 1);
    cairo_status_t status = cairo_surface_write_to_png_stream(image, tks_cairo_write, output);

    cairo_surface_destroy(image);
    return status;
}

typedef cairo_status_t (*Writer)(const TksPlot *plot, TksOutputFile *output);

static Writer writer_for(const char *path, GError **error)
{
    static const struct {
        const char *ending;
        Writer writer;
    } formats[] = {{".svg", write_svg}, {".pdf", write_pdf}, {".png", write_png}};
    const char *ending = strrchr(path, '.');
    g_autofree char *name = g_filename_display_name(path);

    for (guint i = 0; ending && i < G_N_ELEMENTS(formats); i++)
        if (g_ascii_strcasecmp(ending, formats[i].ending) == 0)
            return formats[i].writer;
    g_set_error(error, TKS_ERROR, TKS_ERROR_USAGE,
                _("%s: a plot’s name must end in .svg, .pdf or .png, which chooses its format."),
                name);
    return NULL;
}

gboolean tks_plot_check_path(const char *path, GError **error)
{
    return writer_for(path, error) != NULL;
}

gboolean tks_plot_save(const TksPlot *plot, const char *path, gboolean replace, GError **error)
{
    Writer writer = writer_for(path, error);
    g_autoptr(TksOutputFile) output = writer ? tks_output_file_new(path, replace, error) : NULL;

    return output && tks_cairo_commit(output, path, writer(plot, output), error);
}
