/* Reads the command line and opens a window. Each run is a process of its own. */
#pragma once

#include <adwaita.h>

#define TKS_TYPE_APPLICATION (tks_application_get_type())
G_DECLARE_FINAL_TYPE(TksApplication, tks_application, TKS, APPLICATION, AdwApplication)

TksApplication *tks_application_new(void);
