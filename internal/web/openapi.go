package web

import (
	"fmt"
	"maps"
	"net/http"
	"path"
	"slices"
	"strings"
	"sync"

	"github.com/go-json-experiment/json"
)

func serveOpenAPI(w http.ResponseWriter, r *http.Request) error {
	return serveFile(w, r, "openapi.json")
}

// describedParams returns the names of each route's query parameters, as openapi.json has them.
var describedParams = sync.OnceValues(func() (map[string][]string, error) {
	type parameter struct {
		Ref  string `json:"$ref"`
		Name string `json:"name"`
		In   string `json:"in"`
	}
	var description struct {
		Paths map[string]map[string]struct {
			Parameters []parameter `json:"parameters"`
		} `json:"paths"`
		Components struct {
			Parameters map[string]parameter `json:"parameters"`
		} `json:"components"`
	}
	data, err := files.ReadFile("openapi.json")
	if err == nil {
		err = json.Unmarshal(data, &description)
	}
	names := map[string][]string{}
	for route, operations := range description.Paths {
		for method, operation := range operations {
			pattern := strings.ToUpper(method) + " " + route
			for _, p := range operation.Parameters {
				if shared := description.Components.Parameters[path.Base(p.Ref)]; shared.In == "query" {
					names[pattern] = append(names[pattern], shared.Name)
				}
			}
		}
	}
	return names, err
})

// strict refuses a parameter that a route does not take. Were a misspelt "at"
// ignored, a backtest would be given the future.
func strict(next handler) handler {
	return func(w http.ResponseWriter, r *http.Request) error {
		described, err := describedParams()
		if err != nil {
			return err
		}
		given, known := r.URL.Query(), described[r.Pattern]
		for _, name := range slices.Sorted(maps.Keys(given)) {
			// By custom, a name that starts with an underscore only defeats caches.
			if !slices.Contains(known, name) && !strings.HasPrefix(name, "_") && given.Get(name) != "" {
				return problem{http.StatusBadRequest, fmt.Sprintf("%.60s=%.60q: this route has no such parameter; it takes %v", name, given.Get(name), known)}
			}
		}
		return next(w, r)
	}
}
