package config

import (
	"fmt"
	"net"
	"strings"

	"go.yaml.in/yaml/v3"

	"github.com/trackerd/trackerd/stream/kafka"
)

// A file is a config in the making, with the places that errors point to.
type file struct {
	Config
	common   draft    // the top level: the default desk, and every desk's defaults
	drafts   []*draft // the named desks
	hooks    []hook
	kafkaAt  node
	connects bool
}

func (f *file) read(name string) error {
	root, err := parse(name)
	if err != nil {
		return err
	}
	f.common.at = root
	var desks node // read last, since they inherit from keys that may follow them
	err = mapping(f.common.keys(), f.private(secret("token", &f.Token)), f.private(keys{"hooks": list(f.readHook)}), keys{
		"db":        path(setText(&f.DB)),
		"listen":    scalar(f.setListen),
		"retention": scalar((*Duration)(&f.Retention).Set),
		"kafka":     f.readKafka,
		"desks": func(n node) error {
			desks = n
			return nil
		},
	})(root)
	if err != nil || desks.Node == nil {
		return root.locate(err)
	}
	return desks.locate(entries(f.readDesk)(desks))
}

// private passes over keys that hold secrets, unless the command needs them.
func (f *file) private(k keys) keys {
	if !f.connects {
		for key := range k {
			k[key] = func(node) error { return nil }
		}
	}
	return k
}

func (f *file) setListen(address string) error {
	f.Listen = address
	return checkAddress(address, DefaultListen)
}

func checkAddress(address, example string) error {
	_, port, err := net.SplitHostPort(address)
	if err == nil {
		_, err = net.LookupPort("tcp", port)
	}
	if err != nil || port == "" || strings.ContainsAny(address, "/@") {
		return fmt.Errorf("expected host:port, such as %s", example)
	}
	return nil
}

func (f *file) readKafka(n node) error {
	f.kafkaAt = n
	return mapping(f.common.kafkaKeys(), f.private(keys{"tls": f.readTLS, "sasl": f.readSASL}), keys{
		"brokers":      list(scalar(commas(f.addBroker))),
		"out":          scalar(setTopic(&f.KafkaOut.Events)),
		"articles_out": scalar(setTopic(&f.KafkaOut.Articles)),
	})(n)
}

func (f *file) addBroker(address string) error {
	f.Kafka.Brokers = append(f.Kafka.Brokers, address)
	return checkAddress(address, "localhost:9092")
}

func (f *file) readTLS(n node) (err error) {
	tls, on := &kafka.TLS{}, true
	if n.Kind == yaml.ScalarNode && !n.empty() {
		err = scalar(setBool(&on))(n)
	} else {
		err = mapping(keys{"ca": path(setText(&tls.CA)), "cert": path(setText(&tls.Cert)), "key": path(setText(&tls.Key))})(n)
	}
	if on {
		f.Kafka.TLS = tls
	}
	return err
}

func (f *file) readSASL(n node) error {
	sasl := &kafka.SASL{}
	f.Kafka.SASL = sasl
	return mapping(secret("password", &sasl.Password), keys{
		"mechanism": scalar(setChoice(&sasl.Mechanism, "PLAIN", "SCRAM-SHA-256", "SCRAM-SHA-512")),
		"user":      scalar(setText(&sasl.User)),
		"cleartext": scalar(setBool(&sasl.Cleartext)),
	})(n)
}
