#include <adabco/plugin.h>

extern const AdabcoAlgorithm auto_algorithm;
extern const AdabcoAlgorithm measured_algorithm;
extern const AdabcoAlgorithm spsa_algorithm;
extern const AdabcoAlgorithm smooth_algorithm;
extern const AdabcoAlgorithm lipschitz_algorithm;
extern const AdabcoAlgorithm center_algorithm;
extern const AdabcoAlgorithm ogd_algorithm;
extern const AdabcoAlgorithm fkm_algorithm;
extern const AdabcoAlgorithm residual_algorithm;
extern const AdabcoAlgorithm two_point_algorithm;
extern const AdabcoAlgorithm scrible_algorithm;
extern const AdabcoAlgorithm saha_tewari_algorithm;
extern const AdabcoAlgorithm hazan_levy_algorithm;
extern const AdabcoAlgorithm pbgd_algorithm;
extern const AdabcoAlgorithm pbgd_two_point_algorithm;
extern const AdabcoAlgorithm luo_zhang_zhao_algorithm;
extern const AdabcoAlgorithm online_newton_algorithm;
extern const AdabcoAlgorithm l1_two_point_algorithm;
extern const AdabcoAlgorithm adagrad_algorithm;
extern const AdabcoAlgorithm eg_algorithm;
extern const AdabcoAlgorithm ons_algorithm;

const AdabcoAlgorithm *const builtin_algorithms[] = {
    &auto_algorithm,
    &measured_algorithm,
    &smooth_algorithm,
    &lipschitz_algorithm,
    &center_algorithm,
    &ogd_algorithm,
    &fkm_algorithm,
    &residual_algorithm,
    &two_point_algorithm,
    &spsa_algorithm,
    &scrible_algorithm,
    &saha_tewari_algorithm,
    &hazan_levy_algorithm,
    &pbgd_algorithm,
    &pbgd_two_point_algorithm,
    &luo_zhang_zhao_algorithm,
    &online_newton_algorithm,
    &l1_two_point_algorithm,
    &adagrad_algorithm,
    &eg_algorithm,
    &ons_algorithm,
    NULL,
};
