/* Preloaded into vazhe, this logs every call that changes a file under FAULT_ROOT, sled's among
 * them, and makes one of those calls go wrong.
 *
 * FAULT_LOG   gets a line "<operation> <path below the root>" for each call that succeeds
 * FAULT_CALL  is the line of the call to go wrong, after FAULT_SKIP others like it
 * FAULT_KIND  kill       the process dies before the call
 *             tear       it dies half way through a write
 *             full       the call fails with ENOSPC, as does every later one that needs space
 *             eio        the call alone fails, with EIO
 *             interrupt  Ctrl-C is pressed just before the call
 */
#define _GNU_SOURCE
#include <dlfcn.h>
#include <errno.h>
#include <fcntl.h>
#include <limits.h>
#include <signal.h>
#include <stdarg.h>
#include <stdatomic.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <sys/uio.h>
#include <unistd.h>

#define REAL(name) ((__typeof__(&name))dlsym(RTLD_NEXT, #name))
#define LINE (2 * PATH_MAX)

static atomic_int skipped, fired;

static int is(const char *variable, const char *value) {
    const char *set = getenv(variable);
    return set && !strcmp(set, value);
}

static void record(const char *line) {
    int log = REAL(open64)(getenv("FAULT_LOG"), O_WRONLY | O_APPEND | O_CREAT | O_CLOEXEC, 0644);
    struct iovec pieces[] = {{(char *)line, strlen(line)}, {"\n", 1}};
    if (REAL(writev)(log, pieces, 2) < 0) abort();
    close(log);
}

/* Writes the line for a call on `name` within the open `fd`. Says whether that is under the root. */
static int describe(char *line, const char *operation, int fd, const char *name) {
    char link[32], path[LINE] = "";
    const char *root = getenv("FAULT_ROOT");
    snprintf(link, sizeof link, "/proc/self/fd/%d", fd);
    if (!root || (name[0] != '/' && readlink(link, path, PATH_MAX - 1) < 0)) return 0;
    if (*name && *path) strcat(path, "/");
    strncat(path, name, PATH_MAX - 1);
    if (strncmp(path, root, strlen(root))) return 0;
    return snprintf(line, LINE, "%s .%s", operation, path + strlen(root)) > 0;
}

enum verdict { PROCEED, FAIL, TEAR };

static enum verdict judge(const char *line, int needs_space) {
    int due = is("FAULT_CALL", line) && skipped == atoi(getenv("FAULT_SKIP")) && !atomic_exchange(&fired, 1);
    if (due) record("fault");
    if (is("FAULT_KIND", "full") && (due || (fired && needs_space))) return errno = ENOSPC, FAIL;
    if (!due) return PROCEED;
    if (is("FAULT_KIND", "eio")) return errno = EIO, FAIL;
    if (is("FAULT_KIND", "tear")) return TEAR;
    raise(is("FAULT_KIND", "kill") ? SIGKILL : SIGINT);
    return PROCEED;
}

#define WATCH(operation, fd, name, needs_space, call, half_call)  \
    char line[LINE];                                              \
    if (!describe(line, operation, fd, name)) return call;        \
    enum verdict verdict = judge(line, needs_space);              \
    if (verdict == FAIL) return -1;                               \
    if (verdict == TEAR) (void)(half_call), raise(SIGKILL);       \
    long result = call;                                           \
    if (result >= 0) record(line), skipped += is("FAULT_CALL", line); \
    return result;

ssize_t write(int fd, const void *bytes, size_t len) {
    WATCH("write", fd, "", 1, REAL(write)(fd, bytes, len), REAL(write)(fd, bytes, len / 2))
}
ssize_t pwrite64(int fd, const void *bytes, size_t len, off64_t at) {
    WATCH("write", fd, "", 1, REAL(pwrite64)(fd, bytes, len, at), REAL(pwrite64)(fd, bytes, len / 2, at))
}
int ftruncate64(int fd, off64_t len) { WATCH("truncate", fd, "", 0, REAL(ftruncate64)(fd, len), 0) }
int fsync(int fd) { WATCH("sync", fd, "", 0, REAL(fsync)(fd), 0) }
int fdatasync(int fd) { WATCH("sync", fd, "", 0, REAL(fdatasync)(fd), 0) }
/* This one starts the writing, and promises nothing about a power cut. */
int sync_file_range(int fd, off64_t at, off64_t len, unsigned flags) {
    WATCH("writeback", fd, "", 0, REAL(sync_file_range)(fd, at, len, flags), 0)
}
int mkdir(const char *path, mode_t mode) {
    if (!access(path, F_OK)) return errno = EEXIST, -1;
    WATCH("create", AT_FDCWD, path, 1, REAL(mkdir)(path, mode), 0)
}
int rename(const char *from, const char *to) { WATCH("rename", AT_FDCWD, from, 0, REAL(rename)(from, to), 0) }
int unlink(const char *path) { WATCH("remove", AT_FDCWD, path, 0, REAL(unlink)(path), 0) }
int rmdir(const char *path) { WATCH("remove", AT_FDCWD, path, 0, REAL(rmdir)(path), 0) }
int unlinkat(int fd, const char *name, int flags) { WATCH("remove", fd, name, 0, REAL(unlinkat)(fd, name, flags), 0) }

int open64(const char *path, int flags, ...) {
    va_list rest;
    va_start(rest, flags);
    mode_t mode = flags & (O_CREAT | O_TMPFILE) ? va_arg(rest, mode_t) : 0;
    va_end(rest);
    if (!(flags & O_CREAT) || !access(path, F_OK)) return REAL(open64)(path, flags, mode);
    WATCH("create", AT_FDCWD, path, 1, REAL(open64)(path, flags, mode), 0)
}
