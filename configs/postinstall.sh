#!/bin/sh
# Run by the Debian package. trackerd.service needs this group.
set -e
groupadd --system --force trackerd-keys
