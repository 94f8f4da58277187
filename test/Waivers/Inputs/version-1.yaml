# The keys of version 1 for waivers. Later releases must read this as it is.
version: 1
exclude-macro: assert
exclude-function: ['dump*']
no-markers: false
justifications:
  - file: a.c
    function: parse
    within: ['while (n--)']
    after: n /= 2
    code: if (n > 9)
    never: true
    reason: >
      n is one digit,
      and only shrinks
  - {file: a.c, function: spare, reason: kept for the next release}
