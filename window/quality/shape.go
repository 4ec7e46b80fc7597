package quality

import (
	"math"

	"github.com/trackerd/trackerd/window/vector"
)

// A Shape says how compact and how far apart clusters are, in Euclidean distance.
type Shape struct {
	// Dunn is in Bezdek and Pal's form with centroids: the least distance between
	// two of them, over twice the greatest mean distance of a cluster from its own.
	Dunn             Score `json:"dunn"`
	DaviesBouldin    Score `json:"davies_bouldin"` // the only one for which less is better
	CalinskiHarabasz Score `json:"calinski_harabasz"`
	IIndex           Score `json:"i_index"` // Maulik and Bandyopadhyay's, to the power 2
}

// Measure returns the shape of clusters of rows, none of them empty. Its time is
// linear in the rows and quadratic in the clusters.
func Measure(vectors *vector.Matrix, clusters [][]int32) Shape {
	if len(clusters) < 2 {
		return Shape{undefined, undefined, undefined, undefined}
	}
	var all []int32
	for _, rows := range clusters {
		all = append(all, rows...)
	}
	dense := make([]float32, vectors.Width)
	overall, overallSquares := spread(vectors, all, vectors.Centroids([][]int32{all}).Row(0), dense)

	centroids, radii := vectors.Centroids(clusters), make([]float64, len(clusters))
	var within, withinSquares, widest float64
	for c, rows := range clusters {
		sum, squares := spread(vectors, rows, centroids.Row(c), dense)
		radii[c] = sum / float64(len(rows))
		within, withinSquares, widest = within+sum, withinSquares+squares, max(widest, radii[c])
	}

	nearest, farthest, overlaps := math.Inf(1), 0.0, 0.0
	for a := range clusters {
		worst := 0.0
		from := origin(centroids.Row(a), dense)
		for b := range clusters {
			if a != b {
				d := from.distance(centroids.Row(b))
				nearest, farthest = min(nearest, d), max(farthest, d)
				worst = max(worst, (radii[a]+radii[b])/d)
			}
		}
		centroids.Row(a).Erase(dense)
		overlaps += worst
	}

	n, k := float64(len(all)), float64(len(clusters))
	index := overall / within * farthest / k
	return Shape{
		Dunn:             Score(nearest / (2 * widest)),
		DaviesBouldin:    Score(overlaps / k),
		CalinskiHarabasz: Score((overallSquares - withinSquares) / (k - 1) / (withinSquares / (n - k))),
		IIndex:           Score(index * index),
	}
}

// spread returns the sum of the rows' distances from a centre, and of their squares.
func spread(vectors *vector.Matrix, rows []int32, centre vector.Vector, dense []float32) (sum, squares float64) {
	from := origin(centre, dense)
	defer centre.Erase(dense)
	for _, row := range rows {
		d := from.distance(vectors.Row(int(row)))
		sum, squares = sum+d, squares+d*d
	}
	return sum, squares
}

// A point is a vector from which many distances are taken.
type point struct {
	dense  []float32
	square float32
}

// origin scatters v into dense, from which the caller must erase it.
func origin(v vector.Vector, dense []float32) point {
	v.Scatter(dense)
	return point{dense, v.Square()}
}

func (p point) distance(v vector.Vector) float64 {
	const rounding = 1e-6 // or copies would seem to lie apart
	if square := float64(p.square + v.Square() - 2*v.Dot(p.dense)); square > rounding {
		return math.Sqrt(square)
	}
	return 0
}

// Cophenetic returns the Pearson correlation, over all pairs of the given rows,
// between their cosine and the number of levels at which they share a cluster.
// Each level gives every row's cluster.
func Cophenetic(vectors *vector.Matrix, rows []int32, levels [][]int) Score {
	dense := make([]float32, vectors.Width)
	var n, sumX, sumY, sumXX, sumYY, sumXY float64
	for i, a := range rows {
		vectors.Row(int(a)).Scatter(dense)
		for _, b := range rows[:i] {
			x, y := float64(vectors.Row(int(b)).Dot(dense)), 0.0
			for _, clusters := range levels {
				if clusters[a] == clusters[b] {
					y++
				}
			}
			n++
			sumX += x
			sumY += y
			sumXX += x * x
			sumYY += y * y
			sumXY += x * y
		}
		vectors.Row(int(a)).Erase(dense)
	}
	return Score((n*sumXY - sumX*sumY) / math.Sqrt((n*sumXX-sumX*sumX)*(n*sumYY-sumY*sumY)))
}
