#include <cstdio>

void tidy() {}
void recover() {}
void carry_on() {}

struct Guard {
    ~Guard() { tidy(); }
};

void fail(int code) {
    throw code;
}

void pass_on(int code) {
    fail(code);
}

void guarded(int code) {
    const Guard guard;
    pass_on(code);
}

int attempt(int code) {
    try {
        guarded(code);
    } catch (int caught) {
        recover();
        return caught;
    }
    return 0;
}

int main() {
    const int total = attempt(1) + attempt(2);
    carry_on();
    std::printf("%d\n", total);
}
