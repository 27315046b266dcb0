/* Columns of numbers that may be no data: row numbers, dates, volumes and codes. */
#include "io/tables/cell.h"

#include <math.h>
#include <string.h>

Profile profile_of(const Columns *columns, size_t column) {
    Profile is = {.whole = true, .monotone = true};
    double previous = 0, direction = 0, largest = 0;
    for (size_t i = 0; i < columns->rows && (is.whole || is.monotone); i++) {
        const double number = columns->cell(columns->table, i, column);
        direction = i == 1 ? number - previous : direction;
        is.whole &= isnan(number) ? i > 0 : number == floor(number);
        is.monotone &= i == 0 || (number - previous) * direction > 0;
        largest = fmax(largest, previous = number);
    }
    is.monotone &= columns->rows >= (largest > 2e4 && is.whole ? 2 : 4);
    is.counter = is.monotone && (is.whole || (columns->rows > 20 && fabs(largest - 2000) < 200));
    is.large = is.whole && largest >= 1e5;
    return is;
}

AdabcoStatus check_values(AdabcoContext *context, const AdabcoDataSource *source,
                          const Columns *columns, bool named_prices) {
    for (size_t k = 0; k < source->ignore.count; k++) {
        if (strcmp(source->ignore.words[k], "none") == 0) {
            return ADABCO_OK;
        }
    }
    const size_t first = column_with(columns, ROLE_VALUE);
    const bool prices = source->prices && !named_prices;
    for (size_t j = first; j < columns->count; j++) {
        const Profile is = columns->roles[j] == ROLE_VALUE ? profile_of(columns, j) : (Profile){0};
        if ((is.counter && (j == first || prices)) || (is.large && prices) ||
            (is.whole && prices && j == first && columns->rows >= 4 &&
             !profile_of(columns, columns->count - 1).whole) ||
            (is.whole && columns->names && cell_is(columns->names[j], "@(id|index|*[ _.]id)"))) {
            return adabco_reject(
                context,
                "%s: column %zu could hold row numbers, dates or %s rather than data; "
                "add %zu to loss.ignore, or none to keep it",
                source->file, j + 1, source->prices ? "volumes" : "codes", j + 1);
        }
    }
    return ADABCO_OK;
}
