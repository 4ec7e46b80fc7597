package store

import "time"

// ArticleTopics tells which topic has each article. It is valid only inside its
// transaction, and remembers what it reads, so keep one for a whole list.
type ArticleTopics struct {
	desk    *Desk
	at      time.Time
	members map[uint64]map[uint64]Member // by topic and article
}

// ArticleTopics returns the topics of the desk's articles as they were at a time.
func (d *Desk) ArticleTopics(at time.Time) *ArticleTopics {
	return &ArticleTopics{d, at, map[uint64]map[uint64]Member{}}
}

// Of returns the number of the last topic that the numbered article had joined
// and not been taken out of, or 0. That topic may have merged into another.
func (h *ArticleTopics) Of(article uint64) (topic uint64) {
	var joined time.Time
	for k := range h.desk.bucket(articleTopicsBucket).scan(numberKey(article), numberKey(article+1)) {
		number := lastNumber(k)
		if h.members[number] == nil {
			h.members[number] = map[uint64]Member{}
			for _, m := range h.desk.Members(number, h.at) {
				h.members[number][m.Article] = m
			}
		}
		if m := h.members[number][article]; m.Out.IsZero() && m.Joined.After(joined) {
			topic, joined = number, m.Joined
		}
	}
	return topic
}

// pruneArticleTopics forgets the topics of deleted articles, given their keys.
func (d *Desk) pruneArticleTopics(articles [][]byte) error {
	for _, k := range articles {
		if err := d.bucket(articleTopicsBucket).delete(k, numberKey(lastNumber(k)+1)); err != nil {
			return err
		}
	}
	return nil
}
