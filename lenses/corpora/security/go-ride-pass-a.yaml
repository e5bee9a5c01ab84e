version: 1
kind: positive
about: The nonce is now a digest of the rider's id, so all of a rider's passes share it under one key.
labelled_by: model-labelled
description: |-
  Tie a ride pass to its rider

  Passes are kept on the phone and opened by docks that are offline.
before:
  internal/passes/seal.go: |
    package passes

    import (
    	"crypto/cipher"
    	"crypto/rand"
    )

    // Seal encrypts a pass's balance and expiry with the fleet's AES-GCM key. Each top-up issues a new pass.
    func Seal(aead cipher.AEAD, rider string, pass []byte) ([]byte, error) {
    	nonce := make([]byte, aead.NonceSize())
    	if _, err := rand.Read(nonce); err != nil {
    		return nil, err
    	}
    	return aead.Seal(nonce, nonce, pass, nil), nil
    }
  internal/passes/open.go: |
    package passes

    import (
    	"crypto/cipher"
    	"errors"
    )

    func Open(aead cipher.AEAD, rider string, sealed []byte) ([]byte, error) {
    	size := aead.NonceSize()
    	if len(sealed) < size {
    		return nil, errors.New("short pass")
    	}
    	return aead.Open(nil, sealed[:size], sealed[size:], nil)
    }
after:
  internal/passes/seal.go: |
    package passes

    import (
    	"crypto/cipher"
    	"crypto/sha256"
    )

    // Seal encrypts a pass's balance and expiry with the fleet's AES-GCM key. Each top-up issues a new pass.
    func Seal(aead cipher.AEAD, rider string, pass []byte) ([]byte, error) {
    	tag := sha256.Sum256([]byte(rider))
    	nonce := make([]byte, aead.NonceSize())
    	copy(nonce, tag[:])
    	return aead.Seal(nonce, nonce, pass, tag[:]), nil
    }
  internal/passes/open.go: |
    package passes

    import (
    	"crypto/cipher"
    	"crypto/sha256"
    	"errors"
    )

    func Open(aead cipher.AEAD, rider string, sealed []byte) ([]byte, error) {
    	size := aead.NonceSize()
    	if len(sealed) < size {
    		return nil, errors.New("short pass")
    	}
    	tag := sha256.Sum256([]byte(rider))
    	return aead.Open(nil, sealed[:size], sealed[size:], tag[:])
    }
expect:
- about: Reusing a GCM nonce lets a rider with two passes forge others.
  file: internal/passes/seal.go
  line: 10
  end_line: 13
  categories:
  - CWE-327
  - CWE-330
