#pragma once

/* Builds a function for each vector width and picks one at start-up. The sanitizers are not ready
 * that early, so their builds keep the plain one. */
#if defined(__x86_64__) && !defined(__clang__) && !defined(__SANITIZE_ADDRESS__) &&                \
    !defined(__SANITIZE_THREAD__)
#define TKS_VECTORISED __attribute__((target_clones("arch=x86-64-v4", "avx2", "default")))
#else
#define TKS_VECTORISED
#endif
