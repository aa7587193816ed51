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
