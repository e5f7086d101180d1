/* Preloaded into a binary under test, this takes the wall clock from a file of eight bytes.
 * The file is mapped before the process confines itself, so reading it needs no system call. */
#define _GNU_SOURCE
#include <dlfcn.h>
#include <fcntl.h>
#include <stdint.h>
#include <stdlib.h>
#include <sys/mman.h>
#include <time.h>
#include <unistd.h>

static const volatile int64_t *seconds;
static int (*real_clock_gettime)(clockid_t, struct timespec *);

__attribute__((constructor)) static void map_clock(void) {
    int file = open(getenv("REPLAY_CLOCK"), O_RDONLY);
    seconds = mmap(NULL, sizeof *seconds, PROT_READ, MAP_SHARED, file, 0);
    if (seconds == MAP_FAILED) {
        abort();
    }
    close(file);
    real_clock_gettime = dlsym(RTLD_NEXT, "clock_gettime");
}

int clock_gettime(clockid_t clock, struct timespec *time) {
    if (clock != CLOCK_REALTIME) {
        return real_clock_gettime(clock, time);
    }
    *time = (struct timespec){.tv_sec = *seconds};
    return 0;
}
