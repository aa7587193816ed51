package diag

import (
	"fmt"
	"unicode/utf8"
)

// DescribeStray says what is wrong with a character that starts no token.
func DescribeStray(r rune) string {
	switch r {
	case 0:
		return "unexpected NUL byte: the file is binary, or UTF-16 without a byte order mark"
	case utf8.RuneError:
		return "these bytes are not UTF-8: save the file as UTF-8"
	}
	return "unexpected character " + quoteRune(r)
}

func quoteRune(r rune) string {
	if r < utf8.RuneSelf {
		return fmt.Sprintf("%q", r)
	}
	return fmt.Sprintf("%#U", r)
}
