package store

import (
	"encoding/binary"
	"errors"
	"math"
	"unsafe"
)

// checkPages has bbolt check its own structure, which checkTree must have passed.
// It must see no commit meanwhile, so where there may be one it takes the writer's turn.
func (s *Store) checkPages() error {
	tx, err := s.db.Begin(!s.db.IsReadOnly())
	if err != nil {
		return err
	}
	first := s.guard(func() error {
		(&Tx{bolt: tx}).checkFreelist()
		return nil
	})
	if first == nil {
		for fault := range tx.Check() {
			if first == nil {
				first = s.damaged(fault)
			}
		}
	}
	return errors.Join(first, tx.Rollback())
}

// bbolt, in its own check too, believes every length and page number that it
// reads. A wrong one can make it loop or fill the memory, which no guard can
// catch. So they are first compared with the file here, by bbolt's format 2.
const (
	headerSize  = 16 // of a page: its number, kind, count of elements, and count of further pages
	elementSize = 16 // in a branch or a leaf

	branchPage   = 0x01
	leafPage     = 0x02
	freelistPage = 0x10

	holdsBucket = 0x01 // the flag of a leaf's element
	bucketSize  = 16   // its root's number, and its sequence; with no root, a leaf follows

	metaFreelistAt = headerSize + 32
	metaCommitAt   = headerSize + 48
)

// A region is part of the file. To read beyond it is to have found damage.
type region []byte

func (r region) part(at, size uint64) region {
	if at > uint64(len(r)) || size > uint64(len(r))-at {
		broken("a page claims more bytes than it has")
	}
	return r[at : at+size]
}

func (r region) uint16(at uint64) uint64 { return uint64(binary.NativeEndian.Uint16(r.part(at, 2))) }
func (r region) uint32(at uint64) uint64 { return uint64(binary.NativeEndian.Uint32(r.part(at, 4))) }
func (r region) uint64(at uint64) uint64 { return binary.NativeEndian.Uint64(r.part(at, 8)) }

func (r region) kind() uint64  { return r.uint16(8) }
func (r region) count() uint64 { return r.uint16(10) }

// A pageFile hands out each page of a transaction once.
type pageFile struct {
	data     region
	pageSize uint64
	claimed  []bool
}

func (tx *Tx) pageFile() pageFile {
	info, size := tx.bolt.DB().Info(), tx.bolt.Size()
	data := unsafe.Slice((*byte)(unsafe.Add(nil, info.Data)), size) // the memory map, which tx holds in place
	return pageFile{data, uint64(info.PageSize), make([]bool, size/int64(info.PageSize))}
}

// claim returns the numbered page with the further pages that belong to it.
func (f pageFile) claim(number uint64) region {
	if number >= uint64(len(f.claimed)) {
		broken("page %d is beyond the file", number)
	}
	header := f.data.part(number*f.pageSize, headerSize)
	if header.uint64(0) != number {
		broken("page %d bears another's number", number)
	}
	length := 1 + header.uint32(12)
	page := f.data.part(number*f.pageSize, length*f.pageSize)
	for n := number; n < number+length; n++ {
		if f.claimed[n] {
			broken("page %d is used twice", n)
		}
		f.claimed[n] = true
	}
	return page
}

// checkTree reads the layout of every page that holds records or leads to them.
func (tx *Tx) checkTree() {
	f := tx.pageFile()
	f.checkBelow(f.claim(uint64(tx.bolt.Cursor().Bucket().Root())))
}

func (f pageFile) checkBelow(page region) {
	if page.kind() != branchPage {
		f.checkLeaf(page)
		return
	}
	for i := range page.count() {
		at := headerSize + i*elementSize
		page.part(at+page.uint32(at), page.uint32(at+4)) // the key
		f.checkBelow(f.claim(page.uint64(at + 8)))
	}
}

func (f pageFile) checkLeaf(page region) {
	if page.kind() != leafPage {
		broken("a page of records is marked as another kind")
	}
	for i := range page.count() {
		at := headerSize + i*elementSize
		flags := page.uint32(at)
		keyAt := at + page.uint32(at+4)
		keySize := page.uint32(at + 8)
		valueSize := page.uint32(at + 12)
		value := page.part(keyAt+keySize, valueSize)
		if flags&holdsBucket == 0 {
			continue
		}
		if root := value.uint64(0); root != 0 {
			f.checkBelow(f.claim(root))
		} else {
			f.checkLeaf(value.part(bucketSize, valueSize-bucketSize))
		}
	}
}

// checkFreelist reads the list of free pages. No commit may come meanwhile.
func (tx *Tx) checkFreelist() {
	f, commit := tx.pageFile(), uint64(tx.bolt.ID())
	if tx.bolt.Writable() {
		commit--
	}
	meta := f.data.part(commit%2*f.pageSize, f.pageSize)
	if meta.uint64(metaCommitAt) != commit { // a backup has its last commit first, odd or even
		meta = f.data.part((commit+1)%2*f.pageSize, f.pageSize)
	}
	if meta.uint64(metaFreelistAt) == math.MaxUint64 {
		return // bbolt's repair tool has dropped the list
	}
	page := f.claim(meta.uint64(metaFreelistAt))
	first, count := uint64(headerSize), page.count()
	if count == math.MaxUint16 { // the real count comes first
		first = headerSize + 8
		count = page.uint64(headerSize)
	}
	// The list is sized, to the next whole page, before its own pages are taken out of it.
	length := uint64(len(page)) / f.pageSize
	if page.kind() != freelistPage || length-1 > (headerSize+8*(1+count+length))/f.pageSize {
		broken("the list of free pages has the wrong kind or length")
	}
	for i := range count {
		if free := page.uint64(first + 8*i); free < 2 || free >= uint64(len(f.claimed)) {
			broken("the free page %d is not one for records", free)
		}
	}
}
