/* Preloaded, it kills the program at point number $TKS_TEST_KILLED_AT. There is a point just before
 * and just after each call that writes, syncs or renames, so every run stops at the same one. */
#include <dlfcn.h>
#include <signal.h>
#include <stdatomic.h>
#include <stdlib.h>
#include <sys/types.h>

static void pass_point(void)
{
    static atomic_long passed;
    const char *fatal = getenv("TKS_TEST_KILLED_AT");

    if (fatal && ++passed == strtol(fatal, NULL, 10))
        raise(SIGKILL);
}

/* The function gets the library's name only as a symbol, so no header can disagree with it. */
#define WRAP(type, name, parameters, arguments)                                                    \
    type wrapped_##name parameters __asm__(#name);                                                 \
    type wrapped_##name parameters                                                                 \
    {                                                                                              \
        __typeof__(&wrapped_##name) original = dlsym(RTLD_NEXT, #name);                            \
        type result;                                                                               \
                                                                                                   \
        pass_point();                                                                              \
        result = original arguments;                                                               \
        pass_point();                                                                              \
        return result;                                                                             \
    }

/* clang-format off */
WRAP(ssize_t, write, (int fd, const void *data, size_t size), (fd, data, size))
WRAP(ssize_t, pwrite64, (int fd, const void *data, size_t size, off_t at), (fd, data, size, at))
WRAP(size_t, fwrite, (const void *data, size_t size, size_t n, void *file), (data, size, n, file))
WRAP(size_t, fwrite_unlocked, (const void *data, size_t size, size_t n, void *file),
     (data, size, n, file))
WRAP(int, fclose, (void *file), (file))
WRAP(int, fsync, (int fd), (fd))
WRAP(int, rename, (const char *from, const char *to), (from, to))
