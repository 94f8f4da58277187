// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
// Interprets the byte code of a small stack machine.

#include <stddef.h>
#include <stdint.h>

enum opcode {
  HALT,
  PUSH,
  DROP,
  COPY,
  ADD,
  DIVIDE,
  LOAD,
  STORE,
  JUMP_IF,
  CALL,
  RETURN,
  OPCODES
};
enum trap {
  HALTED,
  BAD_OPCODE,
  BAD_JUMP,
  UNDERFLOW,
  OVERFLOW,
  ARITHMETIC,
  BAD_ADDRESS,
  OUT_OF_FUEL
};
enum { STACK = 12, CALLS = 4, CELLS = 8, FUEL = 200 };

static const struct {
  uint8_t operands, pops, pushes;
} shapes[OPCODES] = {
    [PUSH] = {1, 0, 1},  [DROP] = {0, 1, 0},    [COPY] = {0, 1, 2},
    [ADD] = {0, 2, 1},   [DIVIDE] = {0, 2, 1},  [LOAD] = {0, 1, 1},
    [STORE] = {0, 2, 0}, [JUMP_IF] = {1, 1, 0}, [CALL] = {1, 0, 0},
};

enum trap machine_run(const uint8_t *code, size_t size, int16_t cells[CELLS]) {
  int16_t stack[STACK];
  size_t returns[CALLS], depth = 0, calls = 0, at = 0;
  for (int fuel = FUEL; fuel > 0; --fuel) {
    if (at >= size)
      return BAD_JUMP;
    unsigned opcode = code[at++];
    if (opcode >= OPCODES || size - at < shapes[opcode].operands)
      return BAD_OPCODE;
    uint8_t operand = shapes[opcode].operands ? code[at++] : 0;
    if (depth < shapes[opcode].pops)
      return UNDERFLOW;
    int top = shapes[opcode].pops > 0 ? stack[--depth] : 0;
    int below = shapes[opcode].pops > 1 ? stack[--depth] : 0;
    if (depth + shapes[opcode].pushes > STACK)
      return OVERFLOW;

    int result = top;
    switch (opcode) {
    case HALT:
      return calls == 0 ? HALTED : BAD_JUMP;
    case PUSH:
      result = (int8_t)operand;
      break;
    case ADD:
      result = below + top;
      break;
    case DIVIDE:
      if (top == 0)
        return ARITHMETIC;
      result = below / top;
      break;
    case LOAD:
    case STORE:
      if (top < 0 || top >= CELLS)
        return BAD_ADDRESS;
      if (opcode == STORE)
        cells[top] = (int16_t)below;
      result = cells[top];
      break;
    case JUMP_IF:
      if (top != 0)
        at = operand;
      break;
    case CALL:
      if (calls == CALLS)
        return OVERFLOW;
      returns[calls++] = at;
      at = operand;
      break;
    case RETURN:
      if (calls == 0)
        return UNDERFLOW;
      at = returns[--calls];
      break;
    default:
      break;
    }
    if (result < INT16_MIN || result > INT16_MAX)
      return ARITHMETIC;
    for (int i = 0; i < shapes[opcode].pushes; ++i)
      stack[depth++] = (int16_t)result;
  }
  return OUT_OF_FUEL;
}
