// A bank that pays before it books the payment, so the receiver can call withdraw again and drain it.
// -D FIXED books first.
//
//@ property no_theft: AG wallet[0] <= 3
//@ property solvent: AG vault = deposit[0] + deposit[1]
#include <stdbool.h>
#include <stdint.h>

uint8_t deposit[2] = {3, 6}, wallet[2], vault = 9;

void pay_in(bool who, uint8_t amount) {
  require(amount <= wallet[who]);
  wallet[who] -= amount;
  deposit[who] += amount;
  vault += amount;
}

void withdraw(bool who) {
  uint8_t amount = deposit[who];
  require(amount > 0 && amount <= vault);
#ifdef FIXED
  deposit[who] = 0;
#endif
  vault -= amount;
  wallet[who] += amount;
  external_call();
#ifndef FIXED
  deposit[who] = 0;
#endif
}
