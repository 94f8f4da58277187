/* The command interpreter of a smart card that signs, in the manner of the WAP
 * Identity Module: one command in, and one status out. Its cryptography is a
 * toy.
 *
 *   gbt generate smart_card.c --init card_init --step card_command -o tests
 */

#include <stdbool.h>
#include <stdint.h>

enum instruction {
  CARD_RESET = 0x01,
  VERIFY = 0x20,
  VERIFY_CHECK = 0x21,
  MSE_RESTORE = 0x22,
  MSE_SET = 0x23,
  CHANGE_PIN = 0x24,
  DISABLE_PIN = 0x26,
  ENABLE_PIN = 0x28,
  ENCIPHER = 0x2a,
  DECIPHER = 0x2b,
  UNBLOCK_PIN = 0x2c,
  CHECKSUM = 0x2d,
  VERIFY_SIGNATURE = 0x2e,
  COMPUTE_SIGNATURE = 0x2f,
  DERIVE_SECRET = 0x41,
  ASK_RANDOM = 0x84,
  SELECT_FILE = 0xa4,
  READ_BINARY = 0xb0,
  GET_RESPONSE = 0xc0,
  UPDATE_BINARY = 0xd6
};

enum status {
  ANSWER_TO_RESET = 0x3b00,
  RESULT_WAITING = 0x6100,
  TRIES_LEFT = 0x63c0,
  WRONG_ENVIRONMENT = 0x6600,
  WRONG_LENGTH = 0x6700,
  NOT_AUTHORISED = 0x6982,
  BLOCKED = 0x6983,
  CONDITIONS_UNMET = 0x6985,
  NO_FILE_SELECTED = 0x6986,
  WRONG_DATA = 0x6a80,
  FILE_NOT_FOUND = 0x6a82,
  NO_SUCH_REFERENCE = 0x6a88,
  WRONG_OFFSET = 0x6b00,
  UNKNOWN_INSTRUCTION = 0x6d00,
  UNKNOWN_CLASS = 0x6e00,
  NOTHING_WAITING = 0x6f00,
  DONE = 0x9000
};

enum { ISO_CLASS = 0x00, NATIVE_CLASS = 0x80 };
enum { PIN_G, PIN_NR, NUM_PINS };
enum { PIN_TRIES = 3, PUK_TRIES = 10 };
enum { PUBLIC_FILE, PRIVATE_FILE, KEY_FILE, NO_FILE, FILE_SIZE = 8 };
enum { TRANSPORT_KEY = 0x11, SIGNING_KEY = 0x12 };
enum pin_state { UNVERIFIED, VERIFIED, DISABLED };
enum environment { NO_ENVIRONMENT, TRANSPORT, SIGNATURE };
/* What MSE_SET sets. */
enum setting { PRIVATE_KEY, SIGNER_KEY, CIPHER_KEY, CHECKSUM_LENGTH };

struct command {
  uint8_t kind;
  enum instruction instruction;
  uint8_t p1, p2, length;
  uint16_t data, new_data;
};

struct pin {
  enum pin_state state;
  uint16_t value, puk;
  uint8_t tries, puk_tries;
};

struct security {
  enum environment environment;
  /* Each is 0 until it is set. */
  uint8_t private_key, checksum_length;
  bool has_signer_key, has_cipher_key, has_secret;
};

struct card {
  struct pin pins[NUM_PINS];
  struct security security;
  uint8_t selected, files[NO_FILE][FILE_SIZE];
  /* For a GET_RESPONSE that follows at once. */
  uint8_t waiting;
  uint16_t result;
};

/* File system */

static bool is_open(const struct pin *pin) {
  return pin->state == VERIFIED || pin->state == DISABLED;
}

static int select_file(struct card *card, const struct command *c) {
  if (c->p1 != 0 || c->length != 2)
    return WRONG_LENGTH;
  if (c->data < 0x4400 || c->data >= 0x4400 + NO_FILE)
    return FILE_NOT_FOUND;
  card->selected = (uint8_t)(c->data - 0x4400);
  return DONE;
}

static int check_access(const struct card *card, const struct command *c,
                        bool writes) {
  if (card->selected >= NO_FILE)
    return NO_FILE_SELECTED;
  if (card->selected == KEY_FILE ||
      ((writes || card->selected == PRIVATE_FILE) &&
       !is_open(&card->pins[PIN_G])))
    return NOT_AUTHORISED;
  if (c->p2 >= FILE_SIZE)
    return WRONG_OFFSET;
  if (c->length == 0 || c->length > 2 || c->p2 + c->length > FILE_SIZE)
    return WRONG_LENGTH;
  return DONE;
}

