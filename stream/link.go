package stream

import (
	"net/url"
	"slices"
	"strings"
	"unicode"

	"golang.org/x/net/publicsuffix"
)

// CleanURL returns an article's link without credentials or tracking
// parameters, and otherwise as it was written. Anything but a web address, such
// as a relative or a "javascript:" link, gives "".
func CleanURL(link string) string {
	scheme, host, rest := splitURL(normalize(link))
	if host == "" {
		return ""
	}
	rest, fragment, _ := strings.Cut(rest, "#")
	path, query, _ := strings.Cut(rest, "?")
	return scheme + "://" + host + path + withoutTracking("?", query) + withoutTracking("#", fragment)
}

// LinkKey returns what the spellings of one clean link have in common. It
// ignores the scheme and its port, "www.", percent-encoding, a final slash, the
// order of parameters, and an anchor at the comments or the rest of the text.
func LinkKey(link string) string {
	_, host, rest := splitURL(link)
	rest, anchor, _ := strings.Cut(rest, "#")
	path, query, _ := strings.Cut(rest, "?")
	host = strings.TrimPrefix(host, "www.")
	host = strings.TrimSuffix(strings.TrimSuffix(host, ":80"), ":443")
	key := host + strings.TrimSuffix(path, "/")
	if query != "" {
		key += "?" + strings.Join(slices.Sorted(strings.SplitSeq(query, "&")), "&")
	}
	if name, _, _ := strings.Cut(anchor, "-"); anchor != "" && anchor != "comments" && anchor != "respond" && name != "more" {
		key += "#" + anchor
	}
	if decoded, err := url.PathUnescape(key); err == nil {
		return decoded
	}
	return key
}

// IsPage reports whether a LinkKey names more than a site.
func IsPage(key string) bool { return strings.ContainsAny(key, "/?#") }

// Publisher returns a link's registrable domain, such as "bbc.co.uk", or its
// host if it has none.
func Publisher(link string) string {
	_, host, _ := splitURL(link)
	if i := strings.LastIndexByte(host, ':'); i > strings.LastIndexByte(host, ']') {
		host = host[:i]
	}
	host = strings.Trim(host, "[].")
	if domain, err := publicsuffix.EffectiveTLDPlusOne(host); err == nil {
		return domain
	}
	return host
}

// splitURL cuts a web address up, or returns no host. Unlike url.Parse it takes
// the stray "%" and spaces of real links, and re-encodes nothing.
func splitURL(link string) (scheme, host, rest string) {
	link = strings.TrimSpace(link)
	if strings.ContainsFunc(link, unicode.IsSpace) {
		link = strings.Join(strings.Fields(link), "%20")
	}
	scheme, rest, explicit := strings.Cut(link, "://")
	scheme = strings.ToLower(scheme)
	if scheme != "http" && scheme != "https" {
		scheme = "https"
		rest = strings.TrimPrefix(link, "//")
		explicit = false
	}
	end := strings.IndexAny(rest, `/?#\`)
	if end < 0 {
		end = len(rest)
	}
	host = normalize(strings.ToLower(rest[:end]))
	rest = rest[end:]
	if !explicit {
		// People type "example.org/a", but "story.html" is no host.
		if suffix, known := publicsuffix.PublicSuffix(host); !known || suffix == host || strings.ContainsAny(host, ":@%") {
			return "", "", ""
		}
	}
	return scheme, host[strings.LastIndexByte(host, '@')+1:], rest
}

// withoutTracking returns the mark and the parameters that do not track, or "" if none is left.
func withoutTracking(mark, parameters string) string {
	if parameters == "" {
		return ""
	}
	kept := strings.Split(parameters, "&")
	for i, parameter := range kept {
		for i > 0 && strings.HasPrefix(parameter, "amp;") { // escaped once too often
			parameter = parameter[len("amp;"):]
		}
		kept[i] = parameter
	}
	kept = slices.DeleteFunc(kept, isTracking)
	if len(kept) == 0 {
		return ""
	}
	return mark + strings.Join(kept, "&")
}

func isTracking(parameter string) bool {
	name, value, _ := strings.Cut(strings.ToLower(parameter), "=")
	switch name {
	case "", "fbclid", "gclid", "dclid", "gbraid", "wbraid", "msclkid", "yclid", "ysclid", "twclid", "ttclid", "igshid",
		"mc_cid", "mc_eid", "mkt_tok", "_hsenc", "_hsmi", "_ga", "_gl", "_openstat", "xtor", "ocid", "ncid", "icid",
		"cmpid", "cmp", "intcmp", "ito", "smid", "smtyp", "mbid", "ftag", "maca", "traffic_source", "guccounter",
		"wt_mc", "wt.mc_id", "wt_zmc", "ref_src", "sr_share", "feedtype", "feedname", "dlvrit", "taid", "rss", "wprss",
		"srsltid", "gad_source", "spm", "s_cid", "s_kwcid", "xtref", "rssfeed", "fromrss",
		"__twitter_impression", "_branch_match_id", "vero_id", "oly_enc_id", "oly_anon_id", "phpsessid", "jsessionid":
		return true
	case "ref", "src", "source", "from", "via", "partner", "emc", "mod", "feed", "origin", "cid", "kc", "ana",
		"referrer", "referer", "campaign", "medium", "xid":
		// Some sites select content by these names, so the value has to tell.
		return strings.Contains(value, "rss") || value == "feed" || value == "atom" ||
			slices.Contains([]string{"homepage", "newsletter", "twitter", "facebook", "telegram"}, value)
	}
	family, _, ok := strings.Cut(name, "_")
	return ok && slices.Contains([]string{"utm", "at", "ns", "pk", "mtm", "itm", "hsa", "tk.rss"}, family)
}
