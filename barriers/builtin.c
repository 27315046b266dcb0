#include <adabco/plugin.h>

extern const AdabcoBarrier log_box_barrier, log_ellipsoid_barrier, log_simplex_barrier,
    log_l1_ball_barrier, log_polytope_barrier, log_spectrahedron_barrier;
extern const AdabcoBarrier universal_box_barrier, universal_ellipsoid_barrier,
    universal_simplex_barrier, universal_l1_ball_barrier, universal_polytope_barrier,
    universal_spectrahedron_barrier;
extern const AdabcoBarrier entropic_box_barrier, entropic_ellipsoid_barrier,
    entropic_simplex_barrier, entropic_l1_ball_barrier, entropic_polytope_barrier;

const AdabcoBarrier *const builtin_barriers[] = {
    &log_box_barrier,           &log_ellipsoid_barrier,       &log_simplex_barrier,
    &log_l1_ball_barrier,       &log_polytope_barrier,        &log_spectrahedron_barrier,
    &universal_box_barrier,     &universal_ellipsoid_barrier, &universal_simplex_barrier,
    &universal_l1_ball_barrier, &universal_polytope_barrier,  &universal_spectrahedron_barrier,
    &entropic_box_barrier,      &entropic_ellipsoid_barrier,  &entropic_simplex_barrier,
    &entropic_l1_ball_barrier,  &entropic_polytope_barrier,   NULL,
};
