// No test breaks a precondition, and so none meets the fault behind it.
//
// DEFINE: %{share} = --assume 'share: parts > 0 && parts <= MOST'
// DEFINE: %{pick} = --assume 'pick: p && index >= 0 && index < limit && limit == 4'
// RUN: %generate %s -o tests %{share} %{pick} | FileCheck %s
// RUN: %suite tests --quick
// CHECK: infeasible: `parts > MOST` is true (assuming {{.*}}parts <= MOST
// CHECK: 0 unknown; 0 findings

#define MOST 8

int share(int amount, int parts) {
  if (parts > MOST)
    return 0;
  return amount / parts;
}

struct row {
  int cells[4];
};
int limit;

int pick(const struct row *p, int index) { return p->cells[index] ? 1 : 0; }
