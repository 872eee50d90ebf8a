package clean

import (
	"bytes"
	"unicode/utf8"
)

// A rule looks at line[i:] and returns how many bytes to replace, and with what. Zero leaves the byte alone.
type rule func(line []byte, i int) (length int, with string)

// rules are indexed by the byte that opens them, so ordinary text costs one look-up a byte.
var rules = func() (table [256]rule) {
	for b := range table {
		if (b < ' ' && b != '\t' && b != '\n') || b == 0x7f {
			table[b] = control
		} else if b >= 0xc0 {
			table[b] = typography
		}
	}
	table['\\'], table['#'], table['^'], table['['] = backslash, syslogEscape, caret, bareColour
	table['&'], table['<'] = entity, tag
	return table
}()

// ruled is 1 for each byte that has a rule.
var ruled = func() (table [256]byte) {
	for b, rule := range rules {
		if rule != nil {
			table[b] = 1
		}
	}
	return table
}()

// nextRule returns the first place, from i on, that has a rule. Every byte of a log comes through here, eight at a time.
func nextRule(line []byte, i int) int {
	for ; i+8 <= len(line); i += 8 {
		b := line[i : i+8 : i+8]
		if ruled[b[0]]|ruled[b[1]]|ruled[b[2]]|ruled[b[3]]|ruled[b[4]]|ruled[b[5]]|ruled[b[6]]|ruled[b[7]] != 0 {
			break
		}
	}
	for i < len(line) && ruled[line[i]] == 0 {
		i++
	}
	return i
}

// rewrite appends line to out with one layer of escapes undone. If there is none, it copies nothing.
func rewrite(out, line []byte) (_ []byte, changed bool) {
	copied := 0
	for i := nextRule(line, 0); i < len(line); i = nextRule(line, i+1) {
		length, with := rules[line[i]](line, i)
		if length == 0 {
			continue
		}
		out = append(out, line[copied:i]...)
		if with == "\b" {
			_, size := utf8.DecodeLastRune(out)
			out = out[:len(out)-size]
		} else {
			out = append(out, with...)
		}
		copied, i = i+length, i+length-1
	}
	if copied == 0 {
		return nil, false
	}
	return append(out, line[copied:]...), true
}

func opens(text []byte, prefix string) bool { return bytes.HasPrefix(text, []byte(prefix)) }

// typography undoes what editors and web pages do to spaces, quotes and dashes.
func typography(line []byte, i int) (int, string) {
	r, size := utf8.DecodeRune(line[i:])
	switch {
	case r == '\u00a0', r == '\u202f', r == '\u3000', r >= '\u2000' && r <= '\u200a':
		return size, " "
	case r == '\ufeff', r == '\u00ad', r == '\u2060', r >= '\u200b' && r <= '\u200f':
		return size, ""
	case r == '\u0085', r == '\u2028', r == '\u2029':
		return size, "\n"
	case r == '“', r == '”', r == '„':
		return size, `"`
	case r == '‘', r == '’':
		return size, "'"
	case r == '\u2010', r == '\u2011', r == '\u2212':
		return size, "-"
	case r == '␛', r == '←', r == utf8.RuneError: // what is shown for an escape byte
		if n := colour(line[i+size:]); n > 0 {
			return size + n, ""
		}
	}
	return 0, ""
}
