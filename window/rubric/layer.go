package rubric

import (
	"sync"

	"github.com/trackerd/trackerd/window/vector"
)

// layer builds the paper's layers, from the closest up, and returns the last.
func layer(vectors *vector.Matrix, thresholds []float64, kind Layers) []group {
	groups := make([]group, vectors.Len())
	for i := range groups {
		groups[i].rows = []int32{int32(i)}
	}
	for _, threshold := range thresholds {
		members := make([][]int32, len(groups))
		for i, g := range groups {
			members[i] = g.rows
		}
		var joined [][]int32
		if kind == Plain {
			joined = joinedByRows(members, components(vectors, threshold), vectors.Len())
		} else {
			centroids := vectors.Sums(members)
			for i := range centroids.Len() {
				centroids.Row(i).Normalize()
			}
			joined = components(centroids, threshold)
		}
		above := make([]group, len(joined))
		for i, parts := range joined {
			above[i] = unite(vector.Pick(groups, parts))
		}
		groups = above
	}
	return withoutSingles(groups)
}

// unite returns the group that is made of the parts.
func unite(parts []group) group {
	if len(parts) == 1 {
		return parts[0]
	}
	whole := group{children: withoutSingles(parts)}
	for _, part := range parts {
		whole.rows = append(whole.rows, part.rows...)
	}
	return whole
}

// withoutSingles returns the groups of more than one article.
func withoutSingles(groups []group) []group {
	var kept []group
	for _, g := range groups {
		if len(g.rows) > 1 {
			kept = append(kept, g)
		}
	}
	return kept
}

// joinedByRows returns the sets of groups that the components of their rows join.
func joinedByRows(groups, components [][]int32, rows int) [][]int32 {
	home, f := homes(groups, rows), forest(upTo(len(groups)))
	for _, members := range components {
		for _, row := range members {
			f.join(home[members[0]], home[row])
		}
	}
	return f.trees()
}

// components returns the connected components of the graph that joins rows
// whose cosine reaches the threshold.
func components(vectors *vector.Matrix, threshold float64) [][]int32 {
	const rounding = 1e-5 // so that copies meet a threshold of 1
	f := forest(upTo(vectors.Len()))
	var joining sync.Mutex
	depth := max(exactRows*exactRows/vectors.Len(), minDepth)
	vector.NewIndex(vectors, depth).Search(vectors, func(row int, cosines vector.Vector) {
		joining.Lock()
		defer joining.Unlock()
		for _, c := range cosines {
			if c.Value >= float32(threshold-rounding) {
				f.join(int32(row), c.Index)
			}
		}
	})
	return f.trees()
}
