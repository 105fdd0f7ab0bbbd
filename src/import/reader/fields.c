#include "import/reader/fields.h"

void tks_add_field_once(TksCatalog *catalog, GString *fields, TksText name, TksValue value)
{
    TksFields known = {NULL, (const guint8 *)fields->str, fields->len, 0};
    guint32 field;

    if (value.type == TKS_VALUE_MISSING || (value.type == TKS_VALUE_TEXT && value.text.length == 0))
        return;
    field = tks_catalog_add_field(catalog, name);
    if (tks_fields_get(&known, field, NULL).type == TKS_VALUE_MISSING)
        tks_fields_append(fields, field, &value);
}
