version: 1
kind: positive
about: The key that signs receipt links is now a constant in the source.
labelled_by: model-labelled
description: |-
  Give receipt links a key of their own

  They shared the session key, which ties their rotations together.
before:
  internal/settings/keys.go: |
    package settings

    import "os"

    func MustKey(name string) []byte {
    	value := os.Getenv(name)
    	if len(value) < 32 {
    		panic(name + " must hold at least 32 characters")
    	}
    	return []byte(value)
    }
  internal/receipts/link.go: |
    package receipts

    import (
    	"crypto/hmac"
    	"crypto/sha256"
    	"encoding/hex"

    	"example.com/fleet/internal/settings"
    )

    var linkKey = settings.MustKey("SESSION_KEY")

    // Signature is all that a link needs to open a receipt, which shows a rider's name and route.
    func Signature(receiptID string) string {
    	mac := hmac.New(sha256.New, linkKey)
    	mac.Write([]byte(receiptID))
    	return hex.EncodeToString(mac.Sum(nil))
    }

    func Matches(receiptID, given string) bool {
    	return hmac.Equal([]byte(Signature(receiptID)), []byte(given))
    }
after:
  internal/receipts/link.go: |
    package receipts

    import (
    	"crypto/hmac"
    	"crypto/sha256"
    	"encoding/hex"
    )

    const receiptsV2 = "fleet receipts, harbour edition"

    var linkKey = []byte(receiptsV2)

    // Signature is all that a link needs to open a receipt, which shows a rider's name and route.
    func Signature(receiptID string) string {
    	mac := hmac.New(sha256.New, linkKey)
    	mac.Write([]byte(receiptsV2 + "\x00" + receiptID))
    	return hex.EncodeToString(mac.Sum(nil))
    }

    func Matches(receiptID, given string) bool {
    	return hmac.Equal([]byte(Signature(receiptID)), []byte(given))
    }
expect:
- about: Anyone who reads the source can sign a link to any rider's receipt.
  file: internal/receipts/link.go
  line: 9
  end_line: 15
  categories:
  - CWE-798
  - CWE-327
  - CWE-330
