package kafka

import (
	"crypto/ed25519"
	"crypto/rand"
	"crypto/tls"
	"crypto/x509"
	"encoding/pem"
	"net"
	"os"
	"path/filepath"
	"strings"
	"testing"
	"time"

	kafkago "github.com/segmentio/kafka-go"
	"github.com/twmb/franz-go/pkg/kfake"

	"github.com/trackerd/trackerd/internal/kafkatest"
)

// selfSigned writes a certificate for 127.0.0.1 that is its own authority.
func selfSigned(t *testing.T) (files TLS, server *tls.Config) {
	t.Helper()
	check := func(err error) {
		if err != nil {
			t.Fatal(err)
		}
	}
	public, private, err := ed25519.GenerateKey(nil)
	check(err)
	template := &x509.Certificate{NotAfter: time.Now().Add(time.Hour), IPAddresses: []net.IP{net.IPv4(127, 0, 0, 1)}}
	cert, err := x509.CreateCertificate(rand.Reader, template, template, public, private)
	check(err)
	key, err := x509.MarshalPKCS8PrivateKey(private)
	check(err)
	files = TLS{Cert: filepath.Join(t.TempDir(), "cert.pem"), Key: filepath.Join(t.TempDir(), "key.pem")}
	files.CA = files.Cert
	check(os.WriteFile(files.Cert, pem.EncodeToMemory(&pem.Block{Type: "CERTIFICATE", Bytes: cert}), 0o600))
	check(os.WriteFile(files.Key, pem.EncodeToMemory(&pem.Block{Type: "PRIVATE KEY", Bytes: key}), 0o600))
	pair, err := tls.LoadX509KeyPair(files.Cert, files.Key)
	check(err)
	server = &tls.Config{Certificates: []tls.Certificate{pair}, ClientCAs: x509.NewCertPool()}
	server.ClientCAs.AddCert(pair.Leaf)
	return files, server
}

func TestSecurity(t *testing.T) {
	files, server := selfSigned(t)
	mutual := server.Clone()
	mutual.ClientAuth = tls.RequireAndVerifyClientCert
	trust := &TLS{CA: files.CA}
	logins := []kfake.Opt{
		kfake.TLS(server), kfake.EnableSASL(), kfake.Superuser("PLAIN", "u", "hunter2"),
		kfake.Superuser("SCRAM-SHA-256", "u", "hunter2"), kfake.Superuser("SCRAM-SHA-512", "u", "hunter2"),
	}
	login := func(mechanism, password string) Cluster {
		return Cluster{TLS: trust, SASL: &SASL{Mechanism: mechanism, User: "u", Password: password}}
	}
	for name, c := range map[string]struct {
		broker []kfake.Opt
		client Cluster
		ok     bool
	}{
		"TLS":               {[]kfake.Opt{kfake.TLS(server)}, Cluster{TLS: trust}, true},
		"unknown authority": {[]kfake.Opt{kfake.TLS(server)}, Cluster{TLS: &TLS{}}, false},
		"TLS left off":      {[]kfake.Opt{kfake.TLS(server)}, Cluster{}, false},
		"mutual TLS":        {[]kfake.Opt{kfake.TLS(mutual)}, Cluster{TLS: &files}, true},
		"no certificate":    {[]kfake.Opt{kfake.TLS(mutual)}, Cluster{TLS: trust}, false},
		"PLAIN":             {logins, login("plain", "hunter2"), true},
		"SCRAM-SHA-256":     {logins, login("scram-sha-256", "hunter2"), true},
		"SCRAM-SHA-512":     {logins, login("SCRAM-SHA-512", "hunter2"), true},
		"wrong password":    {logins, login("SCRAM-SHA-512", "hunter3"), false},
		"no login":          {logins, Cluster{TLS: trust}, false},
	} {
		t.Run(name, func(t *testing.T) {
			c.client.Brokers = kafkatest.Start(t, append(c.broker, kfake.NumBrokers(1))).ListenAddrs()
			client, err := c.client.Client()
			if err != nil {
				t.Fatal(err)
			}
			defer client.Disconnect()
			_, err = client.Metadata(t.Context(), &kafkago.MetadataRequest{})
			if c.ok != (err == nil) || err != nil && strings.Contains(err.Error(), "hunter") {
				t.Errorf("the error is %v", err)
			}
		})
	}
}

func TestBadSettingsAreRefused(t *testing.T) {
	files, _ := selfSigned(t)
	for want, c := range map[string]Cluster{
		"no PEM certificate": {TLS: &TLS{CA: files.Key}},
		"both cert and key":  {TLS: &TLS{Cert: files.Cert}},
		files.Cert:           {TLS: &TLS{Cert: files.Cert, Key: files.Cert}},
		"unencrypted":        {SASL: &SASL{Mechanism: "PLAIN", User: "u", Password: "hunter2"}},
		"unknown mechanism":  {SASL: &SASL{Mechanism: "GSSAPI", User: "u", Password: "hunter2"}},
		"user and password":  {SASL: &SASL{Mechanism: "PLAIN", User: "u"}},
		"SCRAM forbids":      {SASL: &SASL{Mechanism: "SCRAM-SHA-256", User: "u", Password: "hunter2\a"}},
	} {
		c.Brokers = []string{"kafka.invalid:9092"}
		if _, err := c.Client(); err == nil || !strings.Contains(err.Error(), want) || strings.Contains(err.Error(), "hunter") {
			t.Errorf("the error is %v, want one about %s", err, want)
		}
	}
}
