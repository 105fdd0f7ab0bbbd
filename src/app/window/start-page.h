/* What an empty window shows: a way to open a file, the recent files and the examples. */
#pragma once

#include <adwaita.h>

#define TKS_TYPE_START_PAGE (tks_start_page_get_type())
G_DECLARE_FINAL_TYPE(TksStartPage, tks_start_page, TKS, START_PAGE, AdwBin)
