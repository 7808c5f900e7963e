#!/usr/bin/env python3
"""Appends each call's duration as a StatsD timer: toolchat.TOOL.ok:12.5|ms"""

import json
import sys


def main(log: str) -> None:
    call = json.load(sys.stdin)
    outcome = "ok" if call["result"]["success"] else "failed"
    with open(log, "a", encoding="utf-8") as file:
        file.write(f"toolchat.{call['tool']}.{outcome}:{call['duration_ms']}|ms\n")


if __name__ == "__main__":
    main(sys.argv[1])
