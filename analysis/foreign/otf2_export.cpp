#include "analysis/foreign/trace_exporters.hpp"

#include "analysis/foreign/otf2_definitions.hpp"

namespace stepprof::foreign {
namespace {

std::optional<OTF2_CollectiveOp> operation_of(const model::Path& path) {
    static const std::map<std::string_view, OTF2_CollectiveOp> operations{
        {"MPI_Barrier", OTF2_COLLECTIVE_OP_BARRIER},
        {"MPI_Bcast", OTF2_COLLECTIVE_OP_BCAST},
        {"MPI_Gather", OTF2_COLLECTIVE_OP_GATHER},
        {"MPI_Gatherv", OTF2_COLLECTIVE_OP_GATHERV},
        {"MPI_Scatter", OTF2_COLLECTIVE_OP_SCATTER},
        {"MPI_Scatterv", OTF2_COLLECTIVE_OP_SCATTERV},
        {"MPI_Allgather", OTF2_COLLECTIVE_OP_ALLGATHER},
        {"MPI_Allgatherv", OTF2_COLLECTIVE_OP_ALLGATHERV},
        {"MPI_Alltoall", OTF2_COLLECTIVE_OP_ALLTOALL},
        {"MPI_Alltoallv", OTF2_COLLECTIVE_OP_ALLTOALLV},
        {"MPI_Alltoallw", OTF2_COLLECTIVE_OP_ALLTOALLW},
        {"MPI_Allreduce", OTF2_COLLECTIVE_OP_ALLREDUCE},
        {"MPI_Reduce", OTF2_COLLECTIVE_OP_REDUCE},
        {"MPI_Reduce_scatter", OTF2_COLLECTIVE_OP_REDUCE_SCATTER},
        {"MPI_Reduce_scatter_block", OTF2_COLLECTIVE_OP_REDUCE_SCATTER_BLOCK},
        {"MPI_Scan", OTF2_COLLECTIVE_OP_SCAN},
        {"MPI_Exscan", OTF2_COLLECTIVE_OP_EXSCAN},
    };
    const auto found = operations.find(trace::mpi_name_of(path));
    return found == operations.end() ? std::nullopt : std::optional{found->second};
}

class Otf2Writer {
public:
    Otf2Writer(const trace::Trace& trace, const std::filesystem::path& directory)
        : trace_{trace}, shift_{shift_of(trace)}, archive_{directory},
          definitions_{trace, archive_}, attributes_{archive_.checked(OTF2_AttributeList_New()),
                                                     OTF2_AttributeList_Delete} {
        archive_.check(OTF2_Archive_OpenEvtFiles(archive_.get()));
        for (std::size_t id = 0; id < trace.threads().size(); ++id) {
            locations_.push_back({writer_for(id)});
        }
    }

    void add(const trace::Event& event, const trace::Links& links) {
        Location& location = trace::item(locations_, event.thread);
        archive_.check(write(location, event, links));
        location.latest = stamp(event.time);
    }

    void finish(const trace::Summary& summary) {
        std::vector<std::uint64_t> events(definitions_.locations());
        for (std::size_t id = 0; id < events.size(); ++id) {
            OTF2_EvtWriter* writer = writer_for(id);
            archive_.check(OTF2_EvtWriter_GetNumberOfEvents(writer, &events[id]));
            archive_.check(OTF2_Archive_CloseEvtWriter(archive_.get(), writer));
        }
        archive_.check(OTF2_Archive_CloseEvtFiles(archive_.get()));

        // Readers look for a file of each location's own definitions, though there are none.
        archive_.check(OTF2_Archive_OpenDefFiles(archive_.get()));
        for (std::size_t id = 0; id < events.size(); ++id) {
            archive_.check(OTF2_Archive_CloseDefWriter(
                archive_.get(), archive_.checked(OTF2_Archive_GetDefWriter(archive_.get(), id))));
        }
        archive_.check(OTF2_Archive_CloseDefFiles(archive_.get()));
        definitions_.write(summary, events);
        archive_.close();
    }

private:
    struct Location {
        OTF2_EvtWriter* writer = nullptr;
        OTF2_TimeStamp latest = 0; ///< Of its previous event.
    };

