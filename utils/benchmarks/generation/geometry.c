// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
// Classifies figures of the plane.

#include <math.h>
#include <stdbool.h>

struct point {
  double x, y;
};

struct circle {
  struct point centre;
  double radius;
};

enum triangle { DEGENERATE, EQUILATERAL, RIGHT, ISOSCELES, OBTUSE, ACUTE };
enum contact { INVALID, APART, TOUCHING, CROSSING, INSIDE, SAME };

static bool is_near(double a, double b) {
  return fabs(a - b) <= 1e-9 * (fabs(a) + fabs(b));
}

static double turn(struct point a, struct point b, struct point c) {
  return (b.x - a.x) * (c.y - a.y) - (b.y - a.y) * (c.x - a.x);
}

enum triangle classify_triangle(double a, double b, double c) {
  if (!(a > 0 && b > 0 && c > 0))
    return DEGENERATE;
  if (a > c)
    return classify_triangle(c, b, a);
  if (b > c)
    return classify_triangle(a, c, b);
  if (a + b <= c)
    return DEGENERATE;
  if (is_near(a, c) && is_near(b, c))
    return EQUILATERAL;
  if (is_near(a * a + b * b, c * c))
    return RIGHT;
  if (is_near(a, b) || is_near(b, c) || is_near(a, c))
    return ISOSCELES;
  return a * a + b * b < c * c ? OBTUSE : ACUTE;
}

enum contact circle_contact(struct circle a, struct circle b) {
  double dx = a.centre.x - b.centre.x, dy = a.centre.y - b.centre.y;
  double distance = sqrt(dx * dx + dy * dy);
  if (!isfinite(distance) || a.radius <= 0 || b.radius <= 0)
    return INVALID;
  if (distance == 0 && a.radius == b.radius)
    return SAME;
  double outer = a.radius + b.radius, inner = fabs(a.radius - b.radius);
  if (is_near(distance, outer) || is_near(distance, inner))
    return TOUCHING;
  if (distance > outer)
    return APART;
  return distance < inner ? INSIDE : CROSSING;
}

static bool is_between(struct point a, struct point b, struct point p) {
  return (p.x - a.x) * (p.x - b.x) <= 0 && (p.y - a.y) * (p.y - b.y) <= 0;
}

enum contact segment_contact(struct point a, struct point b, struct point c,
                             struct point d) {
  double tc = turn(a, b, c), td = turn(a, b, d);
  double ta = turn(c, d, a), tb = turn(c, d, b);
  if (tc * td < 0 && ta * tb < 0)
    return CROSSING;
  if ((tc == 0 && is_between(a, b, c)) || (td == 0 && is_between(a, b, d)) ||
      (ta == 0 && is_between(c, d, a)) || (tb == 0 && is_between(c, d, b)))
    return TOUCHING;
  return APART;
}

bool polygon_contains(const struct point *corners, unsigned count,
                      struct point p) {
  if (count < 3)
    return false;
  int winding = 0;
  for (unsigned i = 0; i < count; ++i) {
    struct point from = corners[i], to = corners[(i + 1) % count];
    if (from.y <= p.y && to.y > p.y && turn(from, to, p) > 0)
      ++winding;
    else if (from.y > p.y && to.y <= p.y && turn(from, to, p) < 0)
      --winding;
  }
  return winding != 0;
}
