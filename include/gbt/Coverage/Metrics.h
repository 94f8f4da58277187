// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
// The one definition of every coverage metric: a set of *obligations* over the
// counters of the model. A figure is the share of them that the tests have met.
//
//   if (a && b)     branch     the If wants True and False of `a && b`
//     f();          decision   the same, and the AndThen wants both of `a`
//                   condition  `a` and `b` each want True and False
//
// The definitions follow Schmidberger, "Wohldefinierte Überdeckungsmetriken für
// den Glass-Box-Test" (2014), chapter 6.

#ifndef GBT_COVERAGE_METRICS_H
#define GBT_COVERAGE_METRICS_H

#include "gbt/Model/Unit.h"

namespace gbt {

enum class Metric : uint8_t {
  Function,
  /// Its obligations are those of Statement; results keep one for each line.
  Line,
  Statement,
  Block,
  Branch,
  Decision,
  Condition,
  Term,
  MCDC,
  Loop,
  Catch,
  EmptyElse,
  Conditional,
  /// Its obligations belong to no item: see VariantResult.
  Variant,
  StrictBlock,
};
constexpr unsigned NumMetrics = unsigned(Metric::StrictBlock) + 1;

/// What has to happen to an item.
enum class Event : uint8_t {
  Started,
  Dispatched,
  /// In any way but abruptly.
  Ended,
  /// For a statement or Conditional, the value of its decision, and for an
  /// AndThen or OrElse that of its left operand, both after negation. For a
  /// term, its own value.
  True,
  False,
  EffectiveTrue,
  EffectiveFalse,
  /// The term has an independence pair.
  Independent,
  Zero,
  One,
  Many,
};

StringRef name(Event E);
Expected<Event> parseEvent(StringRef Name);

struct Obligation {
  Metric Of = Metric::Function;
  Event Wants = Event::Started;
  /// A constant makes it impossible.
  bool IsRuledOut = false;
  /// Its decision is recorded in a way that can never give evidence of it.
  bool IsUnrecorded = false;
  /// The item that it belongs to.
  ItemIndex Item = NoItem;
  /// It is met when one of the counters Evidence of the item Witness is above
  /// zero. Independent has none: it takes a pair of vectors.
  ItemIndex Witness = NoItem;
  CounterSet Evidence;
};

/// Whether \p R keeps whole vectors, as MC/DC needs them.
constexpr bool hasVectors(Recording R) {
  return R == Recording::ByLastTerm || R == Recording::Table;
}

struct MetricInfo {
  /// As on the command line and in reports.
  StringRef Name;
  Metric Id;
  /// Reports leave it out unless asked.
  bool IsOptIn = false;
};

/// In the order of the enumeration.
ArrayRef<MetricInfo> allMetrics();
StringRef name(Metric M);
Expected<Metric> parseMetric(StringRef Name);

/// The obligations of \p F under every metric, ordered by item.
std::vector<Obligation> obligationsOf(const Function &F);

} // namespace gbt

#endif // GBT_COVERAGE_METRICS_H
