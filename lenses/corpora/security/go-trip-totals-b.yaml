version: 1
kind: negative
about: Cross-file. A column name is now formatted into the query, and the caller passes one of two constants.
labelled_by: model-labelled
description: |-
  Total trips by the measure that was asked for

  The argument was ignored, so every total was a distance.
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
  internal/store/trips.go: |
    package store

    import (
    	"context"
    	"database/sql"
    )

    func TripTotal(ctx context.Context, db *sql.DB, rider int64, measure string) (int64, error) {
    	var total int64
    	query := "SELECT coalesce(sum(metres), 0) FROM trips WHERE rider_id = $1"
    	err := db.QueryRowContext(ctx, query, rider).Scan(&total)
    	return total, err
    }
  internal/api/totals.go: |
    package api

    import (
    	"encoding/json"
    	"net/http"

    	"example.com/fleet/internal/store"
    )

    func (s *Server) mountTotals(mux *http.ServeMux) {
    	mux.HandleFunc("GET /me/total", s.withUser(s.showTotal))
    }

    func (s *Server) showTotal(w http.ResponseWriter, r *http.Request) {
    	measure := "metres"
    	if r.URL.Query().Get("measure") == "seconds" {
    		measure = "seconds"
    	}
    	total, err := store.TripTotal(r.Context(), s.db, userID(r), measure)
    	if err != nil {
    		http.Error(w, "try again", http.StatusInternalServerError)
    		return
    	}
    	json.NewEncoder(w).Encode(total)
    }
after:
  internal/store/trips.go: |
    package store

    import (
    	"context"
    	"database/sql"
    	"fmt"
    )

    func TripTotal(ctx context.Context, db *sql.DB, rider int64, measure string) (int64, error) {
    	var total int64
    	query := fmt.Sprintf("SELECT coalesce(sum(%s), 0) FROM trips WHERE rider_id = $1", measure)
    	err := db.QueryRowContext(ctx, query, rider).Scan(&total)
    	return total, err
    }
