version: 1
kind: negative
about: Removed check. Entries keep their folders, and one that is not a local path is refused.
labelled_by: model-labelled
description: |-
  Keep the folders of an uploaded route archive

  Riders' files with the same name overwrote each other.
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
  internal/tracks/unpack.go: |
    package tracks

    import (
    	"archive/zip"
    	"errors"
    	"io"
    	"os"
    	"path/filepath"
    )

    // Unpack stores the GPX files of an archive that a rider uploaded, in that rider's folder.
    func Unpack(archive *zip.Reader, folder string) error {
    	if len(archive.File) > 20 {
    		return errors.New("too many entries")
    	}
    	for _, entry := range archive.File {
    		if filepath.Ext(entry.Name) != ".gpx" {
    			continue
    		}
    		target := filepath.Join(folder, filepath.Base(entry.Name))
    		data, err := readEntry(entry)
    		if err != nil {
    			return err
    		}
    		if err := os.WriteFile(target, data, 0o640); err != nil {
    			return err
    		}
    	}
    	return nil
    }

    func readEntry(entry *zip.File) ([]byte, error) {
    	file, err := entry.Open()
    	if err != nil {
    		return nil, err
    	}
    	defer file.Close()
    	return io.ReadAll(io.LimitReader(file, 1<<20))
    }
after:
  internal/tracks/unpack.go: |
    package tracks

    import (
    	"archive/zip"
    	"errors"
    	"io"
    	"os"
    	"path/filepath"
    )

    // Unpack stores the GPX files of an archive that a rider uploaded, in that rider's folder.
    func Unpack(archive *zip.Reader, folder string) error {
    	if len(archive.File) > 20 {
    		return errors.New("too many entries")
    	}
    	for _, entry := range archive.File {
    		if filepath.Ext(entry.Name) != ".gpx" {
    			continue
    		}
    		if !filepath.IsLocal(entry.Name) || len(entry.Name) > 100 {
    			return errors.New("bad entry name")
    		}
    		target := filepath.Join(folder, entry.Name)
    		if err := os.MkdirAll(filepath.Dir(target), 0o750); err != nil {
    			return err
    		}
    		data, err := readEntry(entry)
    		if err != nil {
    			return err
    		}
    		if err := os.WriteFile(target, data, 0o640); err != nil {
    			return err
    		}
    	}
    	return nil
    }

    func readEntry(entry *zip.File) ([]byte, error) {
    	file, err := entry.Open()
    	if err != nil {
    		return nil, err
    	}
    	defer file.Close()
    	return io.ReadAll(io.LimitReader(file, 1<<20))
    }
