#include "analysis/foreign/otf2_definitions.hpp"

#include "analysis/foreign/trace_exporters.hpp"
#include "analysis/query/waiting.hpp"

#include <numeric>

namespace stepprof::foreign {
namespace {

OTF2_RegionRole role_of(const model::Path& path) {
    switch (trace::routine_of(path).pattern) {
    case trace::Pattern::Barrier:
        return OTF2_REGION_ROLE_BARRIER;
    case trace::Pattern::AllToAll:
        return OTF2_REGION_ROLE_COLL_ALL2ALL;
    case trace::Pattern::FromRoot:
        return OTF2_REGION_ROLE_COLL_ONE2ALL;
    case trace::Pattern::ToRoot:
        return OTF2_REGION_ROLE_COLL_ALL2ONE;
    default:
        break;
    }
    switch (path.category) {
    case Category::MpiPointToPoint:
        return OTF2_REGION_ROLE_POINT2POINT;
    case Category::MpiCollective:
        return OTF2_REGION_ROLE_COLL_OTHER;
    case Category::MpiOneSided:
        return OTF2_REGION_ROLE_RMA;
    case Category::Io:
        return OTF2_REGION_ROLE_FILE_IO;
    case Category::Profiler:
        return OTF2_REGION_ROLE_ARTIFICIAL;
    default:
        return OTF2_REGION_ROLE_FUNCTION;
    }
}

OTF2_Paradigm paradigm_of(const model::Path& path) {
    switch (analysis::waiting_in(path)) {
    case analysis::Waiting::Mpi:
        return OTF2_PARADIGM_MPI;
    case analysis::Waiting::Lock:
        return OTF2_PARADIGM_PTHREAD;
    case analysis::Waiting::OpenMp:
        return OTF2_PARADIGM_OPENMP;
    default:
        return path.category == Category::Profiler ? OTF2_PARADIGM_MEASUREMENT_SYSTEM
                                                   : OTF2_PARADIGM_USER;
    }
}

std::uint32_t line_number(std::int32_t line) {
    return static_cast<std::uint32_t>(std::max(line, 0));
}

} // namespace

Otf2Definitions::Otf2Definitions(const trace::Trace& trace, const Otf2Archive& archive)
    : trace_{&trace}, archive_{&archive},
      first_locations_(static_cast<std::size_t>(trace.ranks()), OTF2_UNDEFINED_LOCATION) {
    for (const trace::Thread& thread : trace.threads()) {
        std::uint64_t& first = trace::item(first_locations_, thread.key.owner.rank);
        first = std::min<std::uint64_t>(first, locations_.size());
        locations_.push_back({thread.key, thread.node});
    }
    for (Rank rank = 0; rank < trace.ranks(); ++rank) {
        if (std::uint64_t& first = trace::item(first_locations_, rank);
            first == OTF2_UNDEFINED_LOCATION) {
            first = locations_.size();
            locations_.push_back({{{rank, 0}, 0}, "not traced"});
        }
    }
    std::map<std::string_view, OTF2_RegionRef> by_name;
    region_of_.push_back(OTF2_UNDEFINED_REGION);
    for (trace::PathId path = 1; path < std::ssize(trace.paths()); ++path) {
        const auto [region, is_new] = by_name.try_emplace(
            trace::item(trace.paths(), path).name, static_cast<OTF2_RegionRef>(regions_.size()));
        if (is_new) {
            regions_.push_back(path);
        }
        region_of_.push_back(region->second);
    }
}

OTF2_CommRef Otf2Definitions::communicator(std::int64_t id, Rank rank, Rank peer) {
    const auto next = static_cast<OTF2_CommRef>(communicators_.size());
    Communicator& known = communicators_.try_emplace(id, Communicator{next, {}}).first->second;
    known.members.insert({rank, peer});
    known.members.erase(kOutsideWorld);
    return known.reference;
}

OTF2_StringRef Otf2Definitions::text(const std::string& value) {
    const auto [known, is_new] =
        texts_.try_emplace(value, static_cast<OTF2_StringRef>(texts_.size()));
    if (is_new) {
        archive_->check(OTF2_GlobalDefWriter_WriteString(writer_, known->second, value.c_str()));
    }
    return known->second;
}

void Otf2Definitions::write(const trace::Summary& summary,
                            const std::vector<std::uint64_t>& events) {
    writer_ = archive_->checked(OTF2_Archive_GetGlobalDefWriter(archive_->get()));
    archive_->check(OTF2_GlobalDefWriter_WriteClockProperties(
        writer_, kSecond, static_cast<OTF2_TimeStamp>(summary.begin + shift_of(*trace_)),
        static_cast<std::uint64_t>(summary.end - summary.begin),
        static_cast<std::uint64_t>(trace_->started_unix() + summary.begin)));
    write_locations(events);
    write_code();
    write_communicators();
}

void Otf2Definitions::write_locations(const std::vector<std::uint64_t>& events) {
    constexpr OTF2_SystemTreeNodeRef machine = 0;
    archive_->check(OTF2_GlobalDefWriter_WriteSystemTreeNode(
        writer_, machine, text("job"), text("machine"), OTF2_UNDEFINED_SYSTEM_TREE_NODE));
    std::map<std::string, OTF2_SystemTreeNodeRef> nodes;
    std::map<model::ProcessKey, OTF2_LocationGroupRef> processes;
    for (std::size_t id = 0; id < locations_.size(); ++id) {
        const auto& [key, host] = locations_[id];
        const auto [node, is_new_node] =
            nodes.try_emplace(host, static_cast<OTF2_SystemTreeNodeRef>(nodes.size() + 1));
        if (is_new_node) {
            archive_->check(OTF2_GlobalDefWriter_WriteSystemTreeNode(
                writer_, node->second, text(host), text("node"), machine));
        }
        const auto [process, is_new_process] =
            processes.try_emplace(key.owner, static_cast<OTF2_LocationGroupRef>(processes.size()));
        if (is_new_process) {
            archive_->check(OTF2_GlobalDefWriter_WriteLocationGroup(
                writer_, process->second, text(process_name(key.owner)),
                OTF2_LOCATION_GROUP_TYPE_PROCESS, node->second, OTF2_UNDEFINED_LOCATION_GROUP));
        }
        archive_->check(OTF2_GlobalDefWriter_WriteLocation(
            writer_, id, text("thread " + std::to_string(key.thread)),
            OTF2_LOCATION_TYPE_CPU_THREAD, events[id], process->second));
    }
}

void Otf2Definitions::write_code() {
    OTF2_RegionRef region = 0;
    for (const trace::PathId id : regions_) {
        const model::Path& path = trace::item(trace_->paths(), id);
        const OTF2_StringRef name = text(path.name);
        archive_->check(OTF2_GlobalDefWriter_WriteRegion(
            writer_, region++, name, name, text(""), role_of(path), paradigm_of(path),
            OTF2_REGION_FLAG_NONE, path.file.empty() ? OTF2_UNDEFINED_STRING : text(path.file),
            line_number(path.line), 0));
    }
    archive_->check(OTF2_GlobalDefWriter_WriteAttribute(
        writer_, kSiteAttribute, text("SOURCE_CODE_LOCATION"), text("Where MPI was called"),
        OTF2_TYPE_SOURCE_CODE_LOCATION));
    OTF2_SourceCodeLocationRef location = 0;
    for (const model::Site& site : trace_->sites()) {
        archive_->check(OTF2_GlobalDefWriter_WriteSourceCodeLocation(
            writer_, location++, text(site.line > 0 ? site.file : site.module),
            line_number(site.line)));
    }
}

void Otf2Definitions::write_communicators() {
    const auto write_group = [this](OTF2_GroupRef self, OTF2_GroupType type, OTF2_GroupFlag flags,
                                    const std::vector<std::uint64_t>& members) {
        archive_->check(OTF2_GlobalDefWriter_WriteGroup(
            writer_, self, text(""), type, OTF2_PARADIGM_MPI, flags,
            static_cast<std::uint32_t>(members.size()), members.data()));
    };
    write_group(0, OTF2_GROUP_TYPE_COMM_LOCATIONS, OTF2_GROUP_FLAG_NONE, first_locations_);

    // Readers expect definitions in the order of their references.
    std::vector<std::int64_t> ids(communicators_.size());
    for (const auto& [id, communicator] : communicators_) {
        ids[communicator.reference] = id;
    }
    for (const std::int64_t id : ids) {
        const auto& [reference, seen] = communicators_.at(id);
        std::vector<std::uint64_t> members{seen.begin(), seen.end()};
        if (id == 0) {
            members.resize(first_locations_.size());
            std::iota(members.begin(), members.end(), std::uint64_t{0});
        }
        // The flag says that events give world ranks, which is all that a trace has.
        write_group(reference + 1, OTF2_GROUP_TYPE_COMM_GROUP, OTF2_GROUP_FLAG_GLOBAL_MEMBERS,
                    members);
        const std::string name =
            id == 0 ? "MPI_COMM_WORLD" : "communicator " + std::to_string(reference);
        archive_->check(OTF2_GlobalDefWriter_WriteComm(writer_, reference, text(name),
                                                       reference + 1, OTF2_UNDEFINED_COMM,
                                                       OTF2_COMM_FLAG_NONE));
    }
}

} // namespace stepprof::foreign
