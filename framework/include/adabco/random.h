/* Counter-based random numbers (Threefry). A number depends only on the seed, replicate, stream and
 * position, so there is nothing to checkpoint and every rank sees the same one. By convention the
 * position of a coordinate in a round is round * dim + coordinate. */
#ifndef ADABCO_RANDOM_H
#define ADABCO_RANDOM_H

#include <adabco/status.h>
#include <stddef.h>
#include <stdint.h>

ADABCO_BEGIN_C

enum { ADABCO_RANDOM_BLOCK = 256 };

/* The fields are private: a key, and the latest block of each kind of number. */
typedef struct {
    uint64_t seed;
    uint32_t replicate, stream;
    uint64_t normal_block, uniform_block, sign_block;
    uint32_t sign_words[ADABCO_RANDOM_BLOCK];
    double normals[ADABCO_RANDOM_BLOCK], uniforms[ADABCO_RANDOM_BLOCK / 2];
} AdabcoRandom;

/* Streams with different names are independent. */
void adabco_random_start(AdabcoRandom *random, uint64_t seed, uint32_t replicate, const char *name);

/* Uniform on (0, 1), with 52 random bits. Independent of the stream's normals. */
double adabco_uniform(AdabcoRandom *random, uint64_t position);

/* Standard normals from `position` on. They have single precision and are never zero. */
void adabco_normals(AdabcoRandom *random, uint64_t position, size_t count, double *out);

/* +1 or -1 from `position` on, at one random bit each. Independent of the stream's other numbers.
 */
void adabco_signs(AdabcoRandom *random, uint64_t position, size_t count, double *out);

ADABCO_END_C

#endif
