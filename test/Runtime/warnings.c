// The runtime draws no warning from any compiler, in any version of C or C++.

// RUN: grep -v '^//' %s > a.c
// RUN: %gbt-instrument a.c -o count -- && %gbt-instrument --mode=hit a.c -o hit --
// RUN: %gbt-instrument --mode=atomic --runtime=bare a.c -o bare --
// DEFINE: %{all} = -Werror -pedantic-errors -O2 -c count/a.c hit/a.c bare/a.c

// RUN: %clang -Weverything -std=c89 %{all}
// RUN: %clang -Weverything -std=c23 %{all}
// RUN: %clang -Weverything -xc++ -std=c++98 %{all}
// RUN: %clang -Weverything -xc++ -std=c++23 %{all}

// Every warning that gcc has, but for those against its own headers and K&R.
// DEFINE: %{every} = grep -oE '^ +-W[a-z0-9+-]+ ' | grep -vE 'system-headers|-Wabi|-Wtraditional |-Wc\+\+-compat |-Wunused-macros|chkp|- $'
// RUN: %gcc --help=warnings,c | %{every} > c && %gcc --help=warnings,common | %{every} > common
// RUN: %gcc --help=warnings,c++ | %{every} > c++
// RUN: %gcc @c @common -std=c89 %{all}
// RUN: %gcc @c @common -std=c2x %{all}
// RUN: %gxx @c++ @common -std=c++98 %{all}
// RUN: %gxx @c++ @common -std=c++23 %{all}

extern volatile int level;
int is_low(void);
int is_low(void) { return level < 2; }
