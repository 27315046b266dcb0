/* Moving between a vector and some of its coordinates. */
#ifndef LINALG_COORDINATES_H
#define LINALG_COORDINATES_H

#include <adabco/kernel.h>
#include <adabco/matrix.h>

static inline size_t coordinates_index(AdabcoCoordinates coordinates, size_t position) {
    return coordinates.indices ? coordinates.indices[position] : coordinates.first + position;
}

/* Where the part may be written: in the vector itself if it is consecutive there, else in `buffer`.
 */
static inline double *coordinates_place(AdabcoCoordinates coordinates, double *vector,
                                        double *buffer) {
    return coordinates.indices ? buffer : vector + coordinates.first;
}

/* The part, in the same place, with its values. */
static inline const double *coordinates_gather(AdabcoCoordinates coordinates, const double *vector,
                                               double *buffer) {
    for (size_t i = 0; coordinates.indices && i < coordinates.count; i++) {
        buffer[i] = vector[coordinates.indices[i]];
    }
    return coordinates.indices ? buffer : vector + coordinates.first;
}

/* Completes a write to coordinates_place. */
static inline void coordinates_scatter(AdabcoCoordinates coordinates, const double *part,
                                       double *vector) {
    for (size_t i = 0; coordinates.indices && i < coordinates.count; i++) {
        vector[coordinates.indices[i]] = part[i];
    }
}

/* vector += weight part */
static inline void coordinates_add(AdabcoCoordinates coordinates, double weight, const double *part,
                                   double *vector) {
    if (!coordinates.indices) {
        double *place = vector + coordinates.first;
        adabco_add_scaled(coordinates.count, place, weight, part, place);
    }
    for (size_t i = 0; coordinates.indices && i < coordinates.count; i++) {
        vector[coordinates.indices[i]] += weight * part[i];
    }
}

#endif
