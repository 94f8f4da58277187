/* SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
 *
 * What stubs and thunks build on, in the unit that gbt executes. It follows the
 * user's code, as C89 or any later C or C++.
 */

#define stub_queue __gbt_queue
#define stub_next __gbt_next
#define stub_ran_out __gbt_ran_out

typedef __SIZE_TYPE__ __gbt_size;

#ifdef __cplusplus
extern "C" {
#endif

struct stub_queue {
  const void *values;
  __gbt_size count, next;
};

void stub_ran_out(void);

const void *stub_next(struct stub_queue *__gbt_from, __gbt_size __gbt_each) {
  if (__gbt_from->next >= __gbt_from->count)
    return 0;
  return (const char *)__gbt_from->values + __gbt_from->next++ * __gbt_each;
}

#ifdef __cplusplus
}

/* Placement new, which needs no header and which no class can hide. */
struct __gbt_place;
inline void *operator new(__gbt_size, __gbt_place *__gbt_at) {
  return __gbt_at;
}

template <class __gbt_type> void __gbt_destroy(__gbt_type &__gbt_object) {
  __gbt_object.~__gbt_type();
}

template <class __gbt_type, __gbt_size __gbt_count>
void __gbt_destroy(__gbt_type (&__gbt_array)[__gbt_count]) {
  for (__gbt_size __gbt_left = __gbt_count; __gbt_left > 0; --__gbt_left)
    ::__gbt_destroy(__gbt_array[__gbt_left - 1]);
}

template <class __gbt_type>
void __gbt_list(const __gbt_type &__gbt_from, const void **__gbt_into,
                __gbt_size __gbt_room) {
  typename __gbt_type::const_iterator __gbt_at = __gbt_from.begin();
  for (; __gbt_room > 0 && __gbt_at != __gbt_from.end(); ++__gbt_at) {
    *__gbt_into++ = __builtin_addressof(*__gbt_at);
    --__gbt_room;
  }
}

template <class __gbt_type>
void __gbt_list_view(const __gbt_type *__gbt_first, __gbt_size __gbt_count,
                     const void **__gbt_into, __gbt_size __gbt_room) {
  for (; __gbt_room > 0 && __gbt_count > 0; --__gbt_room, --__gbt_count)
    *__gbt_into++ = __gbt_first++;
}
#endif
