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

// hashes are stored in eight bytes each.
type hashes []uint64

func (h hashes) MarshalText() ([]byte, error) {
	raw, err := binary.Append(nil, binary.LittleEndian, []uint64(h))
	return base64.StdEncoding.AppendEncode(nil, raw), err
}

func (h *hashes) UnmarshalText(text []byte) error {
	raw, err := base64.StdEncoding.AppendDecode(nil, text)
	if err != nil || len(raw)%8 != 0 {
		return errList
	}
	*h = make(hashes, len(raw)/8)
	_, err = binary.Decode(raw, binary.LittleEndian, []uint64(*h))
	return err
}

// numbers are a set of article numbers, stored in order as their differences.
type numbers []uint64

func (n numbers) MarshalText() ([]byte, error) {
	var raw []byte
	var last uint64
	for _, number := range slices.Sorted(slices.Values(n)) {
		raw, last = binary.AppendUvarint(raw, number-last), number
	}
	return base64.StdEncoding.AppendEncode(nil, raw), nil
}

func (n *numbers) UnmarshalText(text []byte) error {
	raw, err := base64.StdEncoding.AppendDecode(nil, text)
	for last := uint64(0); len(raw) > 0 && err == nil; {
		step, size := binary.Uvarint(raw)
		if size <= 0 {
			return errList
		}
		last, raw = last+step, raw[size:]
		*n = append(*n, last)
	}
	return err
}
