#pragma once

/* Sets up translation. Numbers keep the C locale, so that results are the same everywhere. */
void tks_translation_init(void);
