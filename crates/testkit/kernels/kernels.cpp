#include "device.h"

// Straight-line code under an unmangled name.
extern "C" KERNEL saxpy(float a, const float *x, float *y) {
  unsigned i = item();
  y[i] += a * x[i];
}

// A loop around two levels of inlining.
KERNEL distances(const float *points, float *sums, int count) {
  float sum = 0;
#pragma nounroll
  for (int i = 0; i < count; i++)
    sum += distance(points[i * 256 + lane()], sum);
  sums[item()] = sum;
}

// LDS and barriers, with a bounded workgroup.
namespace demo {
constexpr unsigned Size = 256;
__attribute__((amdgpu_flat_work_group_size(1, Size))) KERNEL reduce(float *values) {
  SHARED float tile[Size];
  tile[lane()] = values[item()];
  for (unsigned step = Size / 2; step > 0; step /= 2) {
    barrier();
    if (lane() < step)
      tile[lane()] += tile[lane() + step];
  }
  values[item()] = tile[0];
}
} // namespace demo

// A real call.
static __attribute__((noinline)) float polynomial(float x) { return square(x) * 0.3f + x; }

KERNEL calls(float *values) { values[item()] = polynomial(values[item()]); }

// An array in scratch memory.
KERNEL scratch(const int *indexes, float *values) {
  volatile float table[64];
  for (int i = 0; i < 64; i++)
    table[i] = values[i];
  values[item()] = table[indexes[item()] & 63];
}
