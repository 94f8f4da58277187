// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
// Stored proofs hold these names and values, so a change discards them all.

#include "Fingerprint.h"
#include "clang/Basic/TargetInfo.h"
#include "clang/Frontend/CompilerInstance.h"
#include "llvm/ADT/StringExtras.h"

namespace gbt {

using namespace clang;
using llvm::utostr;

/// Standards under which the same code means the same share a name.
static const char *languageOf(const LangOptions &L) {
  const std::pair<bool, const char *> Languages[] = {
      {L.CPlusPlus26, "C++26"}, {L.CPlusPlus23, "C++23"},
      {L.CPlusPlus20, "C++20"}, {L.CPlusPlus17, "C++17"},
      {L.CPlusPlus14, "C++14"}, {L.CPlusPlus11, "C++11"},
      {L.CPlusPlus, "C++98"},   {L.C23, "C23"},
      {L.C99, "C99 to C17"},    {true, "C89"}};
  return llvm::find_if(Languages, [](auto Each) { return Each.first; })->second;
}

static const char *overflowOf(const LangOptions &L) {
  if (L.getSignedOverflowBehavior() == LangOptions::SOB_Defined)
    return "wrapping";
  return L.getSignedOverflowBehavior() == LangOptions::SOB_Trapping
             ? "trapping"
             : "undefined";
}

static std::string arithmeticOf(const LangOptions &L, const TargetInfo &T) {
  const bool CanFuse =
      !T.getTriple().isX86() || T.hasFeature("fma") || T.hasFeature("fma4");
  const std::pair<bool, StringRef> Liberties[] = {
      {L.NoHonorNaNs, "without NaNs"},
      {L.NoHonorInfs, "without infinities"},
      {L.NoSignedZero, "without signed zeros"},
      {L.AllowFPReassoc, "reassociated"},
      {L.AllowRecip, "by reciprocals"},
      {L.ApproxFunc, "approximate"},
      {L.RoundingMath, "in any rounding mode"},
      {T.getFPEvalMethod() != LangOptions::FEM_Source, "in excess precision"},
      {CanFuse && L.getDefaultFPContractMode() != LangOptions::FPM_Off,
       "fused"}};
  SmallVector<StringRef> Taken;
  for (auto [IsTaken, Words] : Liberties)
    if (IsTaken)
      Taken.push_back(Words);
  return Taken.empty() ? "exact" : llvm::join(Taken, ", ");
}

static std::string layout(unsigned Width, unsigned Alignment) {
  return utostr(Width) + " bits" +
         (Alignment == Width ? "" : ", aligned to " + utostr(Alignment));
}

std::vector<Trait> describeTraits(const CompilerInstance &CI) {
  const LangOptions &L = CI.getLangOpts();
  const TargetInfo &T = CI.getTarget();
  const llvm::Triple &Triple = T.getTriple();
  auto OnOrOff = [](bool IsOn) { return IsOn ? "on" : "off"; };
  return {
      {"the architecture",
       llvm::Triple::getArchTypeName(Triple.getArch()).str()},
      {"the system", llvm::Triple::getOSTypeName(Triple.getOS()).str()},
      {"the environment",
       llvm::Triple::getEnvironmentTypeName(Triple.getEnvironment()).str()},
      {"the byte order", T.isBigEndian() ? "big-endian" : "little-endian"},
      {"the language", languageOf(L)},
      {"char", L.CharIsSigned ? "signed" : "unsigned"},
      {"wchar_t",
       layout(T.getWCharWidth(), T.getWCharAlign()) +
           (TargetInfo::isTypeSigned(T.getWCharType()) ? ", signed"
                                                       : ", unsigned")},
      {"int", layout(T.getIntWidth(), T.getIntAlign())},
      {"long", layout(T.getLongWidth(), T.getLongAlign())},
      {"long long", layout(T.getLongLongWidth(), T.getLongLongAlign())},
      {"a pointer", layout(T.getPointerWidth(LangAS::Default),
                           T.getPointerAlign(LangAS::Default))},
      {"double", layout(T.getDoubleWidth(), T.getDoubleAlign())},
      {"long double",
       layout(T.getLongDoubleWidth(), T.getLongDoubleAlign()) + ", " +
           utostr(llvm::APFloat::semanticsPrecision(T.getLongDoubleFormat())) +
           " of precision"},
      {"-fshort-enums", OnOrOff(L.ShortEnums)},
      {"-fpack-struct", L.PackStruct ? utostr(L.PackStruct) : "off"},
      {"signed overflow", overflowOf(L)},
      {"floating-point arithmetic", arithmeticOf(L, T)},
      {"-fexceptions", OnOrOff(L.CXXExceptions)},
      {"-ffreestanding", OnOrOff(L.Freestanding)},
      {"-fdelete-null-pointer-checks",
       OnOrOff(!CI.getCodeGenOpts().NullPointerIsValid)},
  };
}

} // namespace gbt
