package random

import (
	"fmt"
	"strings"
)

// Reentrant returns a Mini-C contract that uses external_call(), and the same contract with the callback
// written out to some depth: there an inner call saves the globals, and restores them if it reverts.
func Reentrant(seed, depth int) (builtIn, writtenOut string) {
	r := New(seed)
	var head strings.Builder
	for value := range 4 {
		fmt.Fprintf(&head, "//@ property EF (a = %d & b != %d)\n//@ property <f> (a = %[1]d | b = 3)\n//@ property AG (b = %[1]d -> EX a = b)\n", value, r.IntN(4))
	}
	head.WriteString("unsigned char a, b = 1;\n")
	var bodies [2]string
	for i := range bodies {
		statements := make([]string, 4)
		for j := range statements {
			statements[j] = Pick(r, "a = (a + 1) % 4;", "b = (b + a) % 4;", "b = mine;", "a = (a + n) % 4;", "if (a != mine) b = 3;",
				"REQUIRE(a < 2)", "REQUIRE(n || b != 1)", "REQUIRE(a == mine)", "assert(a < 3 || b != 2);", "if (n) CALL")
		}
		if i == 0 {
			statements[r.IntN(3)] = "CALL"
		}
		bodies[i] = "(_Bool n) { unsigned char mine = a; " + strings.Join(statements, " ")
	}
	entries := "void f" + bodies[0] + " }\nvoid g" + bodies[1] + " }\n"
	const require = "#define REQUIRE(c) require(c);\n"
	builtIn = head.String() + require + "#define CALL external_call();\n" + entries

	writtenOut = head.String() + "#define REQUIRE(c) if (!(c)) return 0;\n#define CALL ;\n"
	for level := depth; level > 0; level-- {
		writtenOut += fmt.Sprintf(`static _Bool f%[1]d%[2]s return 1; }
static _Bool g%[1]d%[3]s return 1; }
static void callback%[1]d(void) {
  while (__VERIFIER_nondet_bool()) {
    unsigned char old_a = a, old_b = b;
    if (!(__VERIFIER_nondet_bool() ? f%[1]d(__VERIFIER_nondet_bool()) : g%[1]d(__VERIFIER_nondet_bool()))) a = old_a, b = old_b;
  }
}
#undef CALL
#define CALL callback%[1]d();
`, level, bodies[0], bodies[1])
	}
	return builtIn, writtenOut + "#undef REQUIRE\n" + require + entries
}
