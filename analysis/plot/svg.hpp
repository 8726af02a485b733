#pragma once

// A drawing in pixels, from the top left corner.

#include <span>
#include <string>
#include <string_view>

namespace stepprof::plot {

/// Colours that stay apart for the colour-blind, from Okabe and Ito's set.
inline constexpr std::string_view kBlue = "#0072b2";
inline constexpr std::string_view kRed = "#d55e00";
inline constexpr std::string_view kGreen = "#009e73";
inline constexpr std::string_view kInk = "#222222";
inline constexpr std::string_view kGrey = "#777777";
inline constexpr std::string_view kFaint = "#e4e4e4";

inline constexpr double kPageWidth = 900;
inline constexpr double kMargin = 20;

struct Point {
    double x = 0;
    double y = 0;
};

struct Pen {
    std::string_view colour = kInk;
    double width = 1;
    bool dashed = false;
};

struct Font {
    enum class Anchor { Start, Middle, End };

    Anchor anchor = Anchor::Start;
    std::string_view colour = kInk;
    bool bold = false;
};

class Svg {
public:
    void line(std::span<const Point> points, const Pen& pen);
    void line(Point from, Point to, const Pen& pen);
    void dot(Point centre, std::string_view colour, bool hollow = false);

    /// Printable text, with its middle at that height.
    void text(Point place, std::string_view text, const Font& font = {});

    /// The whole file.
    [[nodiscard]] std::string finish(std::string_view title, double height) const;

private:
    std::string body_;
};

} // namespace stepprof::plot
