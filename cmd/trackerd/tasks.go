package main

import "github.com/trackerd/trackerd/internal/remote"

// tasks lists what the daemon does for other commands while it holds their database.
func tasks() []remote.Handler {
	return []remote.Handler{backupTask, checkQuery, exportTask, historyQuery, outboxQuery, resendQuery, dismissQuery, frontQuery, threadsQuery, showQuery, briefingQuery}
}
