#include "analysis/plot/svg.hpp"

#include "utils/base/text.hpp"

#include <fmt/format.h>

#include <array>

namespace stepprof::plot {

void Svg::line(std::span<const Point> points, const Pen& pen) {
    body_ += "<polyline points='";
    for (const auto& [x, y] : points) {
        body_ += fmt::format("{:.1f},{:.1f} ", x, y);
    }
    body_ +=
        fmt::format("' fill='none' stroke='{}' stroke-width='{}' stroke-linejoin='round'{}/>\n",
                    pen.colour, pen.width, pen.dashed ? " stroke-dasharray='5 4'" : "");
}

void Svg::line(Point from, Point to, const Pen& pen) {
    line(std::array{from, to}, pen);
}

void Svg::dot(Point centre, std::string_view colour, bool hollow) {
    body_ += fmt::format("<circle cx='{:.1f}' cy='{:.1f}' r='3.5' fill='{}' stroke='{}'/>\n",
                         centre.x, centre.y, hollow ? "white" : colour, colour);
}

void Svg::text(Point place, std::string_view text, const Font& font) {
    constexpr std::array<std::string_view, 3> anchors{"start", "middle", "end"};
    constexpr double to_baseline = 4;
    body_ +=
        fmt::format("<text x='{:.1f}' y='{:.1f}' text-anchor='{}' fill='{}'{}>{}</text>\n", place.x,
                    place.y + to_baseline, anchors[static_cast<std::size_t>(font.anchor)],
                    font.colour, font.bold ? " font-weight='bold'" : "", xml_text(text));
}

std::string Svg::finish(std::string_view title, double height) const {
    return fmt::format(
        "<svg xmlns='http://www.w3.org/2000/svg' width='{0}' height='{1}' "
        "viewBox='0 0 {0} {1}' font-family='sans-serif' font-size='12'>\n"
        "<title>{2}</title>\n<rect width='100%' height='100%' fill='white'/>\n{3}</svg>\n",
        kPageWidth, height, xml_text(title), body_);
}

} // namespace stepprof::plot
