// --diff in the constructs of C++, and in braces on lines of their own. Each
// line with 77 is changed, and nothing runs but main().
//
// RUN: source %S/Inputs/git.sh && sed 's/7[7]/1/' %s > a.cpp && start_repository
// RUN: cp %s a.cpp && %clangxx -fplugin=%plugin a.cpp -o program && ./program
// RUN: %exits 1 %gbt check --diff main --min line=100,catch=100,conditional=100,loop=100 \
// RUN:   | FileCheck %s --implicit-check-not=warning:

template <int> struct Error {};
void call(int, int) {}
template <typename F> void each(F) {}

struct Pair {
  // CHECK-COUNT-2: a.cpp:[[@LINE+1]]:{{.*}} warning: {{.*}} [conditional]
  Pair(int n) : first(n ? 77 : 2),
                second(n ? 3 : 4) {
    call(1, 2);
  }
  int first, second;
};

template <typename T> void unused(T n)
{
  // CHECK: a.cpp:[[@LINE+1]]:3: warning: {{.*}} [line]
  call(n,
       77);
  // CHECK-DAG: a.cpp:[[@LINE+3]]:3: warning: {{.*}} [line]
  // CHECK-DAG: a.cpp:[[@LINE+2]]:3: warning: {{.*}} exactly once [loop]
  // CHECK-DAG: a.cpp:[[@LINE+1]]:3: warning: {{.*}} more than once [loop]
  do
  {
    n++;
  }
  while (n < 77);
  try
  {
    call(1, 2);
  }
  // CHECK: a.cpp:[[@LINE+1]]:3: warning: {{.*}} [catch]
  catch (Error<77>)
  {
    n--;
  }
  catch (...)
  {
    n--;
  }
  // CHECK: a.cpp:[[@LINE+1]]:3: warning: {{.*}} [line]
  each([] {
    call(1, 2);
    // CHECK: a.cpp:[[@LINE+1]]:5: warning: {{.*}} [line]
    call(77, 2);
  });
}

int main() {}
