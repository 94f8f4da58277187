/* SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
 *
 * Include this after Unity's own header, to record each RUN_TEST under the name
 * of its function. Under a generated runner, which has no such macro, call
 * gbt_unity_begin() first in setUp and gbt_unity_end() last in tearDown.
 */

#ifndef GBT_UNITY_H
#define GBT_UNITY_H

#pragma GCC system_header

#include "runtime.h"

#ifndef UNITY_FRAMEWORK_H
#error "gbt: include Unity's own header before <gbt/unity.h>"
#endif

#define gbt_unity_begin() gbt_test_begin(Unity.CurrentTestName)
#define gbt_unity_end()                                                        \
  gbt_test_end(Unity.CurrentTestFailed    ? GBT_FAILED                         \
               : Unity.CurrentTestIgnored ? GBT_SKIPPED                        \
                                          : GBT_PASSED)

static __inline__ void __gbt1_run_unity(UnityTestFunction __test,
                                        const char *__name, int __line) {
  UNITY_COUNTER_TYPE __failures = Unity.TestFailures;
  UNITY_COUNTER_TYPE __ignores = Unity.TestIgnores;
  gbt_test_begin(__name);
  UnityDefaultTestRun(__test, __name, __line);
  gbt_test_end(Unity.TestFailures != __failures ? GBT_FAILED
               : Unity.TestIgnores != __ignores ? GBT_SKIPPED
                                                : GBT_PASSED);
}

/* This is what RUN_TEST calls. */
#define UnityDefaultTestRun __gbt1_run_unity

#endif /* GBT_UNITY_H */
