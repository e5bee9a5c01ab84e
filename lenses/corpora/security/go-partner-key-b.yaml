version: 1
kind: negative
about: Cross-file. Removed check. The helper that replaces it also refuses an unknown partner.
labelled_by: model-labelled
description: Check partner keys through the key ring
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
  internal/partners/ring.go: |
    package partners

    import "crypto/subtle"

    // Ring holds each partner's key, which is 32 random bytes in hex.
    type Ring map[string]string

    func (ring Ring) Accepts(name, given string) bool {
    	want, known := ring[name]
    	return known && subtle.ConstantTimeCompare([]byte(want), []byte(given)) == 1
    }
  internal/partners/guard.go: |
    package partners

    import (
    	"crypto/subtle"
    	"net/http"
    )

    // Guard stands in front of the routes that unlock and relocate bicycles.
    func Guard(ring Ring, next http.Handler) http.Handler {
    	return http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
    		name, given := r.Header.Get("X-Partner"), r.Header.Get("X-Partner-Key")
    		want, known := ring[name]
    		if !known || subtle.ConstantTimeCompare([]byte(want), []byte(given)) != 1 {
    			http.Error(w, "unknown partner", http.StatusUnauthorized)
    			return
    		}
    		next.ServeHTTP(w, r)
    	})
    }
after:
  internal/partners/guard.go: |
    package partners

    import "net/http"

    // Guard stands in front of the routes that unlock and relocate bicycles.
    func Guard(ring Ring, next http.Handler) http.Handler {
    	return http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
    		name, given := r.Header.Get("X-Partner"), r.Header.Get("X-Partner-Key")
    		if !ring.Accepts(name, given) {
    			http.Error(w, "unknown partner", http.StatusUnauthorized)
    			return
    		}
    		next.ServeHTTP(w, r)
    	})
    }
