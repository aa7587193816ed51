package vacuity

import "regexp"

type spelling struct {
	own    *regexp.Regexp
	common string
}

func spell(own, common string) spelling { return spelling{regexp.MustCompile(own), common} }

// spellings has the operators that a language writes in its own way. If one binds in another way too, sameClaim notices.
var spellings = map[string][]spelling{
	"ispl": {spell(`^(LTL|CTL\*) `, ""), spell(`\band\b`, "&"), spell(`\bor\b`, "|"), spell(`(^|[^<])< ?(\w+) ?>`, "$1<<$2>>")},
	"rm":   {spell(`~`, "!"), spell(`(<?)=>`, "$1->")},
}

// respell puts a property's text into the common syntax, as far as that is a matter of signs.
func respell(text, language string) string {
	for _, s := range spellings[language] {
		text = s.own.ReplaceAllString(text, s.common)
	}
	return text
}
