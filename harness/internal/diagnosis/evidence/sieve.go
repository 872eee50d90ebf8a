package evidence

import (
	"cmp"
	"encoding/binary"
	"slices"
)

// A sieve keeps, for each word and node, the first and the last few lines that hold the word.
//
// It looks at eight bytes in every few, in a table of the runs of eight with which the words start,
// so most of a log is never compared with anything. Words too short for that are left to the small sources.
type sieve struct {
	words []string
	table []uint16
	// used has a bit for each slot of the table, and unlike the table it fits the processor's first cache.
	used    [1 << tableBits / 64]uint64
	buckets [][]anchor
	piles   map[pileKey]*pile
}

const (
	gram   = 8
	stride = 3
	// ShortestWord is the length below which a word is not looked for in big sources.
	ShortestWord = gram + stride - 1
	tableBits    = 16
	pileEnd      = 12
	mostPiles    = 1024
	window       = 1024
)

type anchor struct {
	// bytes are the word's at the offset, and last its last eight, which rule out most words that only start alike.
	bytes, last  uint64
	word, offset int
}

type pileKey struct {
	word int
	node string
}

type pile struct {
	count int
	slots [2 * pileEnd]slot
}

type slot struct {
	order, number int
	source        Source
	text          []byte
}

// fold reads eight bytes so that a letter's case makes no difference.
func fold(text []byte) uint64 { return binary.LittleEndian.Uint64(text) | 0x2020202020202020 }

func hash(bytes uint64) uint64 { return bytes * 0x9e3779b97f4a7c15 >> (64 - tableBits) }

func newSieve(words []string) *sieve {
	s := &sieve{words: words, table: make([]uint16, 1<<tableBits), buckets: make([][]anchor, 1), piles: map[pileKey]*pile{}}
	for i, word := range words {
		for offset := 0; offset < stride && len(word) >= ShortestWord; offset++ {
			bytes := fold([]byte(word[offset:]))
			at := &s.table[hash(bytes)]
			s.used[hash(bytes)/64] |= 1 << (hash(bytes) % 64)
			if *at == 0 {
				*at, s.buckets = uint16(len(s.buckets)), append(s.buckets, nil)
			}
			s.buckets[*at] = append(s.buckets[*at], anchor{bytes, fold([]byte(word[len(word)-gram:])), i, offset})
		}
	}
	return s
}

// next returns the first place, from i on, at which a word may be.
func (s *sieve) next(text []byte, i int) int {
	for ; i+gram <= len(text); i += stride {
		if slot := hash(fold(text[i : i+gram : i+gram])); s.used[slot/64]>>(slot%64)&1 != 0 {
			break
		}
	}
	return i
}

func (s *sieve) offer(order int, src Source, number int, text []byte) {
	for i := s.next(text, 0); i+gram <= len(text); i = s.next(text, i+stride) {
		bytes := fold(text[i:])
		for _, a := range s.buckets[s.table[hash(bytes)]] {
			word, start := s.words[a.word], i-a.offset
			end := start + len(word)
			if a.bytes == bytes && start >= 0 && end <= len(text) && fold(text[end-gram:]) == a.last && startsWith(text[start:], word) {
				around := text
				if len(text) > 2*window {
					around = text[max(0, i-window):min(len(text), i+window)]
				}
				at := s.pile(a.word, src.Node).next()
				*at = slot{order, number, src, append(at.text[:0], around...)}
			}
		}
	}
}

func startsWith(text []byte, word string) bool {
	for i := range len(word) {
		if text[i]|0x20 != word[i]|0x20 {
			return false
		}
	}
	return true
}

func (s *sieve) pile(word int, node string) *pile {
	key := pileKey{word, node}
	if s.piles[key] == nil && len(s.piles) >= mostPiles {
		key.node = ""
	}
	if s.piles[key] == nil {
		s.piles[key] = &pile{}
	}
	return s.piles[key]
}

// next fills the first half once, then goes round the second.
func (p *pile) next() *slot {
	i := p.count
	p.count++
	if i >= pileEnd {
		i = pileEnd + i%pileEnd
	}
	return &p.slots[i]
}

// lines returns what was kept in a fixed order. A line that holds several words comes once for each.
func (s *sieve) lines() []ordered {
	var lines []ordered
	for _, p := range s.piles {
		for _, at := range p.slots[:min(p.count, len(p.slots))] {
			lines = append(lines, ordered{at.order, NewLine(at.source, at.number, string(at.text))})
		}
	}
	slices.SortFunc(lines, func(x, y ordered) int {
		return cmp.Or(cmp.Compare(x.order, y.order), cmp.Compare(x.line.Text, y.line.Text))
	})
	return lines
}
