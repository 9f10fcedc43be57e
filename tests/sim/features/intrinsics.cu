#include <cuComplex.h>
#include <math_constants.h>

#include "support.cuh"

#define SHOW_BITS(...) printf("%s: %llx\n", #__VA_ARGS__, 0ULL + (__VA_ARGS__))
#define SHOW_EXACT(...) printf("%s: %a\n", #__VA_ARGS__, 1.0 * (__VA_ARGS__))
#define SHOW_NEAR(...) printf("%s: %.5g\n", #__VA_ARGS__, 1.0 * (__VA_ARGS__))

__global__ void roundings(float three, float nan) {
    SHOW_EXACT(__fdiv_ru(1, three) - __fdiv_rd(1, three));
    SHOW_EXACT(__fmaf_rz(three, -1.1f, 1e-9f));
    SHOW_EXACT(__dsqrt_ru(three) - __dsqrt_rz(three));
    SHOW_EXACT(__double2float_rd(three / 10.0));
    SHOW_EXACT(__ll2float_ru((1LL << 40) + static_cast<int>(three)));
    SHOW_BITS(__float2int_rn(three - 0.5f) + 16 * __float2int_ru(three + 0.1f));
    SHOW_BITS(__float2int_rz(three * 1e30f));
    SHOW_BITS(__float2uint_rd(-three) + __float2uint_rn(nan));
    SHOW_BITS(__double2ll_rn(nan));
    SHOW_EXACT(__hiloint2double(__double2hiint(three), 1));
}

__global__ void integers(unsigned a, unsigned b) {
    SHOW_BITS(__byte_perm(a, b, 0x7150));
    SHOW_BITS(__funnelshift_l(a, b, 36) ^ __funnelshift_rc(a, b, 36));
    SHOW_BITS(__umul64hi(__brevll(a), ~0ULL - b));
    SHOW_BITS(__fns(a, 3, 2) + 256 * __fns(a, 30, -3));
    SHOW_BITS(__sad(a, b, 1) + __urhadd(a, b));
    SHOW_BITS(__dp4a(static_cast<int>(a), static_cast<int>(b), 5));
    SHOW_BITS(__dp2a_hi(a, b, 5U));
    SHOW_BITS(__vaddus4(a, b) ^ __vsubss2(a, b));
    SHOW_BITS(__vavgs4(a, b) ^ __vabsss4(a));
    SHOW_BITS(__vcmpgts4(a, b) ^ __vsetltu2(b, a));
    SHOW_BITS(__vsadu4(a, b));
}

__global__ void functions(float x) {
    float sine, cosine;
    sincospif(x, &sine, &cosine);
    SHOW_NEAR(sine + 10 * cosine);
    SHOW_EXACT(sinpi(1e9 * x) + cospi(2 * x));
    SHOW_NEAR(erfinvf(x) + erfinv(-0.999));
    SHOW_NEAR(erfcinv(1e-200 * x));
    SHOW_NEAR(normcdfinv(normcdf(5.0 * x)));
    SHOW_NEAR(erfcx(x) + erfcx(1000.0 * x));
    SHOW_NEAR(norm3df(x, 2, 3) + rhypot(x, 1.0f) + rcbrtf(x));
    const cuComplex z = make_cuComplex(x, CUDART_PIO2_F);
    SHOW_NEAR(cuCimagf(cuCdivf(cuCmulf(z, z), cuConjf(z))));
}

__global__ void warps(int* out) {
    __shared__ int cell;
    const int me = threadIdx.x;
    const unsigned half = me < 16 ? 0xFFFF : 0xFFFF0000;
    int equal = 0;
    out[me] = __reduce_add_sync(half, me) + 1000 * __reduce_min_sync(~0U, 3 - me);
    out[me + 32] = __reduce_max_sync(half, 3U - me) % 100 + __reduce_xor_sync(half, me * me);
    out[me + 64] = __match_all_sync(half, me / 20, &equal) % 1000;
    out[me + 96] = equal + 2 * __isShared(&cell) + 4 * __isShared(out) + 8 * __isGlobal(out);
}

int main() {
    const Array<int> out(128);
    roundings<<<1, 1>>>(3, NAN);
    integers<<<1, 1>>>(0x80F37F29, 0x7A9C01E4);
    functions<<<1, 1>>>(0.25f);
    warps<<<1, 32>>>(out);
    out.show("warps");
}
