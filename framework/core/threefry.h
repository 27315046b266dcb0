/* Threefry-4x32, from "Parallel random numbers: as easy as 1, 2, 3" (Salmon, Moraes, Dror and
 * Shaw). It turns a counter and a key into four random words. */
#ifndef CORE_THREEFRY_H
#define CORE_THREEFRY_H

#include <stdint.h>

/* The fewest rounds with which it passes BigCrush. */
enum { THREEFRY_ROUNDS = 12 };

typedef struct {
    uint32_t words[4];
} ThreefryBlock;

static inline void threefry_mix(uint32_t *sum, uint32_t *rotated, unsigned bits) {
    *sum += *rotated;
    *rotated = (*rotated << bits | *rotated >> (32 - bits)) ^ *sum;
}

/* It is inlined and unrolled so that a loop over counters becomes vector code. */
__attribute__((always_inline)) static inline ThreefryBlock
threefry(unsigned rounds, ThreefryBlock counter, ThreefryBlock key) {
    static const unsigned rotations[8][2] = {{10, 26}, {11, 21}, {13, 27}, {23, 5},
                                             {6, 20},  {17, 11}, {25, 10}, {18, 20}};
    const uint32_t *k = key.words;
    const uint32_t schedule[] = {k[0], k[1], k[2], k[3], 0x1BD11BDA ^ k[0] ^ k[1] ^ k[2] ^ k[3]};
    uint32_t a = counter.words[0] + k[0], b = counter.words[1] + k[1];
    uint32_t c = counter.words[2] + k[2], d = counter.words[3] + k[3];
#pragma GCC unroll 12
    for (unsigned round = 0; round < rounds; round++) {
        threefry_mix(&a, round % 2 ? &d : &b, rotations[round % 8][0]);
        threefry_mix(&c, round % 2 ? &b : &d, rotations[round % 8][1]);
        if (round % 4 == 3) {
            const unsigned injection = round / 4 + 1;
            a += schedule[injection % 5];
            b += schedule[(injection + 1) % 5];
            c += schedule[(injection + 2) % 5];
            d += schedule[(injection + 3) % 5] + injection;
        }
    }
    return (ThreefryBlock){{a, b, c, d}};
}

#endif
