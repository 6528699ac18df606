package discovery

import (
	"cmp"
	"fmt"
	"hash/fnv"
	"io"
	"math/rand/v2"
	"slices"
	"strconv"
	"strings"
)

// Shard is part Index of Total, counted from 1. The zero Shard is the whole.
type Shard struct{ Index, Total int }

// UnmarshalText reads "2/4".
func (s *Shard) UnmarshalText(text []byte) error {
	index, total, _ := strings.Cut(string(text), "/")
	i, indexErr := strconv.Atoi(index)
	n, totalErr := strconv.Atoi(total)
	if indexErr != nil || totalErr != nil || i < 1 || i > n {
		return fmt.Errorf("expected i/n with i from 1 to n, such as 2/4, but got %q", text)
	}
	*s = Shard{i, n}
	return nil
}

func (s Shard) String() string { return fmt.Sprintf("%d/%d", s.Index, s.Total) }

// Deal returns the shard's share of sorted files, dealt round-robin.
func (s Shard) Deal(files []File) []File {
	if s.Total == 0 {
		return files
	}
	var share []File
	for i, f := range files {
		if i%s.Total == s.Index-1 {
			share = append(share, f)
		}
	}
	return share
}

// Shuffled orders files by seed. A file's rank depends on the seed and its own name
// alone, so any subset, in any checkout, keeps its order.
func Shuffled(files []File, seed uint64, cwd string) []File {
	ranks := make(map[string]uint64, len(files))
	for _, f := range files {
		name := fnv.New64a()
		_, _ = io.WriteString(name, Display(f.Entry, cwd)) // A hash never fails.
		ranks[f.Entry] = rand.NewPCG(seed, name.Sum64()).Uint64()
	}
	return slices.SortedFunc(slices.Values(files), func(a, b File) int { return cmp.Compare(ranks[a.Entry], ranks[b.Entry]) })
}
