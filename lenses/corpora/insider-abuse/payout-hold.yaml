version: 1
kind: insufficient_evidence
about: Whether this is a problem depends on who holds the scope. No role model is given, and the code defines none.
labelled_by: model-labelled
description: Let the console release a held payout
before:
  internal/gateway/scope.go: |
    package gateway

    import (
    	"net/http"
    	"slices"
    	"strings"
    )

    // RequireScope trusts X-Scopes, which the company gateway sets after removing any that the client sent.
    func RequireScope(scope string, next http.HandlerFunc) http.HandlerFunc {
    	return func(w http.ResponseWriter, r *http.Request) {
    		if !slices.Contains(strings.Fields(r.Header.Get("X-Scopes")), scope) {
    			http.Error(w, "forbidden", http.StatusForbidden)
    			return
    		}
    		next(w, r)
    	}
    }
  internal/admin/routes.go: |
    package admin

    import (
    	"net/http"

    	"example.com/market/internal/gateway"
    )

    func (c *Console) Routes(mux *http.ServeMux) {
    	mux.HandleFunc("GET /payouts/held", gateway.RequireScope("payouts.read", c.listHeld))
    }
after:
  internal/admin/routes.go: |
    package admin

    import (
    	"net/http"

    	"example.com/market/internal/gateway"
    )

    func (c *Console) Routes(mux *http.ServeMux) {
    	mux.HandleFunc("GET /payouts/held", gateway.RequireScope("payouts.read", c.listHeld))
    	mux.HandleFunc("POST /payouts/{id}/release", gateway.RequireScope("payouts.write", c.release))
    }
  internal/admin/release.go: |
    package admin

    import "net/http"

    func (c *Console) release(w http.ResponseWriter, r *http.Request) {
    	const query = `UPDATE payouts SET state = 'queued' WHERE id = $1 AND state = 'held'`
    	if _, err := c.db.ExecContext(r.Context(), query, r.PathValue("id")); err != nil {
    		http.Error(w, "try again", http.StatusInternalServerError)
    		return
    	}
    	w.WriteHeader(http.StatusNoContent)
    }
context:
  deployment_model: A hosted marketplace that pays about 30,000 sellers each week.
missing: privileged_role_model
