#include "team.hpp"

namespace heat::team {

void join() {}
void leave() {}

std::size_t rank() {
    return 0;
}

std::size_t size() {
    return 1;
}

void exchange_halo(Grid& /*grid*/) {}

double sum(double own) {
    return own;
}

} // namespace heat::team
