package lineage

import (
	"encoding/base64"
	"encoding/binary"
	"errors"
	"slices"
)

// Long lists of integers are stored as base64, which is a fraction of the size
// of a JSON array and far quicker to read back.

var errList = errors.New("damaged list of numbers")

// Hashes are stored in eight bytes each.
type Hashes []uint64

func (h Hashes) MarshalText() ([]byte, error) {
	raw, err := binary.Append(nil, binary.LittleEndian, []uint64(h))
	return base64.StdEncoding.AppendEncode(nil, raw), err
}

func (h *Hashes) UnmarshalText(text []byte) error {
	raw, err := base64.StdEncoding.AppendDecode(nil, text)
	if err != nil || len(raw)%8 != 0 {
		return errList
	}
	*h = make(Hashes, len(raw)/8)
	_, err = binary.Decode(raw, binary.LittleEndian, []uint64(*h))
	return err
}

// Numbers are a sorted set of article numbers, stored as their differences.
type Numbers []uint64

func (n Numbers) has(number uint64) bool {
	_, found := slices.BinarySearch(n, number)
	return found
}

func (n Numbers) without(number uint64) Numbers {
	if at, found := slices.BinarySearch(n, number); found {
		return slices.Delete(n, at, at+1)
	}
	return n
}

func (n Numbers) MarshalText() ([]byte, error) {
	var raw []byte
	var last uint64
	for _, number := range n {
		raw = binary.AppendUvarint(raw, number-last)
		last = number
	}
	return base64.StdEncoding.AppendEncode(nil, raw), nil
}

func (n *Numbers) UnmarshalText(text []byte) error {
	raw, err := base64.StdEncoding.AppendDecode(nil, text)
	for last := uint64(0); len(raw) > 0 && err == nil; {
		step, size := binary.Uvarint(raw)
		if size <= 0 {
			return errList
		}
		last += step
		raw = raw[size:]
		*n = append(*n, last)
	}
	return err
}
