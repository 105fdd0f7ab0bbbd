#include "import/linux/task-state.h"

gboolean tks_task_state_is_runnable(const TksCatalog *catalog, const TksValue *state)
{
    if (state->type == TKS_VALUE_TEXT)
        return tks_text_equal(state->text, tks_text("R")) ||
               tks_text_equal(state->text, tks_text("R+"));
    return state->type == TKS_VALUE_INT && (state->large & catalog->task_state_mask) == 0;
}

static TksThreadState decode_letters(TksText letters)
{
    switch (letters.length > 0 ? letters.data[0] : 'S') {
    case 'R':
        return TKS_THREAD_PREEMPTED;
    case 'D':
        /* Before Linux 4.14, an idle kernel thread waits in D with N, "no load". */
        return memchr(letters.data, 'N', letters.length) ? TKS_THREAD_SLEEPING : TKS_THREAD_BLOCKED;
    case 'X':
    case 'x':
    case 'Z':
        return TKS_THREAD_UNKNOWN;
    default:
        return TKS_THREAD_SLEEPING;
    }
}

TksThreadState tks_task_state_decode(const TksCatalog *catalog, const TksValue *state,
                                     const char *letters)
{
    char named[64];
    gsize length = 0;

    if (state->type == TKS_VALUE_TEXT)
        return decode_letters(state->text);
    if (state->type != TKS_VALUE_INT)
        return TKS_THREAD_SLEEPING;
    for (guint64 bits = state->large & catalog->task_state_mask; bits; bits &= bits - 1)
        named[length++] = letters[__builtin_ctzll(bits)];
    return length > 0 ? decode_letters((TksText){named, length}) : TKS_THREAD_PREEMPTED;
}
