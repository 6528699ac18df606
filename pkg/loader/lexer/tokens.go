package lexer

import "iter"

// TokenStarts yields the byte offset of each token.
func TokenStarts(code string) iter.Seq[int] {
	return func(yield func(int) bool) {
		s := newScanner(code)
		for t := s.next(); t.kind != end && yield(s.pos-len(t.raw)); {
			t = s.next()
		}
	}
}
