"""Print, as JSON, what the installed Hermes builds here and after reading the given files.

Runs under the interpreter that has Hermes, not under the project's.
"""

import json
import os
import sys

from agent.prompt_builder import build_context_files_prompt, load_soul_md
from agent.subdirectory_hints import SubdirectoryHintTracker
from hermes_cli.config import load_config

model = load_config().get("model")
window = model.get("context_length") if isinstance(model, dict) else None
parts = [
    load_soul_md(window),
    build_context_files_prompt(os.getcwd(), skip_soul=True, context_length=window),
]
tracker = SubdirectoryHintTracker(os.getcwd())
parts += [tracker.check_tool_call("read_file", {"path": path}) for path in sys.argv[1:]]
print(json.dumps("\n\n".join(filter(None, parts))))