static int give(struct card *card, unsigned result, uint8_t length) {
  card->result = (uint16_t)result;
  card->waiting = length;
  return RESULT_WAITING | length;
}

static int read_binary(struct card *card, const struct command *c) {
  const int status = check_access(card, c, false);
  if (status != DONE)
    return status;
  const uint8_t *from = &card->files[card->selected][c->p2];
  return give(card, c->length == 2 ? from[0] << 8 | from[1] : from[0],
              c->length);
}

static int update_binary(struct card *card, const struct command *c) {
  const int status = check_access(card, c, true);
  if (status != DONE)
    return status;
  uint8_t *to = &card->files[card->selected][c->p2];
  if (c->length == 2)
    *to++ = (uint8_t)(c->data >> 8);
  *to = (uint8_t)c->data;
  return DONE;
}

/* Cardholder verification */

static bool is_valid_pin(uint16_t value) {
  return value >= 1000 && value <= 9999;
}

static int present(struct pin *pin, uint16_t value) {
  if (pin->tries == 0 || pin->puk_tries == 0)
    return BLOCKED;
  if (value == pin->value) {
    pin->tries = PIN_TRIES;
    return DONE;
  }
  --pin->tries;
  if (pin->state == VERIFIED || pin->tries == 0)
    pin->state = UNVERIFIED;
  return TRIES_LEFT | pin->tries;
}

static int unblock(struct pin *pin, const struct command *c) {
  if (pin->puk_tries == 0)
    return BLOCKED;
  if (!is_valid_pin(c->new_data))
    return WRONG_DATA;
  if (c->data != pin->puk)
    return TRIES_LEFT | --pin->puk_tries;
  pin->value = c->new_data;
  pin->tries = PIN_TRIES;
  pin->puk_tries = PUK_TRIES;
  pin->state = VERIFIED;
  return DONE;
}

static int verify_holder(struct card *card, const struct command *c) {
  if (c->p2 >= NUM_PINS)
    return NO_SUCH_REFERENCE;
  struct pin *pin = &card->pins[c->p2];
  if (c->instruction == UNBLOCK_PIN)
    return unblock(pin, c);
  if (c->instruction == VERIFY_CHECK) {
    if (is_open(pin) && pin->tries > 0)
      return DONE;
    return pin->tries == 0 ? BLOCKED : TRIES_LEFT | pin->tries;
  }
  if ((pin->state == DISABLED) != (c->instruction == ENABLE_PIN) ||
      (c->instruction == DISABLE_PIN && c->p2 == PIN_NR))
    return CONDITIONS_UNMET;
  if (c->instruction == CHANGE_PIN && !is_valid_pin(c->new_data))
    return WRONG_DATA;
  const int status = present(pin, c->data);
  if (status != DONE)
    return status;
  if (c->instruction == CHANGE_PIN)
    pin->value = c->new_data;
  pin->state = c->instruction == DISABLE_PIN ? DISABLED : VERIFIED;
  return DONE;
}

/* Security environment */

static int restore(struct security *s, const struct command *c) {
  if (c->p2 != TRANSPORT && c->p2 != SIGNATURE)
    return WRONG_ENVIRONMENT;
  if (s->environment != c->p2) {
    const struct security cleared = {.environment = (enum environment)c->p2};
    *s = cleared;
  }
  return DONE;
}

static int set(struct security *s, const struct command *c) {
  if (s->environment == NO_ENVIRONMENT)
    return WRONG_ENVIRONMENT;
  if (s->environment == SIGNATURE &&
      (c->p1 == CIPHER_KEY || c->p1 == CHECKSUM_LENGTH))
    return WRONG_DATA;
  switch (c->p1) {
  case PRIVATE_KEY:
    if (c->p2 == 0)
      return WRONG_DATA;
    s->private_key = c->p2;
    return DONE;
  case SIGNER_KEY:
    s->has_signer_key = true;
    return DONE;
  case CIPHER_KEY:
    s->has_cipher_key = true;
    return DONE;
  case CHECKSUM_LENGTH:
    if (c->p2 < 1 || c->p2 > 2)
      return WRONG_LENGTH;
    s->checksum_length = c->p2;
    return DONE;
  default:
    return WRONG_DATA;
  }
}

static int derive_secret(struct card *card) {
  struct security *s = &card->security;
  if (!is_open(&card->pins[PIN_G]))
    return NOT_AUTHORISED;
  if (s->environment != TRANSPORT)
    return WRONG_ENVIRONMENT;
  if (!s->has_cipher_key)
    return CONDITIONS_UNMET;
  s->has_secret = true;
  return DONE;
}

/* Security operations */

