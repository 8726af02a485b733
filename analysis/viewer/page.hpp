#pragma once

// The page as one HTML file, with its styles and modules inside.

#include <string>
#include <string_view>

namespace stepprof::viewer {

/// It holds `data`, which page_data() has made, and may request nothing.
std::string offline_page(std::string_view data);

/// It asks the server that it came from for its data, and may request nothing else.
std::string served_page();

} // namespace stepprof::viewer
