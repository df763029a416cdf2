// The little that the test kernels need of a GPU runtime, so that plain clang builds them.
#pragma once

#define KERNEL __attribute__((amdgpu_kernel, visibility("protected"))) void
#define INLINE inline __attribute__((always_inline))
#define SHARED static __attribute__((address_space(3), loader_uninitialized))

INLINE unsigned lane() { return __builtin_amdgcn_workitem_id_x(); }

INLINE unsigned item() { return __builtin_amdgcn_workgroup_id_x() * 256 + lane(); }

INLINE void barrier() {
  __builtin_amdgcn_fence(__ATOMIC_RELEASE, "workgroup");
  __builtin_amdgcn_s_barrier();
  __builtin_amdgcn_fence(__ATOMIC_ACQUIRE, "workgroup");
}

INLINE float square(float x) { return x * x; }

INLINE float distance(float x, float y) { return square(x) + square(y - 1.5f); }
