// Package config reads the YAML file and fills each package's own settings.
package config
