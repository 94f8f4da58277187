// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
// libgbt.so itself. Clang's libraries crash when two versions meet in one
// process, so this uses none: it checks that the compiler is the one that gbt
// was built for, and only then loads the plugin proper, which lies beside it.

#include <cstdio>
#include <cstdlib>
#include <dlfcn.h>
#include <filesystem>

/// Compiler caches hash this file alone, so it must change with the plugin.
[[gnu::used]] static const char PluginHash[] =
#include "PluginHash.inc"
    ;

[[noreturn]] static void fail(const char *Cause, const char *Detail = "") {
  std::fprintf(stderr, "libgbt.so: error: %s%s\n", Cause, Detail);
  std::_Exit(1);
}

[[gnu::constructor]] static void loadPlugin() {
  if (!dlopen(GBT_CLANG_SONAME, RTLD_LAZY | RTLD_NOLOAD))
    fail("this plugin needs Clang " GBT_CLANG_VERSION " (with " GBT_CLANG_SONAME
         "); compile with clang-" GBT_CLANG_VERSION
         ", or drop -fplugin and put gbt-instrument in front of this compiler");

  Dl_info Self;
  dladdr(PluginHash, &Self);
  std::error_code Ignored;
  std::filesystem::path Plugin =
      std::filesystem::canonical(Self.dli_fname, Ignored)
          .replace_filename(GBT_PLUGIN_FILE);
  if (!dlopen(Plugin.c_str(), RTLD_LAZY))
    fail("cannot load the rest of the plugin: ", dlerror());
}
