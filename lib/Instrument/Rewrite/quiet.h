/* SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
 *
 * Opens each rewritten file, without this comment. Compilers withhold many
 * warnings from code in a macro or a header. Such code now stands in the main
 * file, and must not fail a build that has -Werror.
 */
#if defined __clang__
#pragma clang diagnostic ignored "-Weverything"
#elif defined __GNUC__
#pragma GCC diagnostic ignored "-Wpragmas"
#pragma GCC diagnostic ignored "-Waddress"
#pragma GCC diagnostic ignored "-Wempty-body"
#pragma GCC diagnostic ignored "-Wmisleading-indentation"
#pragma GCC diagnostic ignored "-Wold-style-cast"
#pragma GCC diagnostic ignored "-Wparentheses"
#pragma GCC diagnostic ignored "-Wpedantic"
#pragma GCC diagnostic ignored "-Wsign-compare"
#pragma GCC diagnostic ignored "-Wtautological-compare"
#pragma GCC diagnostic ignored "-Wtype-limits"
#pragma GCC diagnostic ignored "-Wunused-const-variable"
#pragma GCC diagnostic ignored "-Wunused-macros"
#pragma GCC diagnostic ignored "-Wunused-value"
#endif
