// a step is a whole call
//@ property AG a = b & AX a <= 1 & EX a = 0 & AG !done
//@ property AG (error -> a = 2 & AX error & [step] false)
//@ property [undone] false & <spin(0)> true & [spin(1)] false
//@ property not_forced: AF a = 1
// unsafe
unsigned char a, b;
static void dirty(void) { b = 9; }
void step(void) { a++; assert(a < 3); b++; }
void undone(void) { dirty(); revert(); }
void spin(_Bool forever) { while (forever) dirty(); }
// ----
// a stuck contract repeats its state, and only then
//@ property AX n = 1 & AF n = 2 & F G n = 2 & AG (n = 2 -> EX n = 2)
//@ property not_early: EG n < 2
char n;
void up(void) { assume(n < 2); n++; }
// ----
// a modality's own assignments are no steps
//@ property <n := 7; twice> n = 14 & AG n = 0 & G n = 0
char n;
void twice(void) { n *= 2; }
// ----
// exit ends the call, and a static local lasts
//@ property <f; f> (f.count = 2 & after = 0)
unsigned char after;
static void leave(void) { exit(0); }
void f(void) { static unsigned char count; count++; leave(); after = 1; }
// ----
// a property about every argument
//@ property AG forall(n in 1..4000000000 : [withdraw(0, n)] bal[0] = old(bal[0]) - n)
//@ property not_both: AG forall(n in 1..4000000000 : forall(i in 0..1 : [withdraw(0, n)] bal[i] = old(bal[i]) - n))
//@ property AG (bal[1] > 0 -> exists(n in 1..4000000000 : <withdraw(1, n)> bal[1] = 0))
//@ property [withdraw] AG bal[0] <= old(bal[0])
//@ property [withdraw(0, 3)] <withdraw(0, old(bal[0]) - 3)> (bal[0] = 0 & old(bal[0]) = 6)
//@ property forall(i in 0..1 : forall(j in i + 1..1 : bal[i] > bal[j])) & !exists(i in 1..0 : true)
unsigned bal[2] = {9, 5};
void withdraw(_Bool who, unsigned n) { require(n <= bal[who]); bal[who] -= n; }
// ----
// an inner revert undoes only the inner call, and exit ends only that
//@ property AG (spoilt = 0 & kept = 1) & <outer> n = 2 & <outer> n = 0 & [outer] after = 1
unsigned char n, spoilt, kept = 1, after, inside;
static int leave(void) { exit(0); }
void outer(void) { require(!inside); inside = 1; external_call(); inside = 0; after = 1; }
void bump(void) { require(inside && n < 2); n++; kept = leave(); }
void spoil(void) { spoilt = 1; revert(); }
// ----
// an inner error is an error
// unsafe
//@ property AG !inside & AG (error -> n = 0)
unsigned char inside, n;
void outer(void) { inside = 1; external_call(); inside = 0; }
void inner(void) { n = 1; assert(!inside); n = 0; }
// ----
// each depth has its own locals, and all share the static ones
//@ property AG ok & EF f.deepest = 2 & AG f.deepest <= 2
_Bool ok = 1;
static void set(char *p, char value) { *p = value; }
void f(char mine) {
  static char depth, deepest;
  char copy;
  set(&copy, mine);
  if (++depth > deepest) deepest = depth;
  external_call();
  depth--;
  if (copy != mine) ok = 0;
}
// ----
// checked arithmetic
// overflow: revert
//@ property [add(56)] false & <add(55)> small = 255 & [sub(1)] false & [mul] false & [negate] false
//@ property [store(256)] false & [store(-1)] false & <store(255)> small = 255 & <cut(257)> small = 1
//@ property [pass(300)] false & [give] false & [literal] false & <truth(2)> flag & [input] small < 200
unsigned char small = 200;
unsigned wide;
int big = 2000000000;
_Bool flag;
static void take(unsigned char c) { small = c; }
static signed char result(void) { return small; }
void add(unsigned char n) { small += n; }
void sub(unsigned n) { wide = wide - n; }
void mul(void) { big = big * 2 / 2; }
void negate(void) { wide = -(wide + 1); }
void store(int n) { small = n; }
void cut(int n) { small = (unsigned char)n; }
void pass(int n) { take(n); }
void give(void) { result(); }
void literal(void) { unsigned char c = 256; }
void truth(int n) { flag = n; }
void input(void) { int n = __VERIFIER_nondet_int(); assume(n < 200 || n > 255); small = n; }
