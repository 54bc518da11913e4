// stb_image's NEON kernels for JPEG give the same pixels as its scalar ones.
// execute: %neon %neon-a32 -O2
#define STB_IMAGE_IMPLEMENTATION
#define STB_IMAGE_STATIC
#define STBI_ONLY_JPEG
#define STBI_NEON
#include <stb/stb_image.h>

static unsigned next(void) {
    static unsigned seed = 1;
    return (seed = seed * 1664525 + 1013904223) >> 16;
}

int main(void) {
    for (int trial = 0; trial < 50; trial++) {
        _Alignas(16) short block[64];
        stbi_uc planes[3][37], vector[4 * 37] = {0}, scalar[4 * 37] = {0};
        for (int i = 0; i < 64; i++) block[i] = (int)(next() % 201) - 100;
        for (int i = 0; i < 3 * 37; i++) planes[i / 37][i % 37] = next();

        stbi__idct_simd(vector, 8, block);
        stbi__idct_block(scalar, 8, block);
        if (memcmp(vector, scalar, sizeof vector)) return 1;
        stbi__resample_row_hv_2_simd(vector, planes[0], planes[1], 37, 2);
        stbi__resample_row_hv_2(scalar, planes[0], planes[1], 37, 2);
        if (memcmp(vector, scalar, sizeof vector)) return 2;
        stbi__YCbCr_to_RGB_simd(vector, planes[0], planes[1], planes[2], 37, 4);
        stbi__YCbCr_to_RGB_row(scalar, planes[0], planes[1], planes[2], 37, 4);
        if (memcmp(vector, scalar, sizeof vector)) return 3;
    }
    return 0;
}
