package config

// A Decl is what every table in a file has: a name, and a place.
type Decl struct {
	Name string // empty in a list such as [[hooks]]
	File *File
	// Broken says that the table has mistakes, which have been reported.
	Broken bool

	node *node
}

// At is the position of a key inside the table. If that is not set, it is the
// position of the nearest table around it.
func (d Decl) At(keys ...string) Pos {
	if d.node == nil {
		return Pos{}
	}
	at := d.node
	for _, key := range keys {
		next := at.child(key)
		if next == nil {
			break
		}
		at = next
	}
	return Pos{d.File.Name, at.line}
}

// Has reports whether the table sets the key.
func (d Decl) Has(key string) bool { return d.node != nil && d.node.child(key) != nil }

// Digest changes whenever the table's content does, but not with its layout or comments.
func (d Decl) Digest() string {
	if d.node == nil {
		return ""
	}
	return hash(d.node.appendContent(make([]byte, 0, 512)))
}
