#include "core/threefry.h"
#include "support/suite.h"

#include <adabco/plugin.h>
#include <stdlib.h>
#include <string.h>

enum { COUNT = 200000 };

static double first[COUNT], second[COUNT];

static int ascending(const void *a, const void *b) {
    return (*(const double *)a > *(const double *)b) - (*(const double *)a < *(const double *)b);
}

/* Kolmogorov's statistic, which for uniform numbers passes 2 with probability below 0.001. */
static double distance_from_uniform(double *numbers) {
    qsort(numbers, COUNT, sizeof *numbers, ascending);
    double worst = 0;
    for (size_t i = 0; i < COUNT; i++) {
        worst = fmax(worst, fabs(numbers[i] - ((double)i + 0.5) / COUNT));
    }
    return worst * sqrt(COUNT);
}

static void numbers_follow_their_laws(void) {
    AdabcoRandom random;
    adabco_random_start(&random, 0, 0, "test");
    adabco_normals(&random, 0, COUNT, first);
    for (size_t i = 0; i < COUNT; i++) {
        first[i] = erfc(-first[i] / sqrt(2)) / 2;
        second[i] = adabco_uniform(&random, i);
    }
    CU_ASSERT(distance_from_uniform(first) < 2);
    CU_ASSERT(distance_from_uniform(second) < 2);
}

/* Half a block apart lie the sine and the cosine of one angle. */
static void normals_are_uncorrelated_and_so_are_their_squares(void) {
    AdabcoRandom random;
    adabco_random_start(&random, 3, 0, "test");
    adabco_normals(&random, 0, COUNT, first);
    for (size_t i = 0; i < COUNT; i++) {
        second[i] = (first[i] * first[i] - 1) / sqrt(2);
    }
    for (size_t lag = 1; lag <= ADABCO_RANDOM_BLOCK; lag *= 2) {
        ASSERT_CLOSE(adabco_dot(COUNT - lag, first, first + lag) / sqrt(COUNT), 0, 4);
        ASSERT_CLOSE(adabco_dot(COUNT - lag, second, second + lag) / sqrt(COUNT), 0, 4);
    }
}

static void a_number_depends_only_on_its_position(void) {
    enum { LENGTH = 3000, PIECE = 30 };
    const uint64_t start = ((uint64_t)1 << 45) + 17;
    AdabcoRandom random;
    adabco_random_start(&random, 7, 2, "test");
    adabco_normals(&random, start, LENGTH, first);
    for (size_t end = LENGTH; end > 0; end -= PIECE) {
        adabco_normals(&random, start + end - PIECE, PIECE, second + end - PIECE);
    }
    adabco_add_scaled(LENGTH, first, -1, second, second);
    ASSERT_CLOSE(adabco_norm(LENGTH, second), 0, 0);
}

static void every_part_of_the_key_gives_another_stream(void) {
    const struct {
        uint64_t seed;
        uint32_t replicate;
        const char *name;
    } keys[] = {{0, 0, "a"}, {1, 0, "a"}, {(uint64_t)1 << 32, 0, "a"}, {0, 1, "a"}, {0, 0, "b"}};
    for (size_t k = 0; k < sizeof keys / sizeof *keys; k++) {
        AdabcoRandom random;
        adabco_random_start(&random, keys[k].seed, keys[k].replicate, keys[k].name);
        adabco_normals(&random, 0, COUNT, k ? second : first);
        if (k > 0) {
            ASSERT_CLOSE(adabco_dot(COUNT, first, second) / sqrt(COUNT), 0, 4);
        }
    }
}

/* The threefry4x32 lines of kat_vectors, which is published with Random123. */
static void threefry_gives_the_known_answers(void) {
    const ThreefryBlock zeros = {{0}}, ones = {{~0U, ~0U, ~0U, ~0U}};
    const ThreefryBlock counters[] = {
        zeros, ones, {{0x243f6a88, 0x85a308d3, 0x13198a2e, 0x03707344}}};
    const ThreefryBlock keys[] = {zeros, ones, {{0xa4093822, 0x299f31d0, 0x082efa98, 0xec4e6c89}}};
    const struct {
        unsigned rounds;
        uint32_t answers[3][4];
    } cases[] = {{13,
                  {{0x531c7e4f, 0x39491ee5, 0x2c855a92, 0x3d6abf9a},
                   {0xc4189358, 0x1c9cc83a, 0xd5881c67, 0x6a0a89e0},
                   {0x4aa71d8f, 0x734738c2, 0x431fc6a8, 0xae6debf1}}},
                 {20,
                  {{0x9c6ca96a, 0xe17eae66, 0xfc10ecd4, 0x5256a7d8},
                   {0x2a881696, 0x57012287, 0xf6c7446e, 0xa16a6732},
                   {0x59cd1dbb, 0xb8879579, 0x86b5d00c, 0xac8b6d84}}},
                 {72,
                  {{0x93171da6, 0x9220326d, 0xb392b7b1, 0xff58a002},
                   {0x60743f3d, 0x9961e684, 0xaab21c34, 0x8c65fb7d},
                   {0x09930adf, 0x7f27bd55, 0x9ed68ce1, 0x97f803f6}}}};
    for (size_t k = 0; k < sizeof cases / sizeof *cases; k++) {
        for (size_t i = 0; i < 3; i++) {
            const ThreefryBlock block = threefry(cases[k].rounds, counters[i], keys[i]);
            CU_ASSERT(memcmp(block.words, cases[k].answers[i], sizeof block) == 0);
        }
    }
}

/* A block of a stream is the first words of consecutive counters, then their second words, and so
 * on. A uniform joins 26 bits from each half of the block. */
static void a_stream_is_threefry_with_twelve_rounds(void) {
    enum { COUNTERS = ADABCO_RANDOM_BLOCK / 4, BLOCK = 5 };
    AdabcoRandom random;
    adabco_random_start(&random, 0x299f31d0a4093822, 7, "test");
    const ThreefryBlock key = {{0xa4093822, 0x299f31d0, random.stream, 7}};
    for (uint32_t i = 0; i < 2 * COUNTERS; i++) {
        const uint64_t counter = (((uint64_t)1 << 57) + BLOCK) * COUNTERS + i % COUNTERS;
        const ThreefryBlock block = threefry(
            12, (ThreefryBlock){{(uint32_t)counter, (uint32_t)(counter >> 32), 0, 0}}, key);
        const uint32_t *words = block.words + i / COUNTERS;
        const uint64_t bits = (uint64_t)(words[0] >> 6) << 26 | words[2] >> 6;
        ASSERT_CLOSE(adabco_uniform(&random, 2 * COUNTERS * BLOCK + i),
                     ldexp((double)bits + 0.5, -52), 0);
    }
}

CU_TestInfo tests[] = {TEST(threefry_gives_the_known_answers),
                       TEST(a_stream_is_threefry_with_twelve_rounds),
                       TEST(numbers_follow_their_laws),
                       TEST(normals_are_uncorrelated_and_so_are_their_squares),
                       TEST(a_number_depends_only_on_its_position),
                       TEST(every_part_of_the_key_gives_another_stream),
                       CU_TEST_INFO_NULL};
