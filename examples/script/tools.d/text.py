#!/usr/bin/env python3
"""Two tools in one script. The arguments come as JSON on stdin."""

import json
import os
import re
import sys
from collections import Counter


# The most frequent words of a text
# /// tool
# name = "top_words"
# effect = "read"
# params.text = "Any text"
# params.count = { type = "integer", default = 5, min = 1 }
# tests = [{ args = { text = "the cat and the hat", count = 1 }, equals = '{"the": 2}' }]
# ///
def top_words(text: str, count: int) -> str:
    return json.dumps(dict(Counter(re.findall(r"\w+", text.lower())).most_common(count)))


# A title as it would stand in a URL
# /// tool
# name = "slug"
# effect = "read"
# params.title = { description = "A heading", example = "Hello, world" }
# tests = [{ args = { title = "Tools, Not Plugins!" }, equals = "tools-not-plugins" }]
# ///
def slug(title: str) -> str:
    return "-".join(re.findall(r"\w+", title.lower()))


if __name__ == "__main__":
    arguments = json.load(sys.stdin)
    print(top_words(**arguments) if os.environ["TOOLCHAT_TOOL"] == "top_words" else slug(**arguments))
