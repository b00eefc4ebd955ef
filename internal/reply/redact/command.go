package redact

import (
	"slices"
	"strings"
)

// longestCommand is how far before an option its program is looked for.
const longestCommand = 120

// passwordOption is an option by which a well-known program takes a password, though its name does not say so.
type passwordOption struct{ option, program string }

var passwordOptions = [...]passwordOption{
	{"-p", "sshpass"}, {"-p", "login"}, {"-p", "mongo"}, {"-P", "sqlcmd"}, {"-a", "redis-cli"}, {"-w", "ldap"},
	{"-u", "curl"}, {"--user", "curl"},
}

// proseWords follow an option that a sentence speaks of.
var proseWords = vocabularyOf(`flag option argument parameter switch to is and or if for in on with when the a as
	instead must can will should was are`)

// optionName returns what an option says of the value after it. The command so far is in before.
func (p *pass) optionName(option, before, value string) name {
	if value == "" || value[0] == '-' || hasAnyPrefix(value, "id=", "type=") { // the last two mount a secret
		return name{}
	}
	command := before[strings.LastIndexAny(before, "&|;")+1:]
	takesPassword := slices.ContainsFunc(passwordOptions[:], func(known passwordOption) bool {
		return known.option == option && strings.Contains(command, known.program)
	})
	if takesPassword {
		_, password, _ := strings.Cut(value, ":")
		if isUser := strings.Contains(option, "-u"); isUser && shapeOf(password) == inert {
			return name{}
		}
		return name{weight: certain}
	}
	spelling := strings.TrimLeft(option, "-")
	first, _, _ := strings.Cut(spelling, "-")
	if len(spelling) < 2 || strings.ContainsAny(spelling, "= ") || switchWords.has(first) || first == "reset" {
		return name{}
	}
	return p.name(spelling)
}

// isJoinedPassword knows the option of mysql -pVALUE.
func isJoinedPassword(option, before string) bool {
	isJoined := len(option) > 2 && strings.HasPrefix(option, "-p")
	return isJoined && (strings.Contains(before, "mysql") || strings.Contains(before, "mariadb"))
}

// option finds the value after a command's option: --db-password VALUE.
func (sc *scanner) option(word span) span {
	s, option := sc.s, word.of(sc.s)
	if isJoinedPassword(option, behind(s, word.from, longestCommand)) {
		return sc.ifCondemned(name{weight: certain}, span{word.from + 2, sc.wordEnds.until(s, word.from, wordStops)})
	}
	if byteAt(s, word.to) != ' ' {
		return span{}
	}
	from := skip(s, word.to, " ")
	if hasAnyPrefix(s[from:], "\\\n", "\\\r") {
		from = skip(s, from+1, blanks)
	}
	value := span{from, sc.wordEnds.until(s, from, wordStops)}
	if isQuote(byteAt(s, from)) {
		value = quotedValue(s, from, from)
	}
	text := strings.TrimRight(ahead(value.of(s), 0, longestShape), ".,`")
	isUsage := consistsOf(text, capitals+"_") || typeNames.has(text) // --token TOKEN
	isProse := proseWords.has(text) || proseWords.has(singular(text))
	if isUsage || isProse || beginsWithPlaceholder(ahead(s, from, longestShape)) {
		return span{}
	}
	return sc.ifCondemned(sc.optionName(option, behind(s, word.from, longestCommand), text), value)
}
