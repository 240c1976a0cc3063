#include "packer/os/programs.h"

#include <limits.h>
#include <time.h>
#ifdef __APPLE__
#include <mach-o/dyld.h>
#endif

const char bpki_os_program_extension[] = "";
const name_rules bpki_os_portable_names = {.needs_unicode = true, .max_length = 255};

os_error bpki_os_own_program(char **path) {
#ifdef __APPLE__
    char given[PATH_MAX];
    return _NSGetExecutablePath(given, &(uint32_t){sizeof given}) == 0 ? bpki_os_real_path(given, path) : ENAMETOOLONG;
#else
    return bpki_os_real_path("/proc/self/exe", path);
#endif
}

bool bpki_os_fits_code_page(const char *path) {
    (void)path;
    return true;
}

char *bpki_os_plain_program_folder(const char **variable) {
    *variable = NULL;
    return NULL;
}

bool bpki_os_mark_read_only(const char *path, bool is_read_only) {
    (void)path;
    (void)is_read_only;
    return false;
}

int64_t bpki_os_stamp_ms(uint64_t change_stamp) {
    return (int64_t)change_stamp / 1000000;
}

void bpki_os_sleep(uint32_t ms) {
    (void)nanosleep(&(struct timespec){.tv_sec = ms / 1000, .tv_nsec = (long)(ms % 1000) * 1000000}, NULL);
}
