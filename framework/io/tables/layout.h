/* Which rows of a sheet are data, and which of its columns. */
#ifndef IO_TABLES_LAYOUT_H
#define IO_TABLES_LAYOUT_H

#include "io/tables/sheet.h"

typedef struct {
    const SheetRow *rows; /* without titles, the header, comments and closing notes */
    size_t count, width;
    const char **names; /* NULL without a header */
    bool *ignored;
    size_t label, dates; /* columns, or SIZE_MAX */
    const char **cells;  /* room for one row */
} SheetLayout;

/* May rearrange the sheet's rows. */
AdabcoStatus sheet_layout(AdabcoContext *context, const AdabcoDataSource *source, Sheet *sheet,
                          SheetLayout *layout);

#endif
