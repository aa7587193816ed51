// A grant that vests in equal parts, and that its owner can revoke. Only what has not vested goes back.
//
//@ property bounded: AG paid + returned <= GRANT
//@ property cliff: AG (month < CLIFF -> paid = 0)
//@ property all_paid_out: AG EF paid + returned = GRANT
//@ property vested_is_safe: AG (month = MONTHS & !revoked -> [revoke] returned = 0)
//@ property release_pays: AG [release] paid > old(paid)
//@ property no_way_back: AG forall(m in 0..MONTHS : (month = m -> AX month >= m))
#include <stdbool.h>
#include <stdint.h>

#define GRANT 1000
#define MONTHS 12
#define CLIFF 3

uint8_t month;
uint16_t paid, returned;
bool revoked;

static uint16_t vested(void) {
  if (revoked) return GRANT - returned;
  return month < CLIFF ? 0 : GRANT * month / MONTHS;
}

void next_month(void) {
  if (month < MONTHS) month++;
}

void release(void) {
  require(vested() > paid, "nothing is due");
  paid = vested();
}

void revoke(void) {
  require(!revoked);
  returned = GRANT - vested();
  revoked = true;
}
