package chart

import (
	"cmp"
	"math"
	"slices"
)

// The box that a term graph is drawn in.
const (
	graphWidth  = 380
	graphHeight = 300
)

const (
	mostNodes = 16
	mostEdges = 24
	// A link between two terms that both have this many adds only clutter.
	enoughEdges = 3
)

// A Graph is an island: terms, and the links between them.
type Graph struct {
	Nodes       []Node
	Edges       []Edge
	Top, Height float64 // the part of the box that is used
}

// A Node is a term, by its centre.
type Node struct {
	Word       string
	X, Y, Size float64
}

// An Edge is a link between the nodes at two indexes.
type Edge struct {
	A, B  int
	Width float64
}

// A Link joins two words with a positive strength.
type Link struct {
	A, B     string
	Strength float64
}

// NewGraph lays out as many of the links, given strongest first, as can be read.
func NewGraph(links []Link) Graph {
	var g Graph
	find := func(word string) int {
		return slices.IndexFunc(g.Nodes, func(n Node) bool { return n.Word == word })
	}
	degree := map[string]int{}
	for _, link := range links {
		if min(degree[link.A], degree[link.B]) >= enoughEdges {
			continue
		}
		known := len(g.Nodes)
		for _, word := range []string{link.A, link.B} {
			if find(word) < 0 {
				g.Nodes = append(g.Nodes, Node{Word: word, Size: 11.5})
			}
		}
		if len(g.Nodes) > mostNodes || len(g.Edges) == mostEdges {
			g.Nodes = g.Nodes[:known]
			continue
		}
		degree[link.A]++
		degree[link.B]++
		share := link.Strength / links[0].Strength
		edge := Edge{find(link.A), find(link.B), round(0.7 + 2.6*share)}
		g.Edges = append(g.Edges, edge)
		for _, i := range []int{edge.A, edge.B} {
			g.Nodes[i].Size = round(min(17, g.Nodes[i].Size+1.3*share))
		}
	}
	if len(g.Nodes) > 0 {
		g.relax()
		g.fit()
		g.separate()
		byY := func(a, b Node) int { return cmp.Compare(a.Y, b.Y) }
		g.Top = round(slices.MinFunc(g.Nodes, byY).Y - 14)
		g.Height = round(slices.MaxFunc(g.Nodes, byY).Y + 14 - g.Top)
	}
	return g
}

// hops returns the number of links between each two nodes. Nodes with no path
// between them count as a little farther than most.
func (g Graph) hops() [][]float64 {
	hops := make([][]float64, len(g.Nodes))
	for i := range hops {
		hops[i] = slices.Repeat([]float64{2.6}, len(g.Nodes))
	}
	for _, e := range g.Edges {
		hops[e.A][e.B], hops[e.B][e.A] = 1, 1
	}
	for via := range hops {
		for i := range hops {
			for j := range hops {
				hops[i][j] = min(hops[i][j], hops[i][via]+hops[via][j])
			}
		}
	}
	return hops
}

// relax moves nodes from a spiral until distances follow hops, by stress
// majorization. It uses no chance, so a topic looks the same at every visit.
func (g Graph) relax() {
	for i := range g.Nodes {
		y, x := math.Sincos(2.4 * float64(i))
		g.Nodes[i].X, g.Nodes[i].Y = x*float64(i+1), y*float64(i+1)
	}
	hops := g.hops()
	for range 120 {
		for i := range g.Nodes {
			n := &g.Nodes[i]
			var x, y, total float64
			for j, other := range g.Nodes {
				if j != i {
					weight := 1 / (hops[i][j] * hops[i][j])
					stretch := hops[i][j] / max(1e-6, math.Hypot(n.X-other.X, n.Y-other.Y))
					x += weight * (other.X + (n.X-other.X)*stretch)
					y += weight * (other.Y + (n.Y-other.Y)*stretch)
					total += weight
				}
			}
			n.X, n.Y = x/total, y/total
		}
	}
}

// fit centres the nodes in the box, and stretches them towards its sides.
func (g Graph) fit() {
	left, right, top, bottom := math.Inf(1), math.Inf(-1), math.Inf(1), math.Inf(-1)
	for _, n := range g.Nodes {
		left, right, top, bottom = min(left, n.X), max(right, n.X), min(top, n.Y), max(bottom, n.Y)
	}
	for i := range g.Nodes {
		n := &g.Nodes[i]
		n.X = graphWidth/2 + (n.X-(left+right)/2)*min(130, (graphWidth-70)/(right-left))
		n.Y = graphHeight/2 + (n.Y-(top+bottom)/2)*min(85, (graphHeight-30)/(bottom-top))
	}
}

// separate pushes words that touch apart, up and down, and keeps all in the box.
func (g Graph) separate() {
	for range 60 {
		for i := range g.Nodes {
			n := &g.Nodes[i]
			half := textWidth(n.Word, n.Size) / 2
			for j := range i {
				other := &g.Nodes[j]
				overlap := n.Size + other.Size - 2 - math.Abs(n.Y-other.Y)
				if overlap > 0 && math.Abs(n.X-other.X) < half+textWidth(other.Word, other.Size)/2+8 {
					push := math.Copysign(overlap/2, n.Y-other.Y)
					n.Y, other.Y = n.Y+push, other.Y-push
				}
			}
			n.X = round(min(max(n.X, half), graphWidth-half))
			n.Y = round(min(max(n.Y, n.Size), graphHeight-n.Size))
		}
	}
}
