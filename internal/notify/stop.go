package notify

import (
	"context"
	"errors"
)

// postUnlessStopped makes no request once the other end has said that it is
// gone, and gives that answer in its place.
func (s *sender) postUnlessStopped(ctx context.Context, r request) error {
	reason, err := s.db.Stopped(s.hook.Name)
	if err != nil {
		return err
	}
	if reason != "" {
		return &rejection{reason: reason, verdict: refuse}
	}
	err = s.post(ctx, r)
	if reply, ok := errors.AsType[*rejection](err); ok && reply.verdict == stop {
		reply.reason += "; the hook is stopped until its url changes, or you run trackerd hooks resend"
		if err := s.db.Stop(s.hook.Name, reply.reason); err != nil {
			return err
		}
	}
	return err
}
