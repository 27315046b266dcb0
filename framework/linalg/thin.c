#include "linalg/thin.h"

#include "core/sizes.h"

#ifdef __x86_64__

#include <immintrin.h>

#define AVX2 __attribute__((target("avx2,fma")))
#define TILE AVX2 __attribute__((always_inline)) static inline
#define UNROLLED _Pragma("GCC unroll 4")

/* A tile of c takes 12 of the 16 registers: 4 x 3 inner products, or 12 x 4 entries. */
enum { LANES = 4, DOT_HEIGHT = 4, DOT_WIDTH = 3, SUM_VECTORS = 3, SUM_WIDTH = 4 };
enum { SUM_HEIGHT = SUM_VECTORS * LANES };

/* A tile takes this much of the inner dimension, so that its part of `a` stays in the first cache
 * for the next. */
enum { DOT_DEPTH = 256, SUM_DEPTH = 32 };

/* Wider products repay dgemm's copy, and sooner if its vectors are twice as long as ours. */
enum { WIDEST = 24, WIDEST_WITH_AVX512 = 8, SHORTEST_SIDE = 32 };

bool thin_serves(const ThinProduct *product) {
    const size_t widest = __builtin_cpu_supports("avx512f") ? WIDEST_WITH_AVX512 : WIDEST;
    return product->n > 1 && product->n <= widest && product->m >= SHORTEST_SIDE &&
           product->k >= SHORTEST_SIDE && __builtin_cpu_supports("avx2") &&
           __builtin_cpu_supports("fma");
}

/* The part of the product from row i, column j and inner index l on. */
typedef struct {
    size_t i, j, l;
    size_t height, depth;
} Tile;

AVX2 static inline __m256i first_lanes(size_t count) {
    return _mm256_cmpgt_epi64(_mm256_set1_epi64x((long long)count), _mm256_set_epi64x(3, 2, 1, 0));
}

TILE __m256d load(const double *from, bool whole, __m256i mask) {
    return whole ? _mm256_loadu_pd(from) : _mm256_maskload_pd(from, mask);
}

TILE void add_to(double *to, double alpha, __m256d sum, bool whole, __m256i mask) {
    const __m256d total = _mm256_fmadd_pd(_mm256_set1_pd(alpha), sum, load(to, whole, mask));
    if (whole) {
        _mm256_storeu_pd(to, total);
    } else {
        _mm256_maskstore_pd(to, mask, total);
    }
}

TILE void dot_step(size_t width, const double *const a[DOT_HEIGHT], const double *b, size_t stride,
                   size_t l, bool whole, __m256i mask, __m256d sums[DOT_WIDTH][DOT_HEIGHT]) {
    __m256d right[DOT_WIDTH];
    UNROLLED for (size_t j = 0; j < width; j++) {
        right[j] = load(b + j * stride + l, whole, mask);
    }
    UNROLLED for (size_t i = 0; i < DOT_HEIGHT; i++) {
        __m256d left = load(a[i] + l, whole, mask);
        __asm__("" : "+x"(left)); /* or it is loaded again for each product */
        UNROLLED for (size_t j = 0; j < width; j++) {
            sums[j][i] = _mm256_fmadd_pd(left, right[j], sums[j][i]);
        }
    }
}

/* Each column of `a` beyond the last repeats it. Meanwhile `ahead` is fetched into the cache. */
TILE void dot_tile(size_t width, const ThinProduct *p, Tile tile, const double *ahead) {
    const double *a[DOT_HEIGHT], *b = p->b + tile.j * p->stride_b + tile.l;
    __m256d sums[DOT_WIDTH][DOT_HEIGHT];
    UNROLLED for (size_t i = 0; i < DOT_HEIGHT; i++) {
        a[i] = p->a + (tile.i + smaller(i, tile.height - 1)) * p->stride_a + tile.l;
        UNROLLED for (size_t j = 0; j < width; j++) {
            sums[j][i] = _mm256_setzero_pd();
        }
    }
    const __m256i rest = first_lanes(tile.depth % LANES);
    size_t l = 0;
    for (; l + LANES <= tile.depth; l += LANES) {
        __builtin_prefetch(ahead + l, 0, 2);
        dot_step(width, a, b, p->stride_b, l, true, rest, sums);
    }
    if (l < tile.depth) {
        dot_step(width, a, b, p->stride_b, l, false, rest, sums);
    }
    UNROLLED for (size_t j = 0; j < width; j++) {
        const __m256d low = _mm256_hadd_pd(sums[j][0], sums[j][1]);
        const __m256d high = _mm256_hadd_pd(sums[j][2], sums[j][3]);
        add_to(p->c + (tile.j + j) * p->stride_c + tile.i, p->alpha,
               _mm256_permute2f128_pd(low, high, 0x21) + _mm256_blend_pd(low, high, 0xC),
               tile.height == DOT_HEIGHT, first_lanes(tile.height));
    }
}

