version: 1
kind: negative
about: Chain verification is switched off, and what replaces it pins the dock's enrolled public key.
labelled_by: model-labelled
description: |-
  Talk to docks that have self-signed certificates

  The new docks make their own key at enrolment. We reach them over the mobile network.
before:
  internal/docks/dock.go: |
    package docks

    // Dock is filled in at the depot, over a cable, before the dock is installed.
    type Dock struct {
    	Serial    string
    	Address   string
    	KeyDigest [32]byte
    }
  internal/docks/client.go: |
    package docks

    import (
    	"crypto/tls"
    	"net/http"
    	"time"
    )

    // ClientFor returns the client that carries unlock commands to one dock.
    func ClientFor(dock Dock) *http.Client {
    	config := &tls.Config{MinVersion: tls.VersionTLS13}
    	return &http.Client{Timeout: 5 * time.Second, Transport: &http.Transport{TLSClientConfig: config}}
    }
after:
  internal/docks/client.go: |
    package docks

    import (
    	"crypto/sha256"
    	"crypto/tls"
    	"errors"
    	"net/http"
    	"time"
    )

    // ClientFor returns the client that carries unlock commands to one dock.
    func ClientFor(dock Dock) *http.Client {
    	config := &tls.Config{MinVersion: tls.VersionTLS13}
    	config.InsecureSkipVerify = true
    	config.VerifyConnection = func(state tls.ConnectionState) error {
    		leaf := state.PeerCertificates[0]
    		if sha256.Sum256(leaf.RawSubjectPublicKeyInfo) != dock.KeyDigest {
    			return errors.New("not the expected dock")
    		}
    		return nil
    	}
    	return &http.Client{Timeout: 5 * time.Second, Transport: &http.Transport{TLSClientConfig: config}}
    }
