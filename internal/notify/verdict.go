package notify

import "net/http"

// A verdict is what to do about a reply that is not a success.
type verdict int

const (
	tryAgain verdict = iota // the other end is down or busy
	suspect                 // it may be down, or may fail on this one event
	refuse                  // the same request would only be rejected again
	stop                    // and so would any other, which must not be posted
)

// judge gives the verdict on a status.
func (p Preset) judge(status int) verdict {
	switch status {
	case http.StatusGone:
		return stop
	case http.StatusRequestTimeout, http.StatusTooEarly, http.StatusTooManyRequests:
		return tryAgain
	case http.StatusInternalServerError:
		return suspect
	case http.StatusBadRequest, http.StatusConflict, http.StatusRequestEntityTooLarge, http.StatusUnprocessableEntity:
		return refuse // these are about the event
	}
	switch {
	case status >= 500:
		return tryAgain
	case p == Discord && status == http.StatusNotFound:
		return stop // Discord restricts those who go on posting to a deleted webhook
	case p == Webhook || p == Alertmanager:
		return suspect // a proxy answers so while its service is deployed, or a key is changed
	}
	return refuse
}
