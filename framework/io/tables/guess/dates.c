/* The order of a sheet's rows in time. */
#include "io/tables/sheet.h"

/* Where several formats fit the dates, the last of these that any of them shows is believed. */
typedef enum { DATES_UNREAD, DATES_MIXED, DATES_FALL, DATES_RISE } DateOrder;

/* The format after the last is that of plain numbers, such as 20240102 or seconds since 1970. */
static bool read_time(const char *cell, size_t format, double *time) {
    return format < DATE_FORMATS ? cell_date(cell, format, time)
                                 : cell_number(span_of(cell), '.', time);
}

/* Later columns, such as the month after the year, break ties. */
static DateOrder read_times(const Sheet *sheet, size_t column, size_t format, double *times) {
    bool rises = false, falls = false;
    for (size_t i = 0; i < sheet->count; i++) {
        if (!read_time(cell_at(&sheet->rows[i], column), format, &times[i])) {
            return DATES_UNREAD;
        }
        double unit = 1, part = 0;
        for (size_t j = column + 1; j < sheet->width && j < column + 3; j++) {
            const char *cell =
                sheet->columns.roles[j] == ROLE_TIME ? cell_at(&sheet->rows[i], j) : "";
            if (cell_date(cell, TIME_OF_DAY, &part)) {
                times[i] += part * (unit /= 86400);
            } else if (cell_number(span_of(cell), '.', &part) && part < 100) {
                times[i] += part * (unit /= 100);
            }
        }
        rises |= i > 0 && times[i] > times[i - 1];
        falls |= i > 0 && times[i] < times[i - 1];
    }
    return !falls ? DATES_RISE : rises ? DATES_MIXED : DATES_FALL;
}

AdabcoStatus sheet_find_times(Sheet *sheet, AdabcoData *data) {
    const size_t column = column_with(&sheet->columns, ROLE_TIME);
    DateOrder best = DATES_UNREAD, rival = DATES_UNREAD;
    double *times = NULL;
    for (size_t format = 0; column != SIZE_MAX && format <= DATE_FORMATS; format++) {
        times = times ? times : adabco_doubles(sheet->context, sheet->count);
        ADABCO_TRY(adabco_allocated(sheet->context));
        const DateOrder order = read_times(sheet, column, format, times);
        if (order != DATES_UNREAD) {
            rival = order > best ? best : order;
            sheet->other_times = order > best ? sheet->times : times;
            sheet->times = order > best ? times : sheet->times;
            best = order > best ? order : best;
            times = NULL;
        }
    }
    const bool contested = best == DATES_RISE && rival == DATES_FALL;
    sheet->other_times = best == DATES_MIXED || contested ? sheet->other_times : NULL;
    data->backwards = best == DATES_FALL;
    data->unordered = column != SIZE_MAX && (best <= DATES_MIXED || contested);
    return ADABCO_OK;
}
