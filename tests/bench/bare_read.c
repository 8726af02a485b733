/* The floor for reading a run: reads every dataset of these files with libhdf5, as it is stored,
 * into one buffer, and does nothing with it. It prints the number of bytes. */

#include <hdf5.h>

#include <stdio.h>
#include <stdlib.h>

struct Reading {
    void* buffer;
    size_t room;
    size_t bytes;
};

static herr_t read_dataset(hid_t file, const char* name, const H5L_info_t* link, void* state) {
    struct Reading* reading = state;
    const hid_t dataset = H5Dopen2(file, name, H5P_DEFAULT);
    const hid_t type = H5Dget_type(dataset);
    const hid_t space = H5Dget_space(dataset);
    const size_t size = H5Tget_size(type) * (size_t)H5Sget_simple_extent_npoints(space);
    (void)link;
    if (size > reading->room) {
        free(reading->buffer);
        reading->buffer = malloc(size);
        reading->room = size;
    }
    const herr_t status = H5Dread(dataset, type, H5S_ALL, H5S_ALL, H5P_DEFAULT, reading->buffer);
    reading->bytes += size;
    H5Sclose(space);
    H5Tclose(type);
    H5Dclose(dataset);
    return status;
}

int main(int count, char** names) {
    struct Reading reading = {NULL, 0, 0};
    for (int i = 1; i < count; ++i) {
        const hid_t file = H5Fopen(names[i], H5F_ACC_RDONLY, H5P_DEFAULT);
        if (H5Literate(file, H5_INDEX_NAME, H5_ITER_NATIVE, NULL, read_dataset, &reading) < 0) {
            return 1;
        }
        H5Fclose(file);
    }
    printf("%zu\n", reading.bytes);
    free(reading.buffer);
    return 0;
}
