package store

import "errors"

// checkPages has bbolt check its own structure. It must see no commit
// meanwhile, so where there may be one it takes the writer's turn.
func (s *Store) checkPages() error {
	tx, err := s.db.Begin(!s.db.IsReadOnly())
	if err != nil {
		return err
	}
	for fault := range tx.Check() {
		if err == nil {
			err = s.damaged(fault)
		}
	}
	return errors.Join(err, tx.Rollback())
}
