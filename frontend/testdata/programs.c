// each run-time error
// unsafe
//@ property [main] (k < 0 | k > 5)
//@ property EF (error & k = 0) & EF (error & k = 1) & EF (error & k = 2) & EF (error & k = 3) & EF (error & k = 4) & EF (error & k = 5)
int grid[2][2];
int main(void) {
  int k = __VERIFIER_nondet_int(), zero = 0, least = -2147483647 - 1, two = 2;
  switch (k) {
  case 0: return 1 / zero;
  case 1: return least % (zero - 1);
  case 2: return 1 << (30 + two);
  case 3: return 1 >> -two;
  case 4: return grid[0][two];
  case 5: reach_error();
  }
}
// ----
// a skipped operand raises nothing
//@ property [main] r = 8
int main(void) {
  int zero = 0, a[1] = {0};
  int r = (zero && 1 / zero) + (1 || a[zero + 5]) + (zero ? 1 % zero : 7);
}
// ----
// overflow as an error
// overflow: error
// unsafe
//@ property AG (error -> x = 2147483647) & [main] (u = 0 & small = -128)
int main(void) {
  unsigned u = 4294967295u;
  signed char small = 127;
  int x = __VERIFIER_nondet_int();
  u++, small++, x++;
}
// ----
// inputs convert like any value
//@ property [main] (narrow >= -128 & narrow <= 127 & wide >= 0 & flag <= 1)
//@ property <main> narrow = -128 & <main> wide = 4294967295 & <main> (flag = 1 & byte = 255)
//@ property <main> mixed = 4294967295 & [main] mixed != 128
int main(void) {
  int narrow = (signed char)__VERIFIER_nondet_int();
  long long wide = (unsigned)__VERIFIER_nondet_char();
  int flag = (_Bool)__VERIFIER_nondet_int();
  unsigned char byte = __VERIFIER_nondet_char();
  unsigned mixed = __VERIFIER_nondet_char();
}
// ----
// an uninitialised local is any value, anew each time, and keeps it
//@ property <main> (first = 1 & second = 2)
//@ property not_fixed: [main] first = 0
unsigned char first, second;
static unsigned char junk(void) { unsigned char x; assert(x == x); return x; }
int main(void) { first = junk(); second = junk(); }
// ----
// assumptions hide runs, but not an earlier error
// unsafe
//@ property AG x < 9
//@ property not_ended: AF done
int main(void) {
  unsigned char x = __VERIFIER_nondet_uchar();
  assume(x < 9);
  assert(x != 3);
  assume(x != 3);
}
// ----
// the sinks are distinct
//@ property EF aborted & EF done & AG !(aborted & done) & AG (aborted -> AG x = 1)
//@ property [main] x = 2
int x;
static void leave(void) { x = 2; exit(0); }
int main(void) {
  x = 1;
  require(__VERIFIER_nondet_bool());
  leave();
  x = 3;
}
// ----
// pointers alias, and an index is fixed when the pointer is bound
//@ property [main] (a[0] = 11 & a[1] = 7 & x = 2)
int a[2] = {1, 2}, x;
static void both(int *p, int *q) { ++*p; ++*q; }
static void through(int *p) { int *q = p; q[0] += 10; }
int main(void) {
  int i = 0, *p = &a[i];
  i = 1;
  through(p);
  both(&x, &x);
  int *rest = &a[1];
  rest[0] = 7;
}
// ----
// a loop that never ends, beside a counter that never repeats
//@ property not_ending: AF done
//@ property [main] false
int main(void) { for (unsigned n = 0;; n++); }
// ----
// the file's own definition of a built-in wins
//@ property [main] calls = 1
int calls;
void assume(int c) { calls++; }
int main(void) { assume(0); }
// ----
// names with accents, and names of operators
//@ property [main] (größe = 1 & "F" = 2 & "done" = 3)
int größe, F, done;
int main(void) { größe = 1; F = 2; done = 3; }
// ----
// what gcc defines, and what it makes of odd operands and initialisers
/*@
  @ property [main] (size = 4 & standard = 1 & calls = 0 & q.p.b = 0 & q.p.a = 1)
  @*/
//@ property <main> c = 5
#include <assert.h>
#ifndef assert
#error assert is a macro
#endif
struct P { int a, b; };
int calls, standard, seven[7];
int f(void) { return ++calls; }
int main(char c) {
  int size = sizeof(0, seven), a[1] = {[0] = f(), [0] = 7};
  struct P p = {3, 4};
  struct { struct P p; } q = {.p = p, .p.a = 1};
#if __STDC_VERSION__ >= 199901L
  standard = 1;
#endif
}
// ----
// quantifiers and old in a program
//@ property forall(n in 0..4000000000 : [main] (x = n -> y = n + 1))
//@ property exists(n in 0..4000000000 : [main] z = n)
//@ property not_one: exists(n in 0..4000000000 : [main] y = n)
//@ property [main] z = old(z) + 7 & AG (z = 7 -> [main] z = old(z))
//@ property AG x < 9 & G forall(n in 0..9 : (y = n & n > 0 -> X y = n))
unsigned x, y, z;
int main(void) {
  x = __VERIFIER_nondet_uint();
  assume(x < 9);
  y = x + 1;
  z = 7;
}
// ----
// assigning a local to itself reads it
//@ property <main> y = 5
char y;
static void f(void) { char x; x = x; y = x; }
int main(void) { f(); }
