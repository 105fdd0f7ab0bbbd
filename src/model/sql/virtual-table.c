#include "model/sql/virtual-table.h"

#include <math.h>

/* A plan has one of these letters for each argument. */
enum {
    AT_LEAST = '>',
    AT_MOST = '<',
    EXACTLY = '=',
    NAMED = 'n',
};

int tks_virtual_table_connect(sqlite3 *database, TksTableSource *source, const char *schema,
                              TksLog log, sqlite3_vtab **table)
{
    int status = sqlite3_declare_vtab(database, schema);

    if (status == SQLITE_OK)
        *table =
            g_memdup2(&(TksVirtualTable){.source = source, .log = log}, sizeof(TksVirtualTable));
    return status;
}

int tks_virtual_table_disconnect(sqlite3_vtab *table)
{
    g_free(table);
    return SQLITE_OK;
}

static char letter_of_time_condition(int relation)
{
    if (relation == SQLITE_INDEX_CONSTRAINT_GE || relation == SQLITE_INDEX_CONSTRAINT_GT)
        return AT_LEAST;
    if (relation == SQLITE_INDEX_CONSTRAINT_LE || relation == SQLITE_INDEX_CONSTRAINT_LT)
        return AT_MOST;
    return relation == SQLITE_INDEX_CONSTRAINT_EQ ? EXACTLY : '\0';
}

int tks_virtual_table_plan(sqlite3_index_info *plan, int time_column, int name_column)
{
    g_autoptr(GString) letters = g_string_new(NULL);

    plan->estimatedCost = 1e9;
    for (int i = 0; i < plan->nConstraint; i++) {
        const struct sqlite3_index_constraint *condition = &plan->aConstraint[i];
        char letter = '\0';

        if (condition->iColumn == time_column)
            letter = letter_of_time_condition(condition->op);
        else if (condition->iColumn == name_column && condition->op == SQLITE_INDEX_CONSTRAINT_EQ &&
                 sqlite3_stricmp(sqlite3_vtab_collation(plan, i), "BINARY") == 0)
            letter = NAMED;
        if (!condition->usable || !letter)
            continue;
        g_string_append_c(letters, letter);
        plan->aConstraintUsage[i].argvIndex = (int)letters->len;
        plan->estimatedCost /= letter == EXACTLY ? 1e6 : letter == NAMED ? 2 : 100;
    }
    plan->estimatedRows = (sqlite3_int64)plan->estimatedCost + 1;
    plan->idxStr = sqlite3_mprintf("%s", letters->str);
    plan->needToFreeIdxStr = TRUE;
    return plan->idxStr ? SQLITE_OK : SQLITE_NOMEM;
}

void tks_virtual_table_narrow(const char *plan, sqlite3_value **arguments, TksRange *range,
                              const char **name)
{
    for (guint i = 0; plan[i]; i++) {
        int type = sqlite3_value_type(arguments[i]);
        TksWide time;

        if (plan[i] == NAMED && type == SQLITE_TEXT)
            *name = (const char *)sqlite3_value_text(arguments[i]);
        if (plan[i] == NAMED || (type != SQLITE_INTEGER && type != SQLITE_FLOAT))
            continue;
        time = type == SQLITE_INTEGER
                   ? sqlite3_value_int64(arguments[i])
                   : (TksWide)floor(CLAMP(sqlite3_value_double(arguments[i]), -0x1p64, 0x1p64));
        if (plan[i] != AT_MOST)
            range->from = MAX(range->from, time);
        if (plan[i] != AT_LEAST)
            range->to = MIN(range->to, time + 1);
    }
}
