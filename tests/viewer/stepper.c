/* Takes a step, through regions with awkward names, for each line of its input. A test can then
 * say exactly how far a live run has come. */

#include <stepprof/stepprof.h>

#include <stdio.h>

int main(void) {
    static const char* const names[] = {
        "plain",          "a*b",          "a-b", "say \"x\", \\ #1 ]", "naïve 計算",
        "bad\xff\tbytes", "</script><!--"};
    int step = 0;
    for (int letter = getchar(); letter != EOF; letter = getchar()) {
        if (letter != '\n') {
            continue;
        }
        for (size_t i = 0; i < sizeof names / sizeof *names; ++i) {
            stepprof_begin(names[i]);
            stepprof_end(names[i]);
        }
        if (stepprof_dump("solve", ++step) != 0 || stepprof_flush() != 0) {
            return 1;
        }
    }
    return 0;
}
