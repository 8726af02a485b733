#include "cases.h"

#include <errno.h>
#include <pthread.h>
#include <signal.h>
#include <stdlib.h>
#include <sys/stat.h>
#include <sys/time.h>
#include <sys/uio.h>
#include <sys/wait.h>

/* The compiler cannot know these, and so calls the checking forms under _FORTIFY_SOURCE. */
static volatile size_t four = 4;
static volatile int read_only = O_RDONLY;

static void descriptors(void) {
    char text[8] = "abcdefg";
    const struct iovec parts[] = {{text, 2}, {text + 2, 3}};
    umask(0);
    int file = open("data", O_WRONLY | O_CREAT, 0641);
    struct stat status;
    EXPECT(fstat(file, &status) == 0 && (status.st_mode & 0777) == 0641);
    EXPECT(write(file, text, 7) == 7 && writev(file, parts, 2) == 5);
    EXPECT(pwrite(file, "XY", 2, 1) == 2 && fsync(file) == 0 && close(file) == 0);
    file = open("data", read_only);
    EXPECT(read(file, text, four) == 4 && memcmp(text, "aXYd", 4) == 0);
    EXPECT(pread(file, text, four, 9) == 3 && readv(file, parts, 2) == 5);
    errno = EDOM;
    EXPECT(close(file) == 0 && errno == EDOM);
    EXPECT(read(file, text, four) == -1 && errno == EBADF);
    EXPECT(openat(AT_FDCWD, "missing", read_only) == -1 && errno == ENOENT);
}

static void streams(void) {
    char text[16] = "abcdefgh";
    FILE* stream = fopen("data", "w+");
    EXPECT(stream != NULL);
    EXPECT(fprintf(stream, "%d %.1f\n", 12, 3.5) == 7 && fwrite(text, 2, four, stream) == 4);
    EXPECT(fflush(stream) == 0 && fseek(stream, 0, SEEK_SET) == 0);
    EXPECT(fgets(text, 4 * (int)four, stream) != NULL && strcmp(text, "12 3.5\n") == 0);
    EXPECT(fread(text, 3, four, stream) == 2 && fclose(stream) == 0);
}

static _Atomic pid_t reader = 0;
static int ends[2];

static void* read_pipe(void* nothing) {
    char letter = 0;
    reader = gettid();
    EXPECT(read(ends[0], &letter, 1) == -1 && errno == EINTR);
    return nothing;
}

static pthread_t start_reader(void) {
    pthread_t thread = 0;
    EXPECT(pipe(ends) == 0 && pthread_create(&thread, NULL, read_pipe, NULL) == 0);
    await_sleep(&reader);
    return thread;
}

static void cancel(void) {
    const pthread_t thread = start_reader();
    void* result = NULL;
    /* NOLINTNEXTLINE(performance-no-int-to-ptr) */
    EXPECT(pthread_cancel(thread) == 0 && pthread_join(thread, &result) == 0 &&
           result == PTHREAD_CANCELED);
}

static void write_nothing(int number) {
    (void)number;
    EXPECT(write(STDOUT_FILENO, "", 0) == 0);
}

static void interrupt(void) {
    const struct sigaction action = {.sa_handler = write_nothing};
    sigaction(SIGUSR1, &action, NULL);
    const pthread_t thread = start_reader();
    EXPECT(pthread_kill(thread, SIGUSR1) == 0 && pthread_join(thread, NULL) == 0);
}

static void storm(void) {
    const struct sigaction action = {.sa_handler = write_nothing, .sa_flags = SA_RESTART};
    const struct itimerval often = {{0, 100}, {0, 100}};
    sigaction(SIGALRM, &action, NULL);
    setitimer(ITIMER_REAL, &often, NULL);
    for (int i = 0; i < 50000; ++i) {
        char letter = 0;
        EXPECT(read(STDIN_FILENO, &letter, 1) == 0);
        if (i % 5000 == 0) {
            stepprof_dump("storm", i);
        }
    }
}

static void children(void) {
    int status = -1;
    if (fork() == 0) {
        _exit(close(STDIN_FILENO));
    }
    EXPECT(wait(&status) > 0 && status == 0);
    if (syscall(SYS_clone, SIGCHLD, 0, 0, 0, 0) == 0) { /* No handler of fork() runs. */
        _exit((int)write(STDOUT_FILENO, "", 0));
    }
    EXPECT(wait(&status) > 0 && status == 0);
    /* NOLINTBEGIN(*-vfork,*.Vfork,*-unsafe-functions): as Python's subprocess does it */
    if (vfork() == 0) {
        _exit(close(STDIN_FILENO));
    }
    /* NOLINTEND(*-vfork,*.Vfork,*-unsafe-functions) */
    EXPECT(wait(&status) > 0 && status == 0);
    EXPECT(close(STDIN_FILENO) == 0);
}

int main(int count, char** words) {
    static const struct Case cases[] = {{"descriptors", descriptors},
                                        {"streams", streams},
                                        {"cancel", cancel},
                                        {"interrupt", interrupt},
                                        {"storm", storm},
                                        {"children", children},
                                        {NULL, NULL}};
    return run_case(cases, words[count > 0]);
}
