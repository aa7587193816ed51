// A token with a bug to find: one call creates money. -D FIXED repairs it.
//
//@ property supply: AG balance[0] + balance[1] = SUPPLY
//@ property can_pay_all: <transfer(0, 1, SUPPLY)> balance[1] = SUPPLY
#include <stdbool.h>
#include <stdint.h>

#define SUPPLY 20

uint8_t balance[2] = {SUPPLY, 0};

void transfer(bool from, bool to, uint8_t amount) {
  require(amount <= balance[from]);
#ifdef FIXED
  balance[from] -= amount;
  balance[to] += amount;
#else
  uint8_t gained = balance[to] + amount;
  balance[from] -= amount;
  balance[to] = gained;
#endif
}
