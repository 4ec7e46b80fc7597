// Package island finds the significant links between terms, and grows islands
// from them.
package island

// A Variant is one of the paper's two ways to grow islands.
type Variant string

// The paper's variants.
const (
	L Variant = "L" // a document belongs when it holds both terms of a link
	N Variant = "N" // a document belongs when it holds any term
)
