// Functions that share a name, a line, or both.
#include <cstdio>

int scale(int x) {
    return 2 * x;
}

double scale(double x) {
    return 3 * x;
}

template <class T>
struct Box {
    explicit Box(T its_value) : value{its_value} {}
    T get() const { return value; }
    T value;
};

template <class T>
T twice(T x) {
    return x + x;
}

int main() {
    std::printf("%d %g\n", twice(scale(Box<int>{1}.get())), twice(scale(Box<double>{1}.get())));
}
