#pragma once

// Copying every file of a run's directory into one, whether or not we know what it is for.

#include "analysis/run/run.hpp"
#include "dump/hdf5/pack_file.hpp"

namespace stepprof::analysis {

/// The files and folders of a run, as they were when it was examined.
using Members = std::vector<hdf5::Member>;

/// Reads every file. Throws an Error if one cannot be read, or is neither a file nor a folder.
Members examine_run(const Run& run);

/// Fills `pack`, an empty file that every worker can reach. Each member is read back from the disk
/// and compared with its original. Returns the size. Throws an Error, which speaks of `name`, if
/// there is no room, or the run has changed, or the copy differs.
std::int64_t write_pack(const Run& run, const Members& members, const std::filesystem::path& pack,
                        const std::string& name);

/// Removes the members and then the directory. Throws an Error, with nothing removed, if it holds
/// anything else by now.
void remove_packed(const Run& run, const Members& members);

// What the workers do for the first two.
std::string examine_files(std::string_view task);
std::string copy_files(std::string_view task);

} // namespace stepprof::analysis
