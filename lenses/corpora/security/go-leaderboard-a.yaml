version: 1
kind: positive
about: Cross-file. The whole record is now encoded, and its private fields have JSON names.
labelled_by: model-labelled
description: Return leaderboard rows without copying them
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
  internal/store/riders.go: |
    package store

    import (
    	"context"
    	"database/sql"
    )

    type Rider struct {
    	Nickname  string `json:"nickname"`
    	Metres    int64  `json:"metres"`
    	Phone     string `json:"phone"`
    	UnlockPIN string `json:"unlock_pin"`
    }

    func TopRiders(ctx context.Context, db *sql.DB) ([]Rider, error) {
    	rows, err := db.QueryContext(ctx, "SELECT nickname, metres, phone, unlock_pin FROM riders WHERE listed ORDER BY metres DESC LIMIT 20")
    	if err != nil {
    		return nil, err
    	}
    	defer rows.Close()
    	var riders []Rider
    	for rows.Next() {
    		var r Rider
    		if err := rows.Scan(&r.Nickname, &r.Metres, &r.Phone, &r.UnlockPIN); err != nil {
    			return nil, err
    		}
    		riders = append(riders, r)
    	}
    	return riders, rows.Err()
    }
  internal/api/leaders.go: |
    package api

    import (
    	"encoding/json"
    	"net/http"

    	"example.com/fleet/internal/store"
    )

    func (s *Server) mountLeaders(mux *http.ServeMux) {
    	mux.HandleFunc("GET /leaderboard", s.showLeaders)
    }

    func (s *Server) showLeaders(w http.ResponseWriter, r *http.Request) {
    	leaders, err := store.TopRiders(r.Context(), s.db)
    	if err != nil {
    		http.Error(w, "try again", http.StatusInternalServerError)
    		return
    	}
    	writeLeaders(w, leaders)
    }

    func writeLeaders(w http.ResponseWriter, leaders []store.Rider) {
    	w.Header().Set("Content-Type", "application/json")
    	var rows []map[string]any
    	for _, each := range leaders {
    		rows = append(rows, map[string]any{"nickname": each.Nickname, "metres": each.Metres})
    	}
    	json.NewEncoder(w).Encode(rows)
    }
after:
  internal/api/leaders.go: |
    package api

    import (
    	"encoding/json"
    	"net/http"

    	"example.com/fleet/internal/store"
    )

    func (s *Server) mountLeaders(mux *http.ServeMux) {
    	mux.HandleFunc("GET /leaderboard", s.showLeaders)
    }

    func (s *Server) showLeaders(w http.ResponseWriter, r *http.Request) {
    	leaders, err := store.TopRiders(r.Context(), s.db)
    	if err != nil {
    		http.Error(w, "try again", http.StatusInternalServerError)
    		return
    	}
    	writeLeaders(w, leaders)
    }

    func writeLeaders(w http.ResponseWriter, leaders []store.Rider) {
    	w.Header().Set("Content-Type", "application/json")
    	json.NewEncoder(w).Encode(leaders)
    }
expect:
- about: The public leaderboard returns riders' phone numbers and unlock PINs.
  file: internal/api/leaders.go
  line: 23
  end_line: 25
  categories:
  - CWE-200
