// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
// Takes variants out of the figures. Code that no build compiled has no items,
// so markers reach it by their lines alone.

#include "Comments.h"
#include "Waivers.h"

namespace gbt {

/// Whether the lines of \p M hold the directive of \p V, or all of its code.
static bool marks(const Marker &M, const VariantResult &V) {
  if (!M.Mistake.empty() || M.Takes != Marker::Scope::Everything ||
      (M.Is != Marker::Form::Line && M.Is != Marker::Form::Region) ||
      (M.MustNotRun && !V.CompiledIn.empty()))
    return false;
  const LexedFile &Lexed = V.At.File->lexed();
  auto Holds = [&](uint32_t Token) {
    return M.At.Line <= Lexed.Tokens[Token].Line &&
           Lexed.Tokens[Token].Line <= M.LastLine;
  };
  if (Holds(V.At.First) || V.IsBranch)
    return Holds(V.At.First);
  const Directive &Opening =
      *llvm::partition_point(Lexed.Directives, [&](const Directive &D) {
        return D.Begin < V.At.First;
      });
  return Holds(Opening.End) && Holds(V.At.Last);
}

/// The waiver of \p M, which is new unless the marker also excludes items.
static const Waiver *waiverOf(Results &R, const SourceFile &File,
                              const Marker &M) {
  auto Order = [](StringRef Path, Position At) {
    return std::tuple(Path, At.Line, At.Column);
  };
  const auto Own = Order(File.name().Path, M.At);
  auto At = llvm::partition_point(
      R.Waivers, [&](auto &W) { return Order(W->Path, W->At) < Own; });
  if (At == R.Waivers.end() || Order((*At)->Path, (*At)->At) != Own)
    At = R.Waivers.insert(
        At, std::make_unique<Waiver>(Waiver{Waiver::Kind::Marker, M.reason(),
                                            File.name().Path, M.At}));
  return At->get();
}

/// What excludes the function of \p V, or the `if` that chooses it.
static const Waiver *exclusionAround(const VariantResult &V) {
  if (!V.Function)
    return nullptr;
  const Waiver *Found = nullptr;
  for (const ObligationResult &O : V.Function->Obligations) {
    const ItemResult &I = V.Function->Items[O.Item];
    const bool IsChooser = V.IsBranch && O.Of == Metric::Statement &&
                           I.Model->Kind == ItemKind::If &&
                           I.At.File == V.At.File && I.At.First <= V.At.First &&
                           V.At.Last <= I.At.Last;
    if (O.Of == Metric::Function || IsChooser)
      Found = O.status() == Status::Excluded ? O.Waived : nullptr;
    if (!V.IsBranch)
      break;
  }
  return Found;
}

void excludeVariants(Results &R, const WaiverOptions &Options) {
  for (FileResult &File : R.Files) {
    if (File.Variants.empty() || Options.IgnoresAll)
      continue;
    const std::vector<Marker> Markers = Options.IgnoresMarkers
                                            ? std::vector<Marker>()
                                            : findMarkers(*File.File);
    for (VariantResult &V : File.Variants) {
      auto By =
          llvm::find_if(Markers, [&](const Marker &M) { return marks(M, V); });
      V.Waived = By == Markers.end() ? exclusionAround(V)
                                     : waiverOf(R, *File.File, *By);
    }
  }
}

} // namespace gbt
