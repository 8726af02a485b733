#include "pmpi/receive_order.hpp"
#include "tests/support/catch.hpp"

using stepprof::pmpi::ReceiveOrder;

TEST_CASE("receives get their messages in the order of posting") {
    ReceiveOrder order;
    const auto first = order.post(1);
    const auto second = order.post(2);
    CHECK(order.complete(3, {}) == 2);
    CHECK(order.complete(2, second) == 1);
    CHECK(order.complete(1, first) == 0);
}

TEST_CASE("a receive with a wildcard comes before those that are posted behind it") {
    ReceiveOrder order;
    const auto behind = order.post(2);
    CHECK(order.complete(1, {}) == 0);
    const auto later = order.post(3);
    CHECK(order.complete(2, behind) == 1);
    CHECK(order.complete(3, later) == 2);
}

TEST_CASE("a cancelled receive leaves its message to the next") {
    ReceiveOrder order;
    order.post(1);
    const auto behind = order.post(2);
    order.cancel(1);
    CHECK(order.complete(2, behind) == 0);
    CHECK(order.complete(3, {}) == 1);
}
