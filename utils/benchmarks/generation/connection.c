// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
// The states of a reliable connection, after those of TCP.

#include <stdbool.h>
#include <stdint.h>

enum state {
  CLOSED,
  LISTENING,
  SYN_SENT,
  SYN_RECEIVED,
  ESTABLISHED,
  FIN_WAIT,
  CLOSE_WAIT,
  LAST_ACK,
  TIME_WAIT
};
enum { FIN = 1, SYN = 2, RST = 4, ACK = 16 };

struct connection {
  enum state state;
  uint32_t unacknowledged, next_to_send, next_to_receive, window;
  uint8_t duplicates, retries;
};

struct segment {
  uint32_t sequence, acknowledgement;
  uint16_t length;
  uint8_t flags;
};

void connection_open(struct connection *c, bool is_active, uint32_t first) {
  *c = (struct connection){.state = is_active ? SYN_SENT : LISTENING,
                           .unacknowledged = first,
                           .next_to_send = first + 1,
                           .window = 1460};
}

bool connection_send(struct connection *c, uint16_t length) {
  if (c->state != ESTABLISHED && c->state != CLOSE_WAIT)
    return false;
  if (c->next_to_send - c->unacknowledged + length > c->window)
    return false;
  c->next_to_send += length;
  return true;
}

void connection_close(struct connection *c) {
  if (c->state == ESTABLISHED || c->state == CLOSE_WAIT) {
    c->state = c->state == ESTABLISHED ? FIN_WAIT : LAST_ACK;
    ++c->next_to_send;
  } else if (c->state < ESTABLISHED) {
    c->state = CLOSED;
  }
}

void connection_time_out(struct connection *c) {
  bool is_waiting = c->unacknowledged != c->next_to_send;
  if (c->state == TIME_WAIT || (is_waiting && ++c->retries > 5))
    c->state = CLOSED;
}

static void acknowledge(struct connection *c, uint32_t number) {
  uint32_t gained = number - c->unacknowledged;
  uint32_t outstanding = c->next_to_send - c->unacknowledged;
  if (gained == 0) {
    if (outstanding > 0 && ++c->duplicates == 3 && c->window > 2920)
      c->window /= 2;
  } else if (gained <= outstanding) {
    c->unacknowledged = number;
    c->duplicates = c->retries = 0;
    if (c->window < 8192)
      c->window += gained;
  }
}

// Returns the flags to answer with.
int connection_receive(struct connection *c, struct segment s) {
  if (c->state == CLOSED)
    return s.flags & RST ? 0 : RST;
  if (c->state == LISTENING || c->state == SYN_SENT) {
    if (!(s.flags & SYN))
      return 0;
    c->next_to_receive = s.sequence + 1;
    if (c->state == LISTENING || !(s.flags & ACK)) {
      c->state = SYN_RECEIVED;
      return SYN | ACK;
    }
    if (s.acknowledgement != c->next_to_send)
      return RST;
    acknowledge(c, s.acknowledgement);
    c->state = ESTABLISHED;
    return ACK;
  }
  if (s.sequence != c->next_to_receive)
    return ACK;
  if (s.flags & (RST | SYN)) {
    c->state = CLOSED;
    return 0;
  }
  if (s.flags & ACK)
    acknowledge(c, s.acknowledgement);
  bool is_done = c->unacknowledged == c->next_to_send;
  c->next_to_receive += s.length + (s.flags & FIN);
  switch (c->state) {
  case SYN_RECEIVED:
    if (is_done)
      c->state = ESTABLISHED;
    break;
  case ESTABLISHED:
    if (s.flags & FIN)
      c->state = CLOSE_WAIT;
    break;
  case FIN_WAIT:
    if (s.flags & FIN)
      c->state = is_done ? TIME_WAIT : LAST_ACK;
    break;
  case LAST_ACK:
    if (is_done)
      c->state = CLOSED;
    break;
  default:
    break;
  }
  return s.length || (s.flags & FIN) ? ACK : 0;
}
