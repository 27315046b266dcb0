#include "core/threefry.h"

#include <adabco/kernel.h>
#include <adabco/random.h>
#include <string.h>

#define XXH_INLINE_ALL
#include <xxhash.h>

enum { WORDS = ADABCO_RANDOM_BLOCK, PAIRS = WORDS / 2, COUNTERS = WORDS / 4 };

/* Uniforms and signs take their counters from the half of the range that normals never reach. */
static const uint64_t UNIFORM_BLOCKS = (uint64_t)1 << 57, SIGN_BLOCKS = (uint64_t)3 << 56;

void adabco_random_start(AdabcoRandom *random, uint64_t seed, uint32_t replicate,
                         const char *name) {
    random->seed = seed;
    random->replicate = replicate;
    random->stream = XXH32(name, strlen(name), 0);
    random->normal_block = random->uniform_block = random->sign_block = UINT64_MAX;
}

/* Having no wide products, Threefry vectorises much better than Philox. */
ADABCO_KERNEL static void fill_words(const AdabcoRandom *random, uint64_t block,
                                     uint32_t *restrict words) {
    const ThreefryBlock key = {{(uint32_t)random->seed, (uint32_t)(random->seed >> 32),
                                random->stream, random->replicate}};
    const uint32_t low = (uint32_t)(block * COUNTERS);
    const uint32_t high = (uint32_t)(block * COUNTERS >> 32);

    for (uint32_t i = 0; i < COUNTERS; i++) {
        const ThreefryBlock counter = {{low + i, high, 0, 0}};
        const ThreefryBlock bits = threefry(THREEFRY_ROUNDS, counter, key);
        for (size_t k = 0; k < 4; k++) {
            words[k * COUNTERS + i] = bits.words[k];
        }
    }
}

/* Taylor's series, which reaches single precision for |angle| <= pi / 2. */
static inline float sine(float angle) {
    const float square = angle * angle;
    const float tail = 1.0F / 5040 - square * (1.0F / 362880 - square * (1 / 39916800.0F));
    return angle * (1 - square * (1.0F / 6 - square * (1.0F / 120 - square * tail)));
}

/* Box and Muller's method. The angle covers a half turn, and one more bit reflects it. */
ADABCO_KERNEL static void fill_normals(const AdabcoRandom *random, uint64_t block,
                                       double *restrict out) {
    uint32_t words[WORDS];
    fill_words(random, block, words);
    float radii[PAIRS];
    for (size_t i = 0; i < PAIRS; i++) {
        const float uniform = ((float)(int32_t)(words[i] >> 1) + 0.5F) * 0x1.fffffep-32F;
        const float radius = sqrtf(-2 * logf(uniform));
        radii[i] = words[i] & 1 ? -radius : radius;
    }
    for (size_t i = 0; i < PAIRS; i++) {
        const float turn = ((float)(int32_t)(words[PAIRS + i] >> 9) + 0.5F) * 0x1p-23F - 0.5F;
        out[i] = radii[i] * sine((float)M_PI * turn);
        out[PAIRS + i] = radii[i] * sine((float)M_PI * (0.5F - fabsf(turn)));
    }
}

void adabco_normals(AdabcoRandom *random, uint64_t position, size_t count, double *out) {
    while (count > 0) {
        const uint64_t block = position / WORDS;
        const size_t offset = position % WORDS;
        const size_t taken = count < WORDS - offset ? count : WORDS - offset;
        if (taken == WORDS) {
            fill_normals(random, block, out);
        } else {
            if (random->normal_block != block) {
                fill_normals(random, block, random->normals);
                random->normal_block = block;
            }
            /* GCC would make a short memcpy a string instruction, which is slow to start. */
            memmove(out, random->normals + offset, taken * sizeof *out);
        }
        position += taken;
        out += taken;
        count -= taken;
    }
}

double adabco_uniform(AdabcoRandom *random, uint64_t position) {
    const uint64_t block = position / PAIRS;
    if (random->uniform_block != block) {
        uint32_t words[WORDS];
        fill_words(random, UNIFORM_BLOCKS + block, words);
        for (size_t i = 0; i < PAIRS; i++) {
            const double high = (int32_t)(words[i] >> 6);
            const double low = (int32_t)(words[PAIRS + i] >> 6);
            random->uniforms[i] = high * 0x1p-26 + (low + 0.5) * 0x1p-52;
        }
        random->uniform_block = block;
    }
    return random->uniforms[position % PAIRS];
}

ADABCO_KERNEL static void take_bits(size_t count, const uint32_t *words, unsigned bit,
                                    double *out) {
    const uint32_t sign = 1U << 31, one = 127U << 23; /* as a float's bits */
#pragma omp simd
    for (size_t i = 0; i < count; i++) {
        const uint32_t bits = (words[i] << (31 - bit) & sign) | one;
        float number;
        memcpy(&number, &bits, sizeof number);
        out[i] = number;
    }
}

/* Consecutive positions take the same bit of consecutive words. */
void adabco_signs(AdabcoRandom *random, uint64_t position, size_t count, double *out) {
    while (count > 0) {
        const uint64_t block = position / WORDS / 32;
        const size_t offset = position % WORDS;
        const size_t taken = count < WORDS - offset ? count : WORDS - offset;
        if (random->sign_block != block) {
            fill_words(random, SIGN_BLOCKS + block, random->sign_words);
            random->sign_block = block;
        }
        take_bits(taken, random->sign_words + offset, position / WORDS % 32, out);
        position += taken;
        out += taken;
        count -= taken;
    }
}
