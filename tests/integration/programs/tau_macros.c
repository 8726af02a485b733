/* Usage: tau-c SCENARIO. It is compiled as C++ too. Some macros lack their semicolon on purpose. */
/* NOLINTBEGIN(*-reserved-identifier,*-multi-level-implicit-pointer-conversion) */
#define _POSIX_C_SOURCE 200809L

#include <Profile/Profiler.h>

#include <errno.h>
#include <pthread.h>

TAU_GLOBAL_TIMER_EXTERNAL(shared)
TAU_GLOBAL_TIMER(shared, "global", "", TAU_USER)
TAU_GLOBAL_PHASE_EXTERNAL(shared);
TAU_GLOBAL_PHASE(shared, "global phase", "", TAU_USER)

static void leaf(void) {
    TAU_PROFILE("leaf()", " ", TAU_USER)
}

static void named(const char* name) {
    TAU_START(name);
    TAU_STOP(name);
}

static void timers(void) {
    TAU_PROFILE_TIMER(outer, "main()", "int (void)", TAU_DEFAULT)
    TAU_PROFILE_DECLARE_TIMER(inner);
    TAU_PROFILE_CREATE_TIMER(inner, "inner", "", TAU_USER);
    TAU_PROFILE_START(outer)
    for (int i = 0; i < 3; ++i) {
        TAU_PROFILE_START(inner);
        leaf();
        TAU_PROFILE_STOP(inner);
    }
    TAU_STATIC_TIMER_START("inner");
    TAU_PROFILE_STOP(inner);
    TAU_GLOBAL_TIMER_START(shared);
    TAU_GLOBAL_TIMER_STOP();

    long calls = 0;
    double inclusive[TAU_MAX_COUNTERS] = {0};
    double exclusive[TAU_MAX_COUNTERS] = {0};
    const char** metrics = NULL;
    int count = 0;
    TAU_PROFILER_GET_CALLS(inner, &calls);
    TAU_PROFILER_GET_INCLUSIVE_VALUES(inner, &inclusive);
    TAU_PROFILER_GET_EXCLUSIVE_VALUES(inner, exclusive);
    TAU_PROFILER_GET_COUNTER_INFO(&metrics, &count);
    printf("%ld %.0f %.0f %s\n", calls, inclusive[0] * 1000, exclusive[0] * 1000,
           count == 1 ? metrics[0] : "");
    free(metrics);

    TAU_PROFILE_TIMER_SET_TYPE(outer, "unseen");
    TAU_PROFILE_STOP(outer)
    TAU_PROFILE_TIMER_SET_NAME(outer, "renamed");
    TAU_PROFILE_START(outer)
    TAU_PROFILE_STOP(outer)
}

static void dynamic(void) {
    for (int i = 0; i < 2; ++i) {
        const char* name = i == 0 ? "first" : "second";
        TAU_DYNAMIC_TIMER_START("step")
        TAU_PROFILE_TIMER(fixed, name, "(static)", TAU_USER);
        TAU_PROFILE_TIMER_DYNAMIC(fresh, name, "", TAU_USER);
        TAU_PROFILE_CREATE_DYNAMIC_AUTO(counted, "auto", "t", TAU_USER);
        TAU_PROFILE_START(fixed) TAU_PROFILE_STOP(fixed);
        TAU_PROFILE_START(fresh) TAU_PROFILE_STOP(fresh);
        TAU_PROFILE_START(counted) TAU_PROFILE_STOP(counted);
        TAU_DYNAMIC_TIMER_STOP("step")
        TAU_DYNAMIC_PROFILE("block", "t", TAU_USER);
    }
}

static void phases(void) {
    TAU_PHASE("all", "", TAU_USER);
    for (int i = 0; i < 2; ++i) {
        TAU_PHASE_CREATE_STATIC(io, "io", "", TAU_USER);
        TAU_PROFILE_TIMER(io, "write", "", TAU_USER);
        TAU_PHASE_START(io);
        TAU_PROFILE_START(io) TAU_PROFILE_STOP(io);
        TAU_PHASE_STOP(io);
        TAU_PHASE_CREATE_DYNAMIC(half, i == 0 ? "early" : "late", "", TAU_USER);
        TAU_PHASE_START(half);
        leaf();
        TAU_PHASE_STOP(half);
        TAU_DYNAMIC_PHASE_START("turn");
        TAU_DYNAMIC_PHASE_STOP("turn");
    }
    TAU_STATIC_PHASE_START("end");
    TAU_GLOBAL_PHASE_START(shared);
    TAU_PHASE_CREATE_DYNAMIC_AUTO(counted, "auto", "", TAU_USER);
    TAU_PHASE_START(counted);
    TAU_PHASE_STOP(counted);
    TAU_GLOBAL_PHASE_STOP(shared);
    TAU_STATIC_PHASE_STOP("end");
}

