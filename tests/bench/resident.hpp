#pragma once

#include <fstream>
#include <string>

/// Private and shared memory, without the pages of program files.
inline long resident_bytes() {
    std::ifstream status{"/proc/self/status"};
    long total = 0;
    for (std::string word; status >> word;) {
        if (long kilobytes = 0;
            (word == "RssAnon:" || word == "RssShmem:") && status >> kilobytes) {
            total += 1024 * kilobytes;
        }
    }
    return total;
}
