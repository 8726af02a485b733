/* A program with an HDF5 and a PAPI of its own. It prints what it gets from them. */
#include <stepprof/stepprof.h>

#include <hdf5.h>
#include <papi.h>
#include <stdio.h>

static int write_and_read(int number) {
    STEPPROF_FUNCTION();
    const hid_t file = H5Fcreate("own.h5", H5F_ACC_TRUNC, H5P_DEFAULT, H5P_DEFAULT);
    const hid_t data = H5Dcreate2(file, "number", H5T_NATIVE_INT, H5Screate(H5S_SCALAR),
                                  H5P_DEFAULT, H5P_DEFAULT, H5P_DEFAULT);
    H5Dwrite(data, H5T_NATIVE_INT, H5S_ALL, H5S_ALL, H5P_DEFAULT, &number);
    stepprof_dump("open", 0);
    stepprof_flush();
    int found = 0;
    H5Dread(data, H5T_NATIVE_INT, H5S_ALL, H5S_ALL, H5P_DEFAULT, &found);
    H5close();
    return found;
}

static int counts_time(void) {
    STEPPROF_FUNCTION();
    int set = PAPI_NULL;
    long long time = 0;
    PAPI_library_init(PAPI_VER_CURRENT);
    const int counted = PAPI_create_eventset(&set) == PAPI_OK &&
                        PAPI_add_named_event(set, "perf::TASK-CLOCK") == PAPI_OK &&
                        PAPI_start(set) == PAPI_OK && write_and_read(1) == 1 &&
                        PAPI_stop(set, &time) == PAPI_OK && time > 0;
    PAPI_shutdown();
    return counted;
}

int main(void) {
    printf("read %d\n", write_and_read(42));
    printf("counted %d\n", counts_time());
    STEPPROF_SCOPE("after");
    return 0;
}