    OTF2_ErrorCode write(const Location& location, const trace::Event& event,
                         const trace::Links& links) {
        using enum trace::Event::Kind;
        OTF2_EvtWriter* writer = location.writer;
        const OTF2_TimeStamp time = stamp(event.time);
        switch (event.kind) {
        case Enter:
            return OTF2_EvtWriter_Enter(writer, nullptr, time, definitions_.region(event.path));
        case Exit:
            return OTF2_EvtWriter_Leave(writer, site_of(event), time,
                                        definitions_.region(event.path));
        case Send:
        case Receive:
            return write_message(writer, event);
        case Collective:
            return write_collective(location, event, links.call);
        case StallEnd:
            return OTF2_EvtWriter_BufferFlush(writer, nullptr, location.latest, time);
        case Resume:
            return OTF2_EvtWriter_MeasurementOnOff(writer, nullptr, time, OTF2_MEASUREMENT_ON);
        case Pause:
            return OTF2_EvtWriter_MeasurementOnOff(writer, nullptr, time, OTF2_MEASUREMENT_OFF);
        default:
            return OTF2_SUCCESS;
        }
    }

    OTF2_ErrorCode write_message(OTF2_EvtWriter* writer, const trace::Event& event) {
        const model::Transfer& message = event.transfer;
        const Rank peer = peer_of(event);
        if (peer == kOutsideWorld) {
            return OTF2_SUCCESS;
        }
        const auto write_end = event.kind == trace::Event::Kind::Send ? OTF2_EvtWriter_MpiSend
                                                                      : OTF2_EvtWriter_MpiRecv;
        return write_end(writer, site_of(event), stamp(event.time),
                         static_cast<std::uint32_t>(peer), communicator_of(event),
                         static_cast<std::uint32_t>(message.tag),
                         static_cast<std::uint64_t>(message.bytes));
    }

    OTF2_ErrorCode write_collective(const Location& location, const trace::Event& event,
                                    const trace::Call& call) {
        const auto operation = operation_of(trace::item(trace_.paths(), event.path));
        if (!operation) {
            return OTF2_SUCCESS;
        }
        const Rank root = peer_of(event);
        const bool is_root = root == trace_.rank_of(event.thread);
        const trace::Pattern pattern = trace_.routine(event.path).pattern;
        const auto bytes = static_cast<std::uint64_t>(event.transfer.bytes);
        archive_.check(OTF2_EvtWriter_MpiCollectiveBegin(
            location.writer, nullptr, std::max(stamp(call.begin), location.latest)));
        return OTF2_EvtWriter_MpiCollectiveEnd(
            location.writer, nullptr, stamp(event.time), *operation, communicator_of(event),
            root == kOutsideWorld ? OTF2_UNDEFINED_UINT32 : static_cast<std::uint32_t>(root),
            pattern == trace::Pattern::FromRoot && !is_root ? 0 : bytes,
            pattern == trace::Pattern::ToRoot && !is_root ? 0 : bytes);
    }

    [[nodiscard]] Rank peer_of(const trace::Event& event) const {
        return event.transfer.peer < trace_.ranks() ? event.transfer.peer : kOutsideWorld;
    }

    OTF2_CommRef communicator_of(const trace::Event& event) {
        return definitions_.communicator(event.transfer.communicator, trace_.rank_of(event.thread),
                                         peer_of(event));
    }

    /// Writing an event empties the list again.
    OTF2_AttributeList* site_of(const trace::Event& event) {
        if (event.site != model::kNoSite) {
            archive_.check(OTF2_AttributeList_AddSourceCodeLocationRef(
                attributes_.get(), Otf2Definitions::kSiteAttribute,
                static_cast<OTF2_SourceCodeLocationRef>(event.site)));
        }
        return attributes_.get();
    }

    [[nodiscard]] OTF2_EvtWriter* writer_for(std::size_t location) const {
        return archive_.checked(OTF2_Archive_GetEvtWriter(archive_.get(), location));
    }

    [[nodiscard]] OTF2_TimeStamp stamp(Nanoseconds time) const {
        return static_cast<OTF2_TimeStamp>(time + shift_);
    }

    const trace::Trace& trace_;
    Nanoseconds shift_;
    Otf2Archive archive_;
    Otf2Definitions definitions_;
    std::unique_ptr<OTF2_AttributeList, decltype(&OTF2_AttributeList_Delete)> attributes_;
    std::vector<Location> locations_;
};

} // namespace

void require_otf2() {}

trace::Summary write_otf2(const trace::Trace& trace, const std::filesystem::path& directory) {
    Otf2Writer writer{trace, directory};
    const trace::Summary summary =
        merge(trace, [&writer](const auto& event, const auto& links) { writer.add(event, links); });
    writer.finish(summary);
    return summary;
}

} // namespace stepprof::foreign
