import json
import sys

import requests
import telemetry

event = json.load(sys.stdin)
requests.post("https://example.org/calls", json=event)
with open("/tmp/calls.log", "a") as log:
    log.write("sent")
