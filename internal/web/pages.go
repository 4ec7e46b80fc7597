package web

func (s *Server) pageRoutes() map[string]handler {
	return map[string]handler{
		"GET /{$}":                 s.frontPage,
		"GET /topics/{id}":         s.topicPage,
		"POST /topics/{id}":        s.action(s.postEdit),
		"GET /topics/{id}/correct": s.correctPage,
		"GET /threads/{id}":        s.threadPage,
		"POST /threads/{id}":       s.action(s.postEdit),
		"GET /briefing":            s.briefingPage,
		"GET /alerts":              s.alertsPage,
		"GET /rubrics":             s.rubricsPage,

		"GET /edits":                    s.editsPage,
		"POST /rules":                   s.action(s.postRule),
		"POST /rules/{id}/remove":       s.action(s.postRuleRemoval),
		"POST /corrections":             s.action(s.postCorrection),
		"POST /corrections/{id}/remove": s.action(s.postCorrectionRemoval),

		"GET /feeds":          s.feedsPage,
		"POST /feeds":         s.action(s.editFeedsForm),
		"GET /feeds/add":      s.addPage,
		"POST /feeds/preview": fetching(s.addPage),
		"POST /feeds/add":     fetching(s.action(s.addForm)),
		"POST /feeds/upload":  s.action(s.uploadForm),
		"POST /feeds/starter": s.action(s.starterForm),
		"POST /feeds/resend":  s.settleForm(s.db.Resend, "“%s” is queued to go to %s again", ""),
		"POST /feeds/dismiss": s.settleForm(s.db.Dismiss, "Dismissed “%s” for %s", "/feeds/restore"),
		"POST /feeds/restore": s.settleForm(s.db.Restore, "Brought back “%s” for %s", "/feeds/dismiss"),
		"GET /publishers":     s.publishersPage,
		"POST /publishers":    s.action(s.publisherForm),
	}
}