AVX2 static void multiply_transposed(const ThinProduct *p) {
    const size_t pieces = (p->k - 1) / DOT_DEPTH + 1;
    const size_t depth = ((p->k - 1) / pieces / LANES + 1) * LANES;
    for (Tile tile = {0}; tile.i < p->m; tile.i += DOT_HEIGHT) {
        tile.height = smaller(DOT_HEIGHT, p->m - tile.i);
        for (tile.l = 0; tile.l < p->k; tile.l += depth) {
            tile.depth = smaller(depth, p->k - tile.l);
            /* Each of the first tiles fetches one of the next columns. */
            const size_t last = smaller(tile.i + DOT_HEIGHT + DOT_HEIGHT, p->m) - 1;
            for (tile.j = 0; tile.j < p->n; tile.j += DOT_WIDTH) {
                const size_t column = smaller(tile.i + DOT_HEIGHT + tile.j / DOT_WIDTH, last);
                const double *ahead = p->a + column * p->stride_a + tile.l;
                switch (p->n - tile.j) {
                case 1:
                    dot_tile(1, p, tile, ahead);
                    break;
                case 2:
                    dot_tile(2, p, tile, ahead);
                    break;
                default:
                    dot_tile(DOT_WIDTH, p, tile, ahead);
                }
            }
        }
    }
}

TILE void sum_tile(size_t width, bool whole, const ThinProduct *p, Tile tile, size_t ahead) {
    const double *a = p->a + tile.l * p->stride_a + tile.i;
    const double *b = p->b + tile.j * p->stride_b + tile.l;
    const size_t vectors = whole ? SUM_VECTORS : 1;
    const __m256i mask = first_lanes(tile.height);
    __m256d sums[SUM_WIDTH][SUM_VECTORS], left[SUM_VECTORS];
    UNROLLED for (size_t j = 0; j < width; j++) {
        UNROLLED for (size_t i = 0; i < vectors; i++) {
            sums[j][i] = _mm256_setzero_pd();
        }
    }
    for (size_t l = 0; l < tile.depth; l++, a += p->stride_a) {
        __builtin_prefetch(a + ahead);
        UNROLLED for (size_t i = 0; i < vectors; i++) {
            left[i] = load(a + i * LANES, whole, mask);
        }
        UNROLLED for (size_t j = 0; j < width; j++) {
            const __m256d right = _mm256_set1_pd(b[j * p->stride_b + l]);
            UNROLLED for (size_t i = 0; i < vectors; i++) {
                sums[j][i] = _mm256_fmadd_pd(left[i], right, sums[j][i]);
            }
        }
    }
    UNROLLED for (size_t j = 0; j < width; j++) {
        UNROLLED for (size_t i = 0; i < vectors; i++) {
            add_to(p->c + (tile.j + j) * p->stride_c + tile.i + i * LANES, p->alpha, sums[j][i],
                   whole, mask);
        }
    }
}

TILE void sum_tiles(bool whole, const ThinProduct *p, Tile tile) {
    for (tile.j = 0; tile.j < p->n; tile.j += SUM_WIDTH) {
        /* Tiles take turns to fetch the two cache lines that the next but one will need. */
        const size_t ahead = 2 * SUM_HEIGHT + (tile.j & SUM_WIDTH ? 8 : 0);
        switch (p->n - tile.j) {
        case 1:
            sum_tile(1, whole, p, tile, ahead);
            break;
        case 2:
            sum_tile(2, whole, p, tile, ahead);
            break;
        case 3:
            sum_tile(3, whole, p, tile, ahead);
            break;
        default:
            sum_tile(SUM_WIDTH, whole, p, tile, ahead);
        }
    }
}

AVX2 static void multiply_plain(const ThinProduct *p) {
    const size_t pieces = (p->k - 1) / SUM_DEPTH + 1, depth = (p->k - 1) / pieces + 1;
    for (Tile tile = {0}; tile.l < p->k; tile.l += depth) {
        tile.depth = smaller(depth, p->k - tile.l);
        for (tile.i = 0; tile.i + SUM_HEIGHT <= p->m; tile.i += SUM_HEIGHT) {
            sum_tiles(true, p, tile);
        }
        for (; tile.i < p->m; tile.i += LANES) {
            tile.height = p->m - tile.i;
            sum_tiles(false, p, tile);
        }
    }
}

void thin_multiply(const ThinProduct *product) {
    (product->transposed ? multiply_transposed : multiply_plain)(product);
}

#else

bool thin_serves(const ThinProduct *product) {
    (void)product;
    return false;
}

void thin_multiply(const ThinProduct *product) {
    (void)product;
}

#endif
