#include "base/translation.h"

#include "config.h"

#include <glib/gi18n.h>
#include <locale.h>

void tks_translation_init(void)
{
    setlocale(LC_ALL, "");
    setlocale(LC_NUMERIC, "C");
    bindtextdomain(GETTEXT_PACKAGE, TKS_LOCALE_DIR);
    bind_textdomain_codeset(GETTEXT_PACKAGE, "UTF-8");
    textdomain(GETTEXT_PACKAGE);
}

void tks_translation_stop(void)
{
    g_setenv("LANGUAGE", "C", TRUE);
    setlocale(LC_MESSAGES, "C");
}