static void events(void) {
    TAU_REGISTER_EVENT(size, "size");
    TAU_REGISTER_CONTEXT_EVENT(bytes, "bytes")
    TAU_EVENT_DISABLE_STDDEV(size);
    TAU_EVENT(size, 2)
    TAU_TRIGGER_EVENT("size", 3.5);
    TAU_EVENT_SET_NAME(size, "length");
    TAU_EVENT(size, 7);
    TAU_CONTEXT_EVENT(bytes, 1);
    TAU_METADATA("mesh", "8x8")
    TAU_METADATA_ITERATION("dt", 3, "0.1");

    TAU_PROFILE("a", "t", TAU_USER);
    TAU_CONTEXT_EVENT(bytes, 10)
    TAU_PROFILE("b", "", TAU_USER);
    TAU_TRIGGER_CONTEXT_EVENT("bytes", 100);
    TAU_DISABLE_CONTEXT_EVENT(bytes);
    TAU_CONTEXT_EVENT(bytes, 1000);
    TAU_ENABLE_CONTEXT_EVENT(bytes);
    TAU_CONTEXT_EVENT(bytes, 100);
    TAU_CONTEXT_METADATA("solver", "cg");
}

static void dumps(void) {
    leaf();
    TAU_DB_PURGE();
    leaf();
    leaf();
    TAU_DB_DUMP()
    TAU_DB_DUMP_PREFIX("setup");
    TAU_DB_DUMP_INCR();
    TAU_DB_DUMP_PREFIX_TASK("setup", 0);
    TAU_PROFILE_SNAPSHOT("half");
    TAU_PROFILE_SNAPSHOT_1L("solve", 40);
}

static void switches(void) {
    TAU_START("before");
    TAU_DISABLE_INSTRUMENTATION()
    named("hidden");
    TAU_STOP("before");
    TAU_START("during");
    TAU_ENABLE_INSTRUMENTATION();
    TAU_START("during");
    TAU_STOP("during");
    TAU_START("after");
    TAU_STOP("during");
    leaf();
    TAU_STOP("after");
}

static void grouped(const char* name) {
    TAU_START(name);
    { TAU_PROFILE("io", "", TAU_IO); }
    { TAU_PROFILE("mesh", "", TAU_GET_PROFILE_GROUP("meshing")); }
    { TAU_PROFILE("never", "", TAU_DISABLE); }
    TAU_STOP(name);
}

static void groups(void) {
    TAU_DISABLE_GROUP(TAU_IO);
    grouped("1");
    TAU_ENABLE_GROUP(TAU_IO)
    TAU_DISABLE_GROUP_NAME("meshing");
    grouped("2");
    TAU_DISABLE_ALL_GROUPS();
    TAU_ENABLE_GROUP_NAME("meshing");
    grouped("3");
    TAU_ENABLE_ALL_GROUPS();
    grouped("4");
}

static void* worker(void* number) {
    TAU_REGISTER_THREAD();
    *(int*)number = TAU_PROFILE_GET_THREAD();
    for (int i = 0; i < 1000; ++i) {
        leaf();
        named("work");
    }
    TAU_DYNAMIC_TIMER_START("step");
    TAU_DYNAMIC_TIMER_STOP("step");
    return NULL;
}

static void threads(void) {
    pthread_t team[4];
    int numbers[4];
    for (int i = 0; i < 4; ++i) {
        pthread_create(&team[i], NULL, worker, &numbers[i]);
    }
    int sum = 0;
    for (int i = 0; i < 4; ++i) {
        pthread_join(team[i], NULL);
        sum += numbers[i];
    }
    const int launched = TAU_PROFILE_GET_NODE();
    TAU_PROFILE_SET_NODE(7)
    TAU_PROFILE_SET_CONTEXT(0);
    const int node = TAU_PROFILE_GET_NODE();
    const int thread = TAU_PROFILE_GET_THREAD();
    printf("nodes %d %d, threads %d %d\n", launched, node, thread, sum);
}

static void recurse(int depth) {
    TAU_PROFILE("recurse", "", TAU_USER);
    if (depth > 1) {
        recurse(depth - 1);
    }
}

static void deep(void) {
    recurse(5000);
    leaf();
}

static void mistakes(void) {
    TAU_PROFILE_DECLARE_TIMER(unmade);
    errno = EDOM;
    TAU_PROFILE_START(unmade) TAU_PROFILE_STOP(unmade);
    TAU_GLOBAL_TIMER_STOP();
    TAU_STOP("stranger");
    TAU_START("outer");
    TAU_START("inner");
    TAU_STOP("outer");
    leaf();
    TAU_TRACK_MEMORY_HERE();
    TAU_TRACK_MEMORY_HERE();
    puts(errno == EDOM ? "kept" : "lost");
}

static void leaving(void) {
    TAU_PROFILE("main", "", TAU_DEFAULT);
    TAU_START("solve");
    TAU_PROFILE_EXIT("diverged");
    leaf();
    TAU_STOP("solve");
}

static void setting(void) {
    setenv("PROFILEDIR", "run", 1); /* NOLINT(concurrency-mt-unsafe) */
    leaf();
}

int main(int argc, char** argv) {
    static const struct {
        const char* name;
        void (*run)(void);
    } scenarios[] = {{"timers", timers},     {"dynamic", dynamic}, {"phases", phases},
                     {"events", events},     {"dumps", dumps},     {"switches", switches},
                     {"groups", groups},     {"threads", threads}, {"deep", deep},
                     {"mistakes", mistakes}, {"leaving", leaving}, {"setting", setting}};
    TAU_INIT(&argc, &argv)
    TAU_PROFILE_INIT(argc, argv);
    for (size_t i = 0; i < sizeof scenarios / sizeof *scenarios; ++i) {
        if (argc == 2 && strcmp(argv[1], scenarios[i].name) == 0) {
            scenarios[i].run();
            return 0;
        }
    }
    return 2;
}
/* NOLINTEND(*-reserved-identifier,*-multi-level-implicit-pointer-conversion) */
