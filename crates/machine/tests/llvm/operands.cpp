// Kernels that make a compiler use as many forms of operand as it can.
#include "kernels.cpp"

template <class T, int N> using vec = T __attribute__((ext_vector_type(N)));
using half = _Float16;
using u64 = unsigned long;
#define HAS(name) __has_builtin(__builtin_amdgcn_##name)
#define GLOBAL __attribute__((address_space(1)))
#define LOCAL __attribute__((address_space(3)))

template <class T> INLINE void integers(T *p, T a, T b) {
  T x = p[item()], y = p[item() + 1];
  p[item()] = (x / y + a / b) * (x < y ? x : a) - (y >> (x & 7)) + (a << (b & 7)) + (a ^ ~b) * b;
  if (x > a)
    p[x] = __builtin_popcountl(y) + __builtin_clzl(a) + __builtin_ctzl(x) + (a < b ? a : b) % 77;
  else
    while (p[y] != b)
      y += x;
  p[1] = y;
}
KERNEL integers(int *p, int *__restrict q) { integers(p, q[0], q[1]); }
KERNEL integers(u64 *p, u64 *__restrict q) { integers(p, q[0], q[1]); }
KERNEL integers(short *p, short *__restrict q) { integers(p, q[0], q[1]); }
KERNEL integers(unsigned char *p, unsigned char *__restrict q) { integers(p, q[0], q[1]); }

template <class T> INLINE void reals(T *p, T a) {
  T x = p[item()], y = p[item() + 1];
  for (int i = 0; i < 3; i++)
    x = x / y + __builtin_elementwise_sqrt(-x) * a + __builtin_elementwise_abs(y) * (T)1.7f;
  p[item()] = x < y ? __builtin_elementwise_floor(x) : __builtin_elementwise_max(x, a * a + a);
}
KERNEL reals(float *p, float *__restrict q) { reals(p, q[0]); }
KERNEL reals(double *p, double *__restrict q) { reals(p, q[0]); }
KERNEL reals(half *p, half *__restrict q) { reals(p, q[0]); }
KERNEL reals(vec<half, 2> *p, vec<half, 2> *__restrict q) { reals(p, q[0]); }
KERNEL reals(vec<float, 4> *p, vec<float, 4> *__restrict q) { reals(p, q[0]); }

KERNEL halves(vec<half, 2> *p, half *q, float *r) {
  SHARED half tile[256];
  tile[lane()] = p[item()].y;
  barrier();
  p[item()] = vec<half, 2>{q[item()], q[item() * 3]} + vec<half, 2>{tile[lane() ^ 5], tile[lane() / 3]};
  q[item()] = (float)q[item() + 9] * r[item()] + r[1];
}

KERNEL atomics(int *p, u64 *q, int **generic) {
  SHARED int counts[256];
  int x = __atomic_fetch_add(p + item(), 1, __ATOMIC_SEQ_CST), old = 3;
  __atomic_fetch_or(q + item(), x, __ATOMIC_RELAXED);
  __atomic_compare_exchange_n(p + x, &old, x, false, __ATOMIC_RELAXED, __ATOMIC_RELAXED);
  x += __atomic_fetch_add(counts + old, x, __ATOMIC_RELAXED) + __atomic_fetch_add(p, x, __ATOMIC_RELAXED);
  __atomic_fetch_xor(counts + x, 1, __ATOMIC_RELAXED);
  counts[lane()] = counts[x] + counts[x + 7];
  counts[lane() + 64] = x;
  generic[item()][1] = __atomic_exchange_n(generic[x], counts[old], __ATOMIC_RELAXED) + *generic[old];
}

KERNEL lanes(int *p, int n) {
  int x = p[item()];
  x += __builtin_amdgcn_update_dpp(p[x], x, 0x111, 0xf, 0xf, false);
  x ^= __builtin_amdgcn_update_dpp(p[x], x, 0x141, 0x3, 0xf, true);
  x += __builtin_amdgcn_mov_dpp(x, 0xb1, 0xf, 0xf, true);
  x += __builtin_amdgcn_ds_bpermute(x, p[x]) + __builtin_amdgcn_ds_swizzle(x, 0x41f);
  x += __builtin_amdgcn_readlane(x, n) + __builtin_amdgcn_readfirstlane(x);
#if HAS(permlane16)
  x += __builtin_amdgcn_permlanex16(p[x], x, n, 7, false, false);
#endif
#if HAS(permlane16_swap)
  x += __builtin_amdgcn_permlane16_swap(p[x], x, false, false)[1];
#endif
#if HAS(cvt_pk_fp8_f32)
  x += __builtin_amdgcn_cvt_pk_fp8_f32(x, n, p[x], true);
#endif
#if HAS(cvt_scalef32_pk_fp4_f32)
  x += __builtin_amdgcn_cvt_scalef32_pk_fp4_f32(p[x], x, n, 3.0f, 1);
#endif
#if HAS(sdot4)
  x = __builtin_amdgcn_sdot4(x, n, p[x], false);
#endif
  p[item()] = x + __builtin_amdgcn_s_getreg(4);
}

KERNEL buffers(int *p, int n) {
  SHARED int tile[256];
  auto all = __builtin_amdgcn_make_buffer_rsrc(p, 0, n, 0x20000);
  vec<unsigned, 4> x = __builtin_amdgcn_raw_buffer_load_b128(all, item(), n, 0);
  __builtin_amdgcn_raw_buffer_store_b32(x.x + x.w, all, x.y, n, 0);
  x.z = __builtin_amdgcn_raw_ptr_buffer_atomic_add_i32(x.z, all, x.x, n, 0);
#if HAS(global_load_lds)
  __builtin_amdgcn_global_load_lds((GLOBAL int *)p + item(), (LOCAL int *)tile, 4, 0, 0);
  __builtin_amdgcn_raw_ptr_buffer_load_lds(all, (LOCAL int *)tile + n, 4, item(), 0, 0, 0);
#endif
  p[item()] = tile[x.z];
}

KERNEL matrices(vec<float, 8> *p, vec<half, 16> *q, vec<int, 8> *r) {
  auto c = p[item()];
  auto a = q[item()];
#if HAS(mfma_f32_16x16x16f16)
  c.lo = __builtin_amdgcn_mfma_f32_16x16x16f16(a.lo.lo, a.lo.hi, c.hi, 0, 0, 0);
#endif
#if defined(__gfx942__) || defined(__gfx950__)
  c.hi = __builtin_amdgcn_smfmac_f32_16x16x32_f16(a.lo.lo, a.hi, c.hi, lane(), 0, 0);
#endif
#if HAS(mfma_scale_f32_16x16x128_f8f6f4)
  c.lo = __builtin_amdgcn_mfma_scale_f32_16x16x128_f8f6f4(r[lane()], r[item()], c.lo, 0, 0, 0, lane(), 0, item());
#endif
#if defined(__GFX11__)
  c = __builtin_amdgcn_wmma_f32_16x16x16_f16_w32(a, a + a, c);
#elif defined(__gfx1201__)
  c = __builtin_amdgcn_wmma_f32_16x16x16_f16_w32_gfx12(a.lo, a.hi, c);
  c = __builtin_amdgcn_swmmac_f32_16x16x32_f16_w32(a.lo, a, c, lane());
#elif defined(__gfx1250__)
  c = __builtin_amdgcn_wmma_f32_16x16x32_f16(false, a, false, a + a, 0, c, false, false);
#endif
  p[item()] = c;
}
