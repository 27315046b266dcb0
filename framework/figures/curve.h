/* Means with their intervals along a horizontal axis, and the plot of a set of them. */
#ifndef FIGURES_CURVE_H
#define FIGURES_CURVE_H

#include "figures/figure.h"

typedef struct {
    double x;
    Estimate y;
} CurvePoint;

typedef struct {
    size_t count;
    CurvePoint *points;
} Curve;

typedef enum { CURVE_BAND, CURVE_JOINED_BARS, CURVE_BARS } CurveStyle;

/* Curve i has the colour of the legend's label i. Any may be empty. */
typedef struct {
    size_t count;
    Curve curves[MOST_CURVES], certificates[MOST_CURVES];
    CurveStyle style;
    const char *label; /* of the vertical axis */
    bool logarithmic;  /* likewise */
} Curves;

/* The least and greatest x. False if there is no point. */
bool curves_extent(const Curves *curves, double *least, double *greatest);

/* Drops the certificates unless the figure wants them, and says so if it does and there are none.
 */
void curves_settle_certificates(Figure *figure, Curves *curves);

/* Sets the vertical axis and draws. The caller has placed the plot and set the horizontal axis. */
AdabcoStatus curves_plot(const Figure *figure, const Curves *curves);

/* Refuses more curves than can be told apart. */
AdabcoStatus curves_expect(const Figure *figure, size_t count);

#endif
