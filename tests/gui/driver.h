/* Drives the real window with real pointer and key events, and reads what it shows. Widgets are
 * known by their ids in ui/, and are looked for in the topmost window. Every wait is for a
 * condition, and fails the test if that never comes. */
#pragma once

#include "app/timeline/timeline-view.h"
#include "app/window/window.h"
#include "support/support.h"

#define GUI_WAIT(condition)                                                                        \
    for (gint64 deadline_ = gui_deadline(); !(condition); gui_spin())                              \
    g_assert_true(g_get_monotonic_time() < deadline_ || (condition))

void gui_init(int *argc, char ***argv);
/* The test gets a new window, which must be freed with its document when it is closed. */
void gui_add(const char *name, GTestFunc test);
/* GTK 4.8's file chooser leaks, so these tests run last and leaks are looked for before them. */
void gui_add_with_chooser(const char *name, GTestFunc test);
int gui_run(void);

TksWindow *gui_window(void);
TksDocument *gui_document(void);
GtkWindow *gui_top(void);
/* One turn of the main loop. FALSE, after a pause, if there was nothing to do. */
gboolean gui_spin(void);
/* For a wait whose test is costly: widgets change only in a turn that did something. */
void gui_spin_until_change(void);
/* The most CPU time, in microseconds, that one turn of the main loop has taken in this test. */
gint64 gui_longest_stall(void);
/* When a wait that starts now gives up: in two minutes, or in $TKS_TEST_PATIENCE seconds. */
gint64 gui_deadline(void);
/* Waits until all work is done and drawn. */
void gui_settle(void);

/* Copies a fixture to the test's own folder. */
const char *gui_copy_fixture(const char *name);
/* Copies a bundled example, as "folder/file", to there, without its setup file. */
const char *gui_example(const char *name);
void gui_open(const char *path);
/* Writes NAME.png to the folder $TKS_SCREENSHOTS, if that is set. */
void gui_screenshot(const char *name);
/* Writes NAME-light.png and NAME-dark.png to the folder $TKS_REVIEW, if that is set. */
void gui_review(const char *name);

/* Each waits for the widget to be on screen. */
GtkWidget *gui_find(const char *id);
GtkWidget *gui_find_label(const char *text);
gboolean gui_is_shown(const char *id);
/* The labels and entries in a widget, with spaces between cells and line ends between rows. */
char *gui_read(GtkWidget *widget);
/* Waits until that text matches the regular expression. A NULL id is the whole window. */
void gui_expect(const char *id, const char *pattern);
GdkTexture *gui_render(GtkWidget *widget);
guint gui_count_pixels(const char *id, TksColour colour);
guint gui_count_pixels_between(const char *id, TksColour colour, int top, int bottom);
/* Waits until the text of the tooltip at a point matches the regular expression. */
void gui_expect_tooltip(const char *id, double x, double y, const char *pattern);

/* xdotool's key names, separated by spaces. */
void gui_keys(const char *keys);
/* Runs xdotool's commands while the window works, as a user does who never waits for it. */
void gui_rush(const char *script);
void gui_type(const char *text);
/* Presses Enter in a dialog, which closes only after a pause. */
void gui_accept(void);
/* Replaces an entry's text. */
void gui_fill(const char *id, const char *text);
void gui_click(const char *id);
void gui_click_label(const char *text);
void gui_click_at(GtkWidget *widget, double x, double y, int button);
void gui_point_at(GtkWidget *widget, double x, double y);
void gui_drag(GtkWidget *widget, double from_x, double to_x, double y, int button);
/* Drags the files onto the window from another one, as from a file manager. */
void gui_drop_files(const char *const *paths);
void gui_ctrl_wheel(int n_clicks_up);
void gui_choose(const char *drop_down_id, const char *item);
/* Clicks a row of the pair table, which may be among the folded ones. */
void gui_choose_pair(const char *name);
/* Answers the file chooser. */
void gui_choose_file(const char *path);

/* Places in the widget "canvas". */
TksTimeline gui_timeline(void);
double gui_x_of(TksWide time);
double gui_y_of(const char *track_name);
