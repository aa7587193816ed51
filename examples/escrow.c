// An escrow. The buyer pays in; the money goes to the seller on confirmation, back to the buyer
// after the deadline, or to whomever the arbiter picks in a dispute.
//
//@ property conserved: AG buyer + seller + held = FUNDS
//@ property never_locked: AG EF held = 0
//@ property final: G (phase = RELEASED -> G phase = RELEASED)
//@ property only_buyer_confirms: AG [confirm(SELLER) ++ confirm(ARBITER)] false
//@ property no_early_refund: [deposit; tick] [reclaim] false
//@ property late_refund: [deposit; tick; tick] <reclaim> buyer = FUNDS
#include <stdbool.h>
#include <stdint.h>

#define FUNDS 10
#define DEADLINE 2

enum party { BUYER, SELLER, ARBITER };
enum { EMPTY, FUNDED, DISPUTED, RELEASED, REFUNDED } phase;
uint8_t buyer = FUNDS, seller, held, age;

static void settle(bool for_seller) {
  if (for_seller) seller += held;
  else buyer += held;
  held = 0;
  phase = for_seller ? RELEASED : REFUNDED;
}

void deposit(uint8_t caller, uint8_t amount) {
  require(caller == BUYER && phase == EMPTY);
  require(amount > 0 && amount <= buyer, "cannot pay that");
  buyer -= amount;
  held = amount;
  phase = FUNDED;
}

void confirm(uint8_t caller) {
  require(caller == BUYER && phase == FUNDED);
  settle(true);
}

void reclaim(uint8_t caller) {
  require(caller == BUYER && phase == FUNDED && age == DEADLINE);
  settle(false);
}

void dispute(uint8_t caller) {
  require((caller == BUYER || caller == SELLER) && phase == FUNDED);
  phase = DISPUTED;
}

void resolve(uint8_t caller, bool for_seller) {
  require(caller == ARBITER && phase == DISPUTED);
  settle(for_seller);
}

// Anyone can let time pass.
void tick(void) {
  if (phase == FUNDED && age < DEADLINE) age++;
}
