#pragma once

// Small profiles in other tools' formats. In each, "main" takes 100 us, of which 60 are in three
// calls of "solve", and 20 of those in six calls of MPI_Send.

#include <string>
#include <string_view>

namespace stepprof::test {

inline constexpr std::string_view kTauSample = R"tau(5 templated_functions_MULTI_TIME
# Name Calls Subrs Excl Incl ProfileCalls # <metadata><attribute><name>mesh</name><value>a &amp; b</value></attribute></metadata>
"main [{main.c} {3,1}-{9,1}]  " 1 3 40 1E+02 0 GROUP="TAU_DEFAULT"
"solve" 3 6 40 60 0 GROUP="TAU_USER"
"MPI_Send()  " 6 0 20 20 0 GROUP="MPI"
"main [{main.c} {3,1}-{9,1}]   => solve" 3 6 40 60 0 GROUP="TAU_CALLPATH|TAU_USER"
"main [{main.c} {3,1}-{9,1}]   => solve => MPI_Send()  " 6 0 20 20 0 GROUP="TAU_CALLPATH|MPI"
0 aggregates
1 userevents
# eventname numevents max min mean sumsqr
"size of "x"" 4 8 2 5 120
)tau";

/// Flat, and with no metric's name and no metadata.
inline constexpr std::string_view kOldTauSample = R"tau(3 templated_functions
# Name Calls Subrs Excl Incl ProfileCalls
"main" 1 3 40 100 0
"solve" 3 6 40 60 0
"MPI_Send()" 6 0 20 20 0
0 aggregates
)tau";

inline constexpr std::string_view kCaliperSplitSample = R"({
"data": [[0, 1, 0.00004, 0], [0, 3, 0.00004, 1], [0, 6, 0.00002, 2]],
"columns": ["mpi.rank", "Calls", "time", "path"],
"column_metadata": [{}, {}, {"attribute.unit": "sec"}, {"is_value": false}],
"nodes": [{"label": "main"}, {"label": "solve", "parent": 0}, {"label": "MPI_Send", "parent": 1}],
"mesh": "a & b"}
)";

inline constexpr std::string_view kCaliperRecordSample = R"([
{"path": "main", "sum#region.count": 1, "sum#time.duration.ns": 40000, "sum#papi.PAPI_TOT_INS": 7},
{"path": "main/solve", "sum#region.count": 3, "sum#time.duration.ns": 40000},
{"path": "main/solve/MPI_Send", "sum#region.count": 6, "sum#time.duration.ns": 20000}]
)";

/// Flat, and without its gzip layer.
std::string unpacked_ppk_sample();

std::string gzipped(std::string bytes);

} // namespace stepprof::test
