// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
// The helpers that only tests in C++ use. See helpers.c.
// They are in the style of the tests.
// NOLINTBEGIN(readability-identifier-naming)

//= CHECK_THROWS
#define CHECK_THROWS(call, type)                                               \
  try {                                                                        \
    call;                                                                      \
    report_failure(__LINE__, #call " throws nothing");                         \
  } catch (type const &) {                                                     \
  }

//= CHECK_THROWS_ANY
#define CHECK_THROWS_ANY(call)                                                 \
  try {                                                                        \
    call;                                                                      \
    report_failure(__LINE__, #call " throws nothing");                         \
  } catch (...) {                                                              \
  }

//= element_at
template <typename Range>
typename Range::const_iterator element_at(const Range &range, int at) {
  typename Range::const_iterator element = range.begin();
  while (at--)
    ++element;
  return element;
}

//= KEEP_OBJECT keep_object
/* Saves an object before a test, or restores it afterwards. */
#define KEEP_OBJECT(variable, is_over)                                         \
  do {                                                                         \
    static void *saved_copy;                                                   \
    keep_object(variable, saved_copy, is_over);                                \
  } while (0)

template <typename Object>
static void keep_object(Object &object, void *&copy, bool is_over) {
  if (!is_over) {
    copy = ::new (::operator new(sizeof object)) Object(object);
    return;
  }
  object.Object::~Object();
  ::new (&object) Object(*static_cast<Object *>(copy));
  static_cast<Object *>(copy)->Object::~Object();
  ::operator delete(copy);
}

//= end_of_helpers
// NOLINTEND(readability-identifier-naming)
