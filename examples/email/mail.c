// Mail between the few users of one machine. A message goes through its
// sender's outgoing steps and its receiver's incoming ones, which may send
// further messages. mail.uvl says which features go together.

#include <stdbool.h>
#include <stdint.h>

enum { USERS = 3, NOBODY = 255, INBOX_SIZE = 4, MOST_HOPS = 2 };

enum outcome {
  DELIVERED,
  NO_SUCH_USER,
  INBOX_FULL,
  UNREADABLE,
  TOO_MANY_HOPS,
  WOULD_LEAK
};

struct message {
  uint8_t from, to;
  uint16_t text;
#ifdef ENCRYPT
  bool is_encrypted;
  // It was encrypted on some part of its way.
  bool is_secret;
#endif
#ifdef FORWARD
  uint8_t hops;
#endif
};

struct user {
  uint8_t unread;
  uint16_t latest_text;
  // A key of 0 is none. The cipher only stands in for a real one.
  uint16_t own_key;
  uint16_t known_keys[USERS];
  uint8_t forward_to;
  bool is_away;
} users[USERS];

static bool exists(uint8_t user) { return user < USERS; }

#ifdef ENCRYPT
static void encrypt(struct message *m) {
  const uint16_t key = users[m->from].known_keys[m->to];
  if (key == 0)
    return;
  m->text ^= key;
  m->is_encrypted = m->is_secret = true;
}
#endif

#ifdef DECRYPT
static bool decrypt(struct message *m) {
  if (!m->is_encrypted)
    return true;
  const uint16_t key = users[m->to].own_key;
  if (key != users[m->from].known_keys[m->to])
    return false;
  m->text ^= key;
  m->is_encrypted = false;
  return true;
}
#endif

static enum outcome store(const struct message *m) {
  struct user *receiver = &users[m->to];
  if (receiver->unread >= INBOX_SIZE)
    return INBOX_FULL;
  ++receiver->unread;
  receiver->latest_text = m->text;
  return DELIVERED;
}

// Takes a message as far as its receiver, who can then read it.
static enum outcome transfer(struct message *m) {
  if (!exists(m->from) || !exists(m->to))
    return NO_SUCH_USER;
#ifdef ENCRYPT
  encrypt(m);
#if defined(FORWARD) || defined(AUTO_REPLY)
  // Forwarding or quoting must not undo the first sender's encryption.
  if (m->is_secret && !m->is_encrypted)
    return WOULD_LEAK;
#endif
#endif
#ifdef DECRYPT
  if (!decrypt(m))
    return UNREADABLE;
#endif
  return DELIVERED;
}

#ifdef AUTO_REPLY
// The reply quotes the message, and is neither answered nor forwarded.
static void reply_if_away(struct message m) {
  const uint8_t sender = m.from;
  if (!users[m.to].is_away || sender == m.to)
    return;
  m.from = m.to;
  m.to = sender;
  if (transfer(&m) == DELIVERED)
    store(&m);
}
#endif

#ifdef FORWARD
static enum outcome follow_forwards(struct message *m) {
  while (users[m->to].forward_to != NOBODY) {
    if (m->hops == MOST_HOPS)
      return TOO_MANY_HOPS;
    ++m->hops;
    m->from = m->to;
    m->to = users[m->from].forward_to;
    const enum outcome result = transfer(m);
    if (result != DELIVERED)
      return result;
  }
  return DELIVERED;
}
#endif

enum outcome mail_send(uint8_t from, uint8_t to, uint16_t text) {
  struct message m = {.from = from, .to = to, .text = text};
  enum outcome result = transfer(&m);
  if (result != DELIVERED)
    return result;
#ifdef AUTO_REPLY
  reply_if_away(m);
#endif
#ifdef FORWARD
  result = follow_forwards(&m);
#endif
  return result == DELIVERED ? store(&m) : result;
}

// Returns the latest text, or -1 if nothing is unread.
int mail_read(uint8_t user) {
  if (!exists(user) || users[user].unread == 0)
    return -1;
  users[user].unread = 0;
  return users[user].latest_text;
}

enum setting { SET_OWN_KEY, SET_FORWARD, SET_AWAY };

bool mail_configure(uint8_t user, int setting, uint16_t value) {
  if (!exists(user))
    return false;
  switch (setting) {
#ifdef DECRYPT
  case SET_OWN_KEY:
    users[user].own_key = value;
    return true;
#endif
#ifdef FORWARD
  case SET_FORWARD:
    if (value != NOBODY && (value >= USERS || value == user))
      return false;
    users[user].forward_to = (uint8_t)value;
    return true;
#endif
#ifdef AUTO_REPLY
  case SET_AWAY:
    users[user].is_away = value != 0;
    return true;
#endif
  default:
    (void)value;
    return false;
  }
}

#ifdef ENCRYPT
// Lets `user` write to `owner` in secret.
bool mail_share_key(uint8_t owner, uint8_t user) {
  if (!exists(owner) || !exists(user) || users[owner].own_key == 0)
    return false;
  users[user].known_keys[owner] = users[owner].own_key;
  return true;
}
#endif

void mail_reset(void) {
  for (int user = 0; user < USERS; ++user)
    users[user] = (struct user){.forward_to = NOBODY};
}
