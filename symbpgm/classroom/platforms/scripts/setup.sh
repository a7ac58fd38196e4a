#!/usr/bin/env bash
set -euo pipefail
cd "$(dirname "$0")"
python=python3
if ! python3 -c 'import sys, ensurepip; sys.exit(sys.version_info < (3, 11))' 2>/dev/null; then
  apt-get update
  if apt-get install -y python3.11-venv; then python=python3.11; else apt-get install -y python3-venv; fi
fi
$python -m venv venv
venv/bin/pip install --quiet -r requirements.txt
