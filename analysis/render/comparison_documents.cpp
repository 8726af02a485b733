#include "analysis/render/documents.hpp"
#include "analysis/render/json_values.hpp"
#include "utils/base/units.hpp"

#include <cmath>

namespace stepprof::render {
namespace {

/// The start of a row.
Json phase_field(bool by_phase, const std::optional<std::string>& phase) {
    return by_phase ? Json{{"phase", or_null(phase)}} : Json::object();
}

/// A whole number is written without a fraction.
Json plain_number(const std::optional<double>& value) {
    return value && *value == std::round(*value) ? Json(std::llround(*value)) : or_null(value);
}

template <class T>
Json word_or_null(const std::optional<T>& value) {
    return value ? Json(word_for(*value)) : Json(nullptr);
}

Json diff_row(Json fields, const analysis::Diff& diff, const analysis::DiffRow& row) {
    const analysis::Cost before = row.before.value_or(analysis::Cost{});
    const analysis::Cost after = row.after.value_or(analysis::Cost{});
    const analysis::Judgement& judgement = row.judgement;
    const analysis::Ratio ratio = judgement.ratio.value_or(analysis::Ratio{});
    const auto& interval = ratio.interval;
    fields["before_ns"] = or_null(before.exclusive);
    fields["after_ns"] = or_null(after.exclusive);
    fields["verdict"] = word_for(judgement.verdict);
    if (diff.options.counter) {
        fields["before_count"] = row.before ? plain_number(before.amount) : Json(nullptr);
        fields["after_count"] = row.after ? plain_number(after.amount) : Json(nullptr);
    }
    fields["before_calls"] = plain_number(before.calls);
    fields["after_calls"] = plain_number(after.calls);
    fields["changed"] = word_or_null(row.changed());
    fields["effect"] = judgement.ratio ? Json(ratio.estimate - 1) : Json(nullptr);
    fields["effect_low"] = interval ? Json(interval->low - 1) : Json(nullptr);
    fields["effect_high"] = interval ? Json(interval->high - 1) : Json(nullptr);
    fields["effect_bound"] = interval ? Json(interval->at_most - 1) : Json(nullptr);
    fields["p_value"] = or_null(judgement.p_value);
    fields["gate"] = word_or_null(diff.options.fail_above ? judgement.outcome : std::nullopt);
    return fields;
}

Json with_path(Json fields, const std::vector<std::string>& path) {
    fields["path"] = path;
    return fields;
}

Json scaling_row(Json fields, const analysis::Scaling& point) {
    fields.update({{"workers", point.workers},
                   {"elapsed_ns", or_null(point.elapsed)},
                   {"speedup", or_null(point.speedup)},
                   {"efficiency", or_null(point.efficiency)},
                   {"repeats", point.repeats},
                   {"min_ns", or_null(point.shortest)},
                   {"max_ns", or_null(point.longest)},
                   {"karp_flatt", or_null(point.karp_flatt)},
                   {"scaling_loss", or_null(point.loss)},
                   {"inclusive_scaling_loss", or_null(point.inclusive_loss)}});
    return fields;
}

void add_prediction(Json& list, Json fields, const analysis::ScalingCurve& curve,
                    const analysis::ScalingOptions& options) {
    if (const auto& prediction = curve.prediction) {
        const analysis::GrowthModel& model = prediction->model;
        fields.update({{"workers", or_null(options.predict)},
                       {"elapsed_ns", or_null(prediction->elapsed)},
                       {"held_out_workers", curve.points.back().workers},
                       {"held_out_error", prediction->held_out_error},
                       {"constant_ns", model.constant},
                       {"factor_ns", model.factor},
                       {"power", ratio(model.term.numerator, model.term.denominator)},
                       {"logs", model.term.logs}});
        list.push_back(std::move(fields));
    }
}

Json efficiency_row(Json fields, const analysis::EfficiencySection& section) {
    const analysis::StepEfficiency steps = section.steps.value_or(analysis::StepEfficiency{});
    fields.update({{"load_balance", or_null(section.load_balance)},
                   {"communication", or_null(section.communication)},
                   {"parallel", or_null(section.parallel)},
                   {"serialization", or_null(steps.serialization)},
                   {"transfer", or_null(steps.transfer)},
                   {"interval_balance", section.steps ? Json(steps.balance) : Json(nullptr)},
                   {"computation_scaling", or_null(section.computation_scaling)},
                   {"global", or_null(section.global)},
                   {"workers", section.workers},
                   {"elapsed_ns", section.elapsed},
                   {"mean_useful_ns", section.mean_useful},
                   {"max_useful_ns", section.max_useful}});
    return fields;
}

Json pattern_row(Json fields, const analysis::Changes& changes,
                 const analysis::ChangedSeries& series, const analysis::Pattern& pattern) {
    const analysis::StepLabel& first = changes.steps[pattern.first];
    const std::string unit = changes.ticks ? "tick" : "step";
    fields.update({{"kind", word_for(pattern.kind)},
                   {"phase", or_null(changes.phase_of(series, pattern.first))},
                   {unit, first.number},
                   {"last_" + unit, changes.steps[pattern.last].number},
                   {"period", if_known(changes.period_of(pattern))},
                   {"before_ns", std::llround(pattern.before)},
                   {"after_ns", std::llround(pattern.after)},
                   {"added_ns", std::llround(pattern.added)}});
    return fields;
}

} // namespace

Document diff_document(const analysis::Diff& diff) {
    Json object{{"rows", nullptr},
                {"total", diff_row(Json::object(), diff, diff.parts().front()->total)},
                {"phases", Json::array()},
                {"gate", nullptr},
                {"metadata", Json::array()},
                {"counter", or_null(diff.options.counter)},
                {"per_step", diff.options.per_step},
                {"before_runs", diff.before.runs},
                {"after_runs", diff.after.runs}};
    for (const analysis::DiffSection& section : diff.sections) {
        if (diff.by_phase) {
            object["phases"].push_back(
                diff_row(phase_field(true, section.phase), diff, section.total));
        }
    }
    if (diff.options.fail_above) {
        object["gate"] = {{"outcome", word_for(diff.gate.outcome)},
                          {"threshold", diff.gate.threshold},
                          {"tested", diff.gate.tested},
                          {"repeats_needed", or_null(diff.gate.repeats_needed)},
                          {"incomplete_runs", diff.incomplete_runs}};
    }
    for (const auto& [key, before, after] : diff.facts) {
        object["metadata"].push_back({{"key", key}, {"before", before}, {"after", after}});
    }
    const auto rows = [&diff](const Document::TakeRow& take) {
        for (const analysis::DiffSection& section : diff.sections) {
            for (const analysis::DiffRow& row : section.rows) {
                take(diff_row(with_path(phase_field(diff.by_phase, section.phase), row.path), diff,
                              row));
            }
        }
    };
    return {std::move(object), rows,
            diff_row(with_path(phase_field(diff.by_phase, {}), {}), diff, {})};
}

Document speedup_document(const analysis::Speedup& speedup) {
    const analysis::ScalingOptions& options = speedup.options;
    Json runs = Json::array();
    Json phases = Json::array();
    Json whole = Json::array();
    Json predictions = Json::array();
    for (const analysis::Scaling& point : speedup.runs.points) {
        runs.push_back(scaling_row(Json::object(), point));
    }
    add_prediction(whole, Json::object(), speedup.runs, options);
    for (const analysis::SpeedupSection& section : speedup.sections) {
        const Json phase = phase_field(speedup.by_phase, section.phase);
        if (speedup.by_phase) {
            for (const analysis::Scaling& point : section.total.points) {
                phases.push_back(scaling_row(phase, point));
            }
            add_prediction(predictions, phase, section.total, options);
        }
        for (const analysis::SpeedupRow& row : section.rows) {
            add_prediction(predictions, with_path(phase, row.path), row.curve, options);
        }
    }
    const auto rows = [&speedup](const Document::TakeRow& take) {
        for (const analysis::SpeedupSection& section : speedup.sections) {
            for (const analysis::SpeedupRow& row : section.rows) {
                for (const analysis::Scaling& point : row.curve.points) {
                    take(scaling_row(
                        with_path(phase_field(speedup.by_phase, section.phase), row.path), point));
                }
            }
        }
    };
    return {{{"runs", runs},
             {"rows", nullptr},
             {"phases", phases},
             {"prediction", whole.empty() ? Json(nullptr) : whole.front()},
             {"predictions", predictions},
             {"weak", options.weak},
             {"over", options.over},
             {"warnings", speedup.warnings}},
            rows,
            scaling_row(with_path(phase_field(speedup.by_phase, {}), {}), {})};
}

Document efficiency_document(const analysis::Efficiency& efficiency) {
    const bool by_phase = efficiency.query.by_phase;
    Json object = efficiency_row(Json::object(), efficiency.whole);
    object["over"] = efficiency.over_threads ? "threads" : "ranks";
    Json& stragglers = object["stragglers"] = Json::array();
    if (const auto& steps = efficiency.whole.steps) {
        for (const auto& [worker, intervals, excess] : steps->stragglers) {
            stragglers.push_back({{"rank", worker.owner.rank},
                                  {"thread", worker.thread},
                                  {"intervals", intervals},
                                  {"excess_ns", excess}});
        }
    }
    object["rows"] = nullptr;
    const auto rows = [&efficiency, by_phase](const Document::TakeRow& take) {
        for (const analysis::EfficiencySection& section :
             by_phase ? std::span{efficiency.phases} : std::span{&efficiency.whole, 1}) {
            take(efficiency_row(phase_field(by_phase, section.phase), section));
        }
    };
    return {std::move(object), rows, efficiency_row(phase_field(by_phase, {}), {})};
}

Document changes_document(const analysis::Changes& changes) {
    Json object{{"rows", nullptr},
                {"elapsed", Json::array()},
                {"outliers", Json::array()},
                {changes.ticks ? "ticks" : "steps", changes.steps.size()},
                {"examined", changes.examined}};
    for (const analysis::Pattern& pattern : changes.total.patterns.found) {
        object["elapsed"].push_back(pattern_row(Json::object(), changes, changes.total, pattern));
    }
    for (const std::size_t position : changes.total.patterns.outliers) {
        object["outliers"].push_back({{"phase", or_null(changes.steps[position].phase)},
                                      {"step", changes.steps[position].number},
                                      {"elapsed_ns", std::llround(changes.total.times[position])}});
    }
    const auto rows = [&changes](const Document::TakeRow& take) {
        for (const analysis::ChangedSeries& row : changes.rows) {
            for (const analysis::Pattern& pattern : row.patterns.found) {
                take(pattern_row(with_path(Json::object(), row.path), changes, row, pattern));
            }
        }
    };
    return {std::move(object), rows, pattern_row(with_path(Json::object(), {}), changes, {}, {})};
}

} // namespace stepprof::render
