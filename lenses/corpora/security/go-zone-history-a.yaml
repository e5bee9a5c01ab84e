version: 1
kind: positive
about: Cross-file. The check on a revision refuses only shell characters, so an option reaches git.
labelled_by: model-labelled
description: |-
  Show the history of the parking zones from a given revision

  The zones repository and its history are public data.
before:
  go.mod: |
    module example.com/fleet

    go 1.22
  internal/api/server.go: |
    package api

    import (
    	"context"
    	"database/sql"
    	"net/http"

    	"example.com/fleet/internal/sessions"
    )

    type Server struct {
    	db *sql.DB
    }

    type userKey struct{}

    func (s *Server) withUser(next http.HandlerFunc) http.HandlerFunc {
    	return func(w http.ResponseWriter, r *http.Request) {
    		id, err := sessions.Lookup(r.Context(), s.db, r.Header.Get("Authorization"))
    		if err != nil {
    			http.Error(w, "sign in", http.StatusUnauthorized)
    			return
    		}
    		next(w, r.WithContext(context.WithValue(r.Context(), userKey{}, id)))
    	}
    }

    func userID(r *http.Request) int64 {
    	return r.Context().Value(userKey{}).(int64)
    }
  internal/zones/revision.go: |
    package zones

    import "strings"

    func IsRevision(text string) bool {
    	return text != "" && len(text) <= 40 && !strings.ContainsAny(text, " ;|&$`\n")
    }
  internal/api/zones.go: |
    package api

    import (
    	"net/http"
    	"os/exec"
    )

    func (s *Server) mountZones(mux *http.ServeMux) {
    	mux.HandleFunc("GET /zones/history", s.withUser(s.zoneHistory))
    }

    func (s *Server) zoneHistory(w http.ResponseWriter, r *http.Request) {
    	out, err := exec.CommandContext(r.Context(), "git", "-C", "/srv/zones", "log", "-20", "--format=%H %s").Output()
    	if err != nil {
    		http.Error(w, "no such revision", http.StatusNotFound)
    		return
    	}
    	w.Header().Set("Content-Type", "text/plain; charset=utf-8")
    	w.Write(out)
    }
after:
  internal/api/zones.go: |
    package api

    import (
    	"net/http"
    	"os/exec"

    	"example.com/fleet/internal/zones"
    )

    func (s *Server) mountZones(mux *http.ServeMux) {
    	mux.HandleFunc("GET /zones/history", s.withUser(s.zoneHistory))
    }

    func (s *Server) zoneHistory(w http.ResponseWriter, r *http.Request) {
    	from := r.URL.Query().Get("from")
    	if !zones.IsRevision(from) {
    		http.Error(w, "bad revision", http.StatusBadRequest)
    		return
    	}
    	out, err := exec.CommandContext(r.Context(), "git", "-C", "/srv/zones", "log", "-20", "--format=%H %s", from).Output()
    	if err != nil {
    		http.Error(w, "no such revision", http.StatusNotFound)
    		return
    	}
    	w.Header().Set("Content-Type", "text/plain; charset=utf-8")
    	w.Write(out)
    }
expect:
- about: A revision that starts with a dash is an option, and one of git's writes a file.
  file: internal/api/zones.go
  line: 15
  end_line: 20
  categories:
  - CWE-78
  - CWE-22
