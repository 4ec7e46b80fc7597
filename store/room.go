package store

import "time"

// To delete is to write pages too, so a database keeps some in reserve for a
// full disk. Each block has a bucket of its own, which takes next to no room to drop.
const (
	blockSize  = 256 << 10
	mostBlocks = 64
)

// Reserve brings the reserve up to a sixteenth of the database, or to its limit.
func (s *Store) Reserve() error {
	return s.update(func(tx *Tx) error {
		reserve, err := tx.bolt.CreateBucketIfNotExists([]byte(reserveBucket))
		if err != nil {
			return err
		}
		wanted := min(1+int(tx.bolt.Size()/16/blockSize), mostBlocks)
		for n := (bucket{reserve}).count(); n < wanted; n++ {
			block, err := reserve.CreateBucket(numberKey(uint64(n)))
			if err != nil {
				return err
			}
			if err := block.Put([]byte("block"), make([]byte, blockSize)); err != nil {
				return err
			}
		}
		return nil
	})
}

// spendReserve frees the reserve's pages, the last block first.
func (s *Store) spendReserve() (err error) {
	for left := true; left && err == nil; {
		err = s.update(func(tx *Tx) error {
			reserve := tx.bucket(reserveBucket)
			blocks := reserve.count()
			left = blocks > 0
			if !left {
				return nil
			}
			return reserve.bolt.DeleteBucket(numberKey(uint64(blocks - 1)))
		})
	}
	return err
}

// MakeRoom is Prune for a full disk. It spends the reserve, begins with the
// oldest window, and lets what each step frees hold a longer one.
func (s *Store) MakeRoom(desk string, before time.Time) error {
	var first time.Time
	var hop time.Duration
	err := s.View(func(tx *Tx) error {
		d := tx.Desk(desk)
		first = d.firstEnd()
		hop = d.Settings.Window.Hop
		return nil
	})
	if err != nil || first.IsZero() || before.Before(first.Add(hop)) {
		return err
	}
	if err := s.spendReserve(); err != nil {
		return err
	}
	for cut := first.Add(hop); cut.Before(before); cut = cut.Add(cut.Sub(first)) {
		if _, err := s.Prune(desk, cut); err != nil {
			return err
		}
	}
	_, err = s.Prune(desk, before)
	return err
}
