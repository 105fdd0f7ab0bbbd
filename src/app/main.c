#include "app/application.h"
#include "app/core/worker.h"
#include "base/translation.h"

int main(int argc, char **argv)
{
    g_autoptr(TksApplication) application = NULL;
    int status;

    tks_translation_init();
    gtk_disable_setlocale();
    application = tks_application_new();
    status = g_application_run(G_APPLICATION(application), argc, argv);
    /* A save may still be writing, and a cancelled import has a draft to remove. */
    while (tks_workers_are_busy())
        g_main_context_iteration(NULL, TRUE);
    return status;
}
