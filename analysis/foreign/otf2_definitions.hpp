#pragma once

#include "analysis/foreign/otf2_archive.hpp"
#include "analysis/trace/merge.hpp"

#include <set>

namespace stepprof::foreign {

/// What the events of an archive refer to. A site's id is that of its source code location.
class Otf2Definitions {
public:
    /// The attribute of an event that gives its call site.
    static constexpr OTF2_AttributeRef kSiteAttribute = 0;

    Otf2Definitions(const trace::Trace& trace, const Otf2Archive& archive);

    /// The trace's threads come first, in their order. Each rank that is not traced follows with an
    /// empty one, since messages name their peers by a list of all ranks.
    [[nodiscard]] std::size_t locations() const { return locations_.size(); }

    [[nodiscard]] OTF2_RegionRef region(trace::PathId path) const {
        return trace::item(region_of_, path);
    }

    /// Notes that these world ranks belong to it. Either may be kOutsideWorld.
    OTF2_CommRef communicator(std::int64_t id, Rank rank, Rank peer);

    /// `events` has a count for each location.
    void write(const trace::Summary& summary, const std::vector<std::uint64_t>& events);

private:
    struct Location {
        model::ThreadKey key;
        std::string node;
    };

    struct Communicator {
        OTF2_CommRef reference;
        std::set<Rank> members;
    };

    OTF2_StringRef text(const std::string& value);
    void write_locations(const std::vector<std::uint64_t>& events);
    void write_code();
    void write_communicators();

    const trace::Trace* trace_;
    const Otf2Archive* archive_;
    OTF2_GlobalDefWriter* writer_ = nullptr;
    std::vector<Location> locations_;
    std::vector<std::uint64_t> first_locations_; ///< For each rank.
    std::vector<OTF2_RegionRef> region_of_;      ///< For each path.
    std::vector<trace::PathId> regions_;         ///< A path that ends in each.
    std::map<std::int64_t, Communicator> communicators_;
    std::map<std::string, OTF2_StringRef> texts_;
};

} // namespace stepprof::foreign
