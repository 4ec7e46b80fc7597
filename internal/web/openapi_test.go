package web

import (
	"maps"
	"net/http"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/go-json-experiment/json/jsontext"
	"github.com/santhosh-tekuri/jsonschema/v6"

	"github.com/trackerd/trackerd/internal/newstest"
)

type description struct {
	Paths map[string]map[string]struct {
		Responses map[string]struct {
			Content map[string]jsontext.Value `json:"content"`
		} `json:"responses"`
	} `json:"paths"`
}

func TestOpenAPIHoldsForRealResponses(t *testing.T) {
	scripted, clustered, empty := newSite(t, Settings{Follower: newFollower()}), emptySite(t, Settings{}), emptySite(t, Settings{})
	fill(t, clustered.db, newstest.News(1, start, 12))
	scripted.want(http.StatusOK, "PATCH /api/v1/topics/strike", `{"name":"Docks"}`)
	for _, correction := range []string{`"kind":"move","topic":"flood"`, `"kind":"merge","topic":"attack","into":"launch"`, `"kind":"remove","topic":"strike","article":"news2"`} {
		scripted.want(http.StatusOK, "POST /api/v1/corrections", "{"+correction+"}")
	}
	for _, rule := range []string{`"kind":"watch","q":"flood"`, `"kind":"watch","q":"dock"`, `"kind":"mute","q":"выборы"`} {
		scripted.want(http.StatusOK, "POST /api/v1/rules", "{"+rule+"}")
	}

	// Here a field that is not described is a fault, though clients must allow for new ones.
	strict := regexp.MustCompile(`"type": "object",(\s*("description": "[^"]*",\s*)?"(required|properties)")`).
		ReplaceAllString(scripted.text("/openapi.json"), `"type": "object", "unevaluatedProperties": false,$1`)
	compiler := jsonschema.NewCompiler()
	compiler.AssertFormat()
	must(0, compiler.AddResource("urn:api", must(jsonschema.UnmarshalJSON(strings.NewReader(strict)))))
	validate := func(pointer, request string, r reply) {
		schema := must(compiler.Compile("urn:api#" + pointer + "/content/application~1json/schema"))
		if err := schema.Validate(must(jsonschema.UnmarshalJSON(strings.NewReader(r.body)))); err != nil {
			t.Errorf("%s: %v", request, err)
		}
	}

	// These routes need more than the requests below.
	feed := newsstand(t) + "/feed"
	examples := map[string][2]string{
		"POST /api/v1/rules":              {"", `{"kind":"watch","q":"rocket"}`},
		"DELETE /api/v1/rules/{id}":       {"1", ""},
		"POST /api/v1/corrections":        {"", `{"kind":"remove","topic":"launch","article":"news20"}`},
		"DELETE /api/v1/corrections/{id}": {"1", ""},
		"POST /api/v1/feeds":              {"", `{"url":"` + feed + `"}`},
		"POST /api/v1/feeds/preview":      {"", `{"url":"` + feed + `"}`},
		"POST /api/v1/feeds/import":       {"", opmlOf(feed + "?listed")},
		"PATCH /api/v1/feeds/{id}":        {scripted.addFeed(feed + "?edited"), `{"paused":true}`},
		"PATCH /api/v1/publishers/{id}":   {get[publisherList](scripted, "/api/v1/publishers").Publishers[0].Key, `{"ours":true}`},
	}

	var described []string
	for path, operations := range get[description](scripted, "/openapi.json").Paths {
		for method, operation := range operations {
			route := strings.ToUpper(method) + " " + path
			described = append(described, route)
			pointer := "/paths/" + strings.NewReplacer("/", "~1", "{", "%7B", "}", "%7D").Replace(path) + "/" + method + "/responses/200"
			answered := false
			if example, ok := examples[route]; ok {
				validate(pointer, route, scripted.want(http.StatusOK, strings.Replace(route, "{id}", example[0], 1), example[1]))
				answered = true
			}
			for _, s := range []*site{scripted, clustered, empty} {
				for _, id := range []string{"ferry", "flood", "ports", "nothing"} {
					for _, query := range []string{"", "limit=1", "hook=other", "q=dock", "q=dock&kind=mute", "since=" + hour(1), "at=bad"} {
						request := strings.Replace(route, "{id}", id, 1) + "?" + query
						if strings.HasSuffix(path, "/stream") && (query == "" || query == "q=dock") {
							request = strings.Replace(request, "GET", "HEAD", 1) // it has no end
						}
						r := s.do(request, "{}", "Content-Type", "application/json")
						media, _, _ := strings.Cut(r.header.Get("Content-Type"), ";")
						answered = answered || r.status == http.StatusOK
						switch {
						case r.status != http.StatusOK:
							validate("/components/responses/Problem", request, r)
						case operation.Responses["200"].Content[media] == nil:
							t.Errorf("%s: %s is not described", request, media)
						case media == "application/json":
							validate(pointer, request, r)
						}
					}
					if !strings.Contains(path, "{id}") {
						break
					}
				}
			}
			equal(t, route+" answered", answered, true)
		}
	}
	slices.Sort(described)
	equal(t, "routes", strings.Join(described, "\n"), strings.Join(slices.Sorted(maps.Keys(scripted.server.apiRoutes())), "\n"))
}
