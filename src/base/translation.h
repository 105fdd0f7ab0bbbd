#pragma once

/* Sets up translation. Numbers keep the C locale, so that results are the same everywhere. */
void tks_translation_init(void);

/* For output that programs read, which is never translated. Call it before any thread starts. */
void tks_translation_stop(void);
