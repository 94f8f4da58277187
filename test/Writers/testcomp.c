// A verification task works as it is.
//
// RUN: %gbt generate -j 1 --time 10 %s -o xml --emit testcomp | FileCheck %s
// CHECK: finding: {{.*}}assert
// RUN: %if xmllint %{ xmllint --noout xml/test-suite/*.xml %}
// RUN: grep $(sha256sum < %s | cut -c-64) xml/test-suite/metadata.xml
//
// Replayed by a reader of its own, one test reaches the error and no other.
// RUN: %gcc %s %S/Inputs/replay.c -o replay
// RUN: inputs() { sed -n 's|.*<input.*>\(.*\)</input>|\1|p' $1; }
// RUN: errs() { inputs $1 | ./replay 2>err.txt; grep -q reach_error err.txt; }
// RUN: for t in xml/test-suite/testcase-*; do errs $t && echo $t || :; done > errs.txt
// RUN: grep -l 'coversError="true"' xml/test-suite/* | diff - errs.txt
//
// RUN: %gbt generate -j 1 --time 4 %s -o c && %suite c --quick

extern void abort(void);
extern void __assert_fail(const char *, const char *, unsigned, const char *);
void reach_error() { __assert_fail("0", "task.c", 3, "reach_error"); }
extern int __VERIFIER_nondet_int(void);
extern unsigned char __VERIFIER_nondet_uchar(void);

void assume_abort_if_not(int holds) {
  if (!holds)
    abort();
}

int main() {
  int count = __VERIFIER_nondet_int(), sum = 0;
  assume_abort_if_not(count >= 0 && count < 3);
  while (count-- > 0)
    sum += __VERIFIER_nondet_uchar();
  if (sum == 300 && __VERIFIER_nondet_int() == -7)
    reach_error();
  return 0;
}
