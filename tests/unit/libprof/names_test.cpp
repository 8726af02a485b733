#include "libprof/core/names.hpp"
#include "tests/support/catch.hpp"

using namespace stepprof;
using namespace stepprof::runtime;

TEST_CASE("names past the limit share the overflow name") {
    arena::Heap heap;
    Names names{heap};
    NameId last = NameId::None;
    for (std::size_t i = 1; i < kMaxNames; ++i) {
        last = names.intern(EntryKind::Region, std::to_string(i));
    }
    CHECK(last == NameId{kMaxNames});
    CHECK(names.intern(EntryKind::Region, "one more") == kOverflowName);
    CHECK(names.intern(EntryKind::Region, "1") == NameId{2});
}

TEST_CASE("a forked child keeps the ids of its parent's names") {
    arena::Heap parent_heap;
    Names parent{parent_heap};
    const NameId region = parent.intern(EntryKind::Region, "halo", {"halo.c", 12});
    const NameId value = parent.intern(EntryKind::Value, "halo");

    arena::Heap heap;
    Names child{heap};
    child.inherit(parent);
    CHECK(child.find(EntryKind::Region, "halo") == region);
    CHECK(child.find(EntryKind::Value, "halo") == value);
}
