// Package kafka reads articles from Kafka topics, and says how far their time
// has come.
package kafka

import (
	"crypto/tls"
	"crypto/x509"
	"errors"
	"fmt"
	"io"
	"os"
	"strings"

	kafkago "github.com/segmentio/kafka-go"
	"github.com/segmentio/kafka-go/sasl"
	"github.com/segmentio/kafka-go/sasl/plain"
	"github.com/segmentio/kafka-go/sasl/scram"
)

// A Cluster says how to reach Kafka.
type Cluster struct {
	Brokers []string // host:port
	TLS     *TLS     // nil for an unencrypted connection
	SASL    *SASL    // nil for no login
}

// TLS names PEM files. Its zero value trusts the system's authorities.
type TLS struct {
	CA        string // the authorities to trust instead
	Cert, Key string // the client's own, for mutual TLS
}

// SASL is a login.
type SASL struct {
	Mechanism      string // PLAIN, SCRAM-SHA-256 or SCRAM-SHA-512, in any letter case
	User, Password string
	Cleartext      bool // lets PLAIN send the password without TLS
}

// Client checks the settings and reads their files. It connects on first use.
func (c Cluster) Client(topics ...string) (*Client, error) {
	if len(c.Brokers) == 0 {
		return nil, errors.New("kafka: no brokers: name at least one as host:port")
	}
	t := &kafkago.Transport{ClientID: clientID, MetadataTopics: topics}
	var err error
	if c.TLS != nil {
		t.TLS, err = c.TLS.config()
		if err != nil {
			return nil, fmt.Errorf("tls: %w", err)
		}
	}
	if c.SASL != nil {
		t.SASL, err = c.SASL.mechanism(c.TLS != nil)
		if err != nil {
			return nil, fmt.Errorf("sasl: %w", err)
		}
	}
	return newClient(t, c.Brokers), nil
}

// Explain adds the likely cause to an error that does not give one.
func Explain(err error) error {
	if errors.Is(err, io.ErrUnexpectedEOF) {
		return fmt.Errorf("%w: the broker hung up, as it does when it stops, or when tls or sasl is not set as it expects", err)
	}
	return err
}

func (t *TLS) config() (*tls.Config, error) {
	config := &tls.Config{MinVersion: tls.VersionTLS12}
	if t.CA != "" {
		pem, err := os.ReadFile(t.CA)
		if err != nil {
			return nil, err
		}
		config.RootCAs = x509.NewCertPool()
		if !config.RootCAs.AppendCertsFromPEM(pem) {
			return nil, fmt.Errorf("%s holds no PEM certificate", t.CA)
		}
	}
	if (t.Cert == "") != (t.Key == "") {
		return nil, errors.New("mutual TLS needs both cert and key")
	}
	if t.Cert != "" {
		// The pair is read again for each connection, since certificates are renewed in place.
		config.GetClientCertificate = func(*tls.CertificateRequestInfo) (*tls.Certificate, error) {
			pair, err := tls.LoadX509KeyPair(t.Cert, t.Key)
			return &pair, err
		}
		if _, err := config.GetClientCertificate(nil); err != nil {
			return nil, fmt.Errorf("%s and %s: %w", t.Cert, t.Key, err)
		}
	}
	return config, nil
}

func (s *SASL) mechanism(encrypted bool) (sasl.Mechanism, error) {
	if s.User == "" || s.Password == "" {
		return nil, errors.New("a login needs both user and password")
	}
	algorithm := scram.SHA512
	switch strings.ToUpper(s.Mechanism) {
	case "PLAIN":
		if !encrypted && !s.Cleartext {
			return nil, errors.New("PLAIN would send the password unencrypted: turn on tls, or set cleartext: true")
		}
		return plain.Mechanism{Username: s.User, Password: s.Password}, nil
	case "SCRAM-SHA-256":
		algorithm = scram.SHA256
	case "SCRAM-SHA-512":
	default:
		return nil, fmt.Errorf("unknown mechanism %q: use PLAIN, SCRAM-SHA-256 or SCRAM-SHA-512", s.Mechanism)
	}
	mechanism, err := scram.Mechanism(algorithm, s.User, s.Password)
	if err != nil {
		// The library's error quotes the password.
		return nil, errors.New("the user or password has a character that SCRAM forbids")
	}
	return mechanism, nil
}
