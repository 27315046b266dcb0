/* The explorer's state: explorer.c plays, and bias.c keeps the certificate's accounts. */
#ifndef ALGORITHMS_PARTS_EXPLORER_H
#define ALGORITHMS_PARTS_EXPLORER_H

#include <adabco/body.h>
#include <adabco/certificate.h>
#include <adabco/explorer.h>

struct AdabcoExplorer {
    AdabcoLeader *leader;
    AdabcoMetric *metric;
    double n, root_n;
    bool reaches; /* beyond the Dikin ellipsoid */
    bool corners; /* x + t d are corners of a box inside K, so the chord is the same for all u */
    double allowance; /* added to the mean of 1 / chord, to make cuts rare */

    AdabcoBiasRule rule;
    bool certified;
    bool exact_when_cut;  /* a cut round's estimate is unbiased too */
    bool needs_corners;   /* for its estimates to be unbiased */
    bool extends;         /* H_t holds wherever the smoothing reaches */
    bool keeps_curvature; /* and so does Q_t */
    double center_slope;  /* bounds the gradient at the centre, for a loss with no L */
    double farthest;      /* from the centre */
    AdabcoCertificate *certificate;
    double *offset, *product; /* work space */

    /* Of the round. NaN until they are needed. */
    const double *y;
    double delta, radius, chance, sigma;
    bool beyond; /* the smoothing leaves K + (K - K) / 2 */
    double price, squared_length;

    struct {
        double gauge; /* the running mean of 1 / chord */
        double chords;
        double bias;
    } kept;
};

/* Decides whether there is a certificate, once the directions are chosen. */
AdabcoStatus bias_start(AdabcoContext *context, AdabcoExplorer *self, AdabcoGeometry *geometry,
                        const AdabcoConstants *constants, bool signs, bool bias_only);

/* Adds the bias of the round that was just played. */
AdabcoStatus bias_add(AdabcoContext *context, AdabcoExplorer *self,
                      const AdabcoConstants *constants);

#endif
