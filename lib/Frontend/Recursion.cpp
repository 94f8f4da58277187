// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#include "gbt/Frontend/Recursion.h"
#include "clang/Basic/Stack.h"

void gbt::recurse(llvm::function_ref<void()> Step) {
  clang::runWithSufficientStackSpace([] {}, Step);
}
