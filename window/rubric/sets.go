package rubric

// upTo returns the numbers below n.
func upTo(n int) []int32 {
	numbers := make([]int32, n)
	for i := range numbers {
		numbers[i] = int32(i)
	}
	return numbers
}

// homes returns which of the sets holds each number below n.
func homes(sets [][]int32, n int) []int32 {
	homes := make([]int32, n)
	for s, set := range sets {
		for _, member := range set {
			homes[member] = int32(s)
		}
	}
	return homes
}

// A forest holds each node's parent. A root is the least node of its tree, so
// the order of the joins does not show in the result.
type forest []int32

func (f forest) root(node int32) int32 {
	for f[node] != node {
		f[node] = f[f[node]]
		node = f[node]
	}
	return node
}

func (f forest) join(a, b int32) {
	a, b = f.root(a), f.root(b)
	f[max(a, b)] = min(a, b)
}

func (f forest) trees() [][]int32 {
	var trees [][]int32
	places := make([]int, len(f))
	for i := range f {
		node := int32(i)
		root := f.root(node)
		if root == node {
			places[root] = len(trees)
			trees = append(trees, nil)
		}
		trees[places[root]] = append(trees[places[root]], node)
	}
	return trees
}
