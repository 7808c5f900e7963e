#!/usr/bin/env python3
"""Appends a line of JSON for each call: when, who, which tool, and its arguments."""

import json
import sys
from datetime import datetime, timezone


def main(log: str) -> None:
    call = json.load(sys.stdin)
    record = {"time": datetime.now(timezone.utc).isoformat(timespec="seconds")}
    record.update({key: call[key] for key in ("user", "session", "agent", "tool", "args")})
    with open(log, "a", encoding="utf-8") as file:
        file.write(json.dumps(record) + "\n")


if __name__ == "__main__":
    main(sys.argv[1])
