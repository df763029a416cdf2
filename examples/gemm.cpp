// C = A x B^T in half precision, with a 128 x 128 tile for each workgroup of four waves.
// Built with -DPREFETCH, it loads the next slice of K while it multiplies the current one.

#define INLINE inline __attribute__((always_inline))
#define SHARED static __attribute__((address_space(3), loader_uninitialized))
#define UNROLLED _Pragma("unroll") for

typedef _Float16 half4 __attribute__((ext_vector_type(4)));
typedef _Float16 half8 __attribute__((ext_vector_type(8)));
typedef float float16 __attribute__((ext_vector_type(16)));

constexpr int TILE = 128, SLICE = 64, VECTORS = SLICE / 8, PER_THREAD = TILE * VECTORS / 256;

// One vector of padding in each row spreads a column over the LDS banks.
SHARED half8 tile_a[TILE][VECTORS + 1], tile_b[TILE][VECTORS + 1];

struct Slice {
  half8 a[PER_THREAD], b[PER_THREAD];
};

INLINE unsigned thread() { return __builtin_amdgcn_workitem_id_x(); }

INLINE void barrier() {
  __builtin_amdgcn_fence(__ATOMIC_RELEASE, "workgroup", "local");
  __builtin_amdgcn_s_barrier();
  __builtin_amdgcn_fence(__ATOMIC_ACQUIRE, "workgroup", "local");
}

INLINE Slice load(const half8 *a, const half8 *b, unsigned row_vectors, unsigned slice) {
  Slice loaded;
  UNROLLED (int i = 0; i < PER_THREAD; i++) {
    unsigned at = (thread() / VECTORS + 32 * i) * row_vectors + slice * VECTORS + thread() % VECTORS;
    loaded.a[i] = a[at];
    loaded.b[i] = b[at];
  }
  __builtin_amdgcn_sched_barrier(0);
  return loaded;
}

INLINE void share(const Slice &slice) {
  barrier();
  UNROLLED (int i = 0; i < PER_THREAD; i++) {
    tile_a[thread() / VECTORS + 32 * i][thread() % VECTORS] = slice.a[i];
    tile_b[thread() / VECTORS + 32 * i][thread() % VECTORS] = slice.b[i];
  }
  barrier();
}

INLINE void multiply(float16 (&sums)[4]) {
  unsigned wave = thread() / 64, row = thread() % 32, half = thread() / 32 % 2;
  UNROLLED (int k = 0; k < VECTORS; k += 2) {
    UNROLLED (int block = 0; block < 4; block++) {
      half8 a = tile_a[wave / 2 * 64 + block / 2 * 32 + row][k + half];
      half8 b = tile_b[wave % 2 * 64 + block % 2 * 32 + row][k + half];
      sums[block] = __builtin_amdgcn_mfma_f32_32x32x8f16(a.lo, b.lo, sums[block], 0, 0, 0);
      sums[block] = __builtin_amdgcn_mfma_f32_32x32x8f16(a.hi, b.hi, sums[block], 0, 0, 0);
    }
  }
}

// K is 64 x slices, and at least 128. C is stored tile by tile, in the order of the accumulators.
extern "C" __attribute__((amdgpu_kernel, amdgpu_flat_work_group_size(256, 256))) void
gemm(const half8 *a, const half8 *b, float16 *c, unsigned slices, unsigned tiles_across) {
  unsigned x = __builtin_amdgcn_workgroup_id_x(), y = __builtin_amdgcn_workgroup_id_y();
  unsigned row_vectors = slices * VECTORS;
  a += y * TILE * row_vectors;
  b += x * TILE * row_vectors;
  float16 sums[4] = {};
  __builtin_assume(slices >= 2);

#ifdef PREFETCH
  Slice next = load(a, b, row_vectors, 0);
  for (unsigned slice = 1; slice < slices; slice++) {
    share(next);
    next = load(a, b, row_vectors, slice);
    multiply(sums);
  }
  share(next);
  multiply(sums);
#else
  for (unsigned slice = 0; slice < slices; slice++) {
    share(load(a, b, row_vectors, slice));
    multiply(sums);
  }
#endif

  UNROLLED (int block = 0; block < 4; block++)
    c[((y * tiles_across + x) * 4 + block) * 256 + thread()] = sums[block];
}
