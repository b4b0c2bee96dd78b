#!/usr/bin/env bash
# Gradescope runs this once, as root, while it builds the image.
set -euo pipefail
cd "$(dirname "$0")"

for python in python3 python3.13 python3.12 python3.11 ""; do
    if [ -z "$python" ]; then
        apt-get update
        python=$(apt-cache show python3.11-venv >/dev/null 2>&1 && echo python3.11 || echo python3)
        DEBIAN_FRONTEND=noninteractive apt-get install -y "$python" "$python-venv"
    elif "$python" -c 'import ensurepip, sys; sys.exit(sys.version_info < (3, 11))' 2>/dev/null; then
        break
    fi
done
"$python" -m venv venv
venv/bin/python -m pip install --quiet -r requirements.txt

# Where the kernel offers no confinement, student code runs as nobody, and these keep it out.
chmod 600 plan.json
chmod 700 packages
