/* Writes a field a row at a time, and reads it back whole:
 *
 *     stepprof run --io -o run -- checkpoint && stepprof report run */
#include <fcntl.h>
#include <stdio.h>
#include <unistd.h>

enum { kRows = 100, kColumns = 64 };

static double field[kRows][kColumns];

static int save(int file) {
    for (int row = 0; row < kRows; ++row) {
        field[row][0] = row;
        if (write(file, field[row], sizeof field[row]) != sizeof field[row]) {
            return -1;
        }
    }
    return fsync(file);
}

int main(void) {
    const char* path = "checkpoint.bin";
    const int file = open(path, O_RDWR | O_CREAT | O_TRUNC, 0644);
    if (file < 0 || save(file) != 0 || pread(file, field, sizeof field, 0) != sizeof field ||
        close(file) != 0) {
        perror(path);
        return 1;
    }
    printf("the last row is %.0f\n", field[kRows - 1][0]);
    return 0;
}
