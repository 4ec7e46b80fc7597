package stream

import "testing"

func TestAFeedsTitleIsTrimmedToItsPublisher(t *testing.T) {
	for _, c := range [][3]string{
		{"World news | The Guardian", "theguardian.com", "The Guardian"},
		{"The New York Times Business", "nytimes.com", "The New York Times"},
		{"BBC News - World", "bbc.co.uk", "BBC"},
		{"Al Jazeera – Breaking News, World News and Video", "aljazeera.com", "Al Jazeera"},
		{"South China Morning Post", "scmp.com", "South China Morning Post"},
		{"Le Monde.fr - Actualités", "lemonde.fr", "Le Monde.fr"},
		{"Edição Brasil no EL PAÍS: o jornal global", "elpais.com", "EL PAÍS"},
		{"Коммерсантъ. Лента новостей", "kommersant.ru", "Коммерсантъ"},
		{"Российская газета", "rg.ru", "Российская газета"},
		{"Top stories", "reuters.com", ""},
		{"www.espn.com - TOP", "espn.com", ""},
		{"", "", ""},
	} {
		if got := NameInTitle(c[0], c[1]); got != c[2] {
			t.Errorf("%q at %s names %q, want %q", c[0], c[1], got, c[2])
		}
	}
}

func TestADomainIsReadAsAName(t *testing.T) {
	for domain, want := range map[string]string{
		"theguardian.com": "The Guardian", "dailymail.co.uk": "Daily Mail", "foxnews.com": "Fox News", "abcnews.com": "ABC News",
		"wsj.com": "WSJ", "nytimes.com": "NY Times", "gulf-insider.com": "Gulf Insider", "reuters.com": "Reuters", "time.com": "Time",
		"xn--80aesfpebagmfblc0a.xn--p1ai": "Стопкоронавирус", "127.0.0.1": "127.0.0.1", "::1": "::1",
	} {
		if got := NameOfDomain(domain); got != want {
			t.Errorf("%s reads as %q, want %q", domain, got, want)
		}
	}
}
