// floating point
int main(void) { float x = 1; } // refused: floating
// ----
// the heap
int main(void) { int *p = malloc(4); } // refused: heap
// ----
// recursion
int g(void);
int f(void) { return g(); }
int g(void) { return f(); } // refused: f -> g -> f
// ----
// unions
union u { int a; } x; // refused: union
int main(void) { return x.a; }
// ----
// bit-fields
struct s { int a : 3; } x; // refused: bit-field
int main(void) { return x.a; }
// ----
// variable-length arrays
int main(void) { int n = 2; int a[n]; } // refused: variable-length
// ----
// pointer arithmetic
int main(void) { int a[2], *p = a; return *(p + 1); } // refused: pointer arithmetic
// ----
// no body
int f(void);
int main(void) { return f(); } // refused: no body
// ----
// an entry with a pointer
void f(int *p) { *p = 1; } // refused: pointer
// ----
// a huge array
int a[2000000000]; // refused: 1000000
int main(void) { return a[0]; }
// ----
// a local between calls
//@ property AG f.n = 0 // refused: only during a call
void f(int n) { }
// ----
// a modality in a program
//@ property [f] true // refused: the only modalities
void f(void) { }
int main(void) { }
// ----
// a divisor that varies
//@ property AG 1 / x = 1 // refused: divisor
int main(void) { int x = 1; }
// ----
// re-entry into a program
int main(void) { external_call(); } // refused: needs a contract
// ----
// old with no modality
//@ property AG x = old(x) // refused: can only follow a modality
char x;
void f(void) { }
// ----
// a bound variable that leaves its array
//@ property forall(i in 0..2 : a[i] = 0) // refused: outside 0..1
char a[2];
void f(void) { }
// ----
// a range that depends on the state
//@ property forall(i in 0..x : x >= i) // refused: constants and outer bound variables
char x;
void f(void) { }
// ----
// a quantifier that would have to be written out
//@ property F forall(i in 0..10000000000 : G x != i) // refused: written out
char x;
void f(void) { }

// ----
// an array with no length
int a[]; // refused: this array has no length
int main(void) { return 0; }

// ----
// a struct with no tag
struct { int a; } x;
int main(void) { return x.b; } // refused: struct {...} has no field b

// ----
// a struct that a typedef names
typedef struct { int a; } Pair;
Pair x;
int main(void) { return x.b; } // refused: Pair has no field b

// ----
// a struct that is never defined
struct S x; // refused: struct S is not defined here
int main(void) { return 0; }