static bool has_own_key(const struct security *s) {
  return (s->environment == TRANSPORT && s->private_key == TRANSPORT_KEY) ||
         (s->environment == SIGNATURE && s->private_key == SIGNING_KEY);
}

static int sign(struct card *card, const struct command *c) {
  const struct security *s = &card->security;
  if (s->environment == NO_ENVIRONMENT || s->private_key == 0)
    return CONDITIONS_UNMET;
  if (!has_own_key(s))
    return NO_SUCH_REFERENCE;
  if (!((s->environment == TRANSPORT && is_open(&card->pins[PIN_G])) ||
        (s->environment == SIGNATURE && card->pins[PIN_NR].state == VERIFIED)))
    return NOT_AUTHORISED;
  /* Each signature that binds its holder takes the PIN anew. */
  if (s->environment == SIGNATURE)
    card->pins[PIN_NR].state = UNVERIFIED;
  return give(card, c->data ^ s->private_key * 0x101u, 2);
}

static int operate(struct card *card, const struct command *c) {
  const struct security *s = &card->security;
  if (c->length != 2)
    return WRONG_LENGTH;
  switch (c->instruction) {
  case ENCIPHER:
    if (s->environment != TRANSPORT || !s->has_cipher_key)
      return CONDITIONS_UNMET;
    return give(card, c->data + 0x1357u, 2);
  case DECIPHER:
    if (s->environment != TRANSPORT || !has_own_key(s))
      return CONDITIONS_UNMET;
    if (!is_open(&card->pins[PIN_G]))
      return NOT_AUTHORISED;
    return give(card, c->data - 0x1357u, 2);
  case CHECKSUM:
    if (!s->has_secret || !s->has_cipher_key || s->checksum_length == 0)
      return CONDITIONS_UNMET;
    return give(card, c->data % 251u, s->checksum_length);
  case VERIFY_SIGNATURE:
    if (!s->has_signer_key)
      return CONDITIONS_UNMET;
    return (c->data ^ 0x5aa5) == c->new_data ? DONE : WRONG_DATA;
  default:
    return sign(card, c);
  }
}

/* The interpreter */

static int get_response(const struct card *card, const struct command *c,
                        uint8_t waiting, uint16_t *response) {
  if (waiting == 0)
    return NOTHING_WAITING;
  if (c->length != waiting || waiting > 2)
    return WRONG_LENGTH;
  *response = card->result;
  return DONE;
}

static int reset(struct card *card) {
  const struct security none = {NO_ENVIRONMENT, 0, 0, false, false, false};
  for (int i = 0; i < NUM_PINS; i++)
    if (card->pins[i].state == VERIFIED)
      card->pins[i].state = UNVERIFIED;
  card->security = none;
  card->selected = NO_FILE;
  return ANSWER_TO_RESET;
}

void card_init(struct card *card) {
  const struct card issued = {
      .pins = {{UNVERIFIED, 1234, 48151, PIN_TRIES, PUK_TRIES},
               {UNVERIFIED, 8642, 62342, PIN_TRIES, PUK_TRIES}}};
  *card = issued;
  reset(card);
}

/* Returns the status. GET_RESPONSE also fills in the response. */
int card_command(struct card *card, struct command c, uint16_t *response) {
  const uint8_t waiting = card->waiting;
  card->waiting = 0;
  if (c.instruction == CARD_RESET)
    return reset(card);
  if (c.kind != (c.instruction == GET_RESPONSE ? ISO_CLASS : NATIVE_CLASS))
    return UNKNOWN_CLASS;
  switch (c.instruction) {
  case SELECT_FILE:
    return select_file(card, &c);
  case READ_BINARY:
    return read_binary(card, &c);
  case UPDATE_BINARY:
    return update_binary(card, &c);
  case VERIFY:
  case VERIFY_CHECK:
  case CHANGE_PIN:
  case DISABLE_PIN:
  case ENABLE_PIN:
  case UNBLOCK_PIN:
    return verify_holder(card, &c);
  case MSE_RESTORE:
    return restore(&card->security, &c);
  case MSE_SET:
    return set(&card->security, &c);
  case DERIVE_SECRET:
    return derive_secret(card);
  case ENCIPHER:
  case DECIPHER:
  case CHECKSUM:
  case VERIFY_SIGNATURE:
  case COMPUTE_SIGNATURE:
    return operate(card, &c);
  case ASK_RANDOM:
    return c.length == 0 || c.length > 2 ? WRONG_LENGTH
                                         : give(card, 0x4d2u, c.length);
  case GET_RESPONSE:
    return response ? get_response(card, &c, waiting, response) : WRONG_DATA;
  default:
    return UNKNOWN_INSTRUCTION;
  }
}
