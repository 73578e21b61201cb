from trial import SERVICE, Trial

TRIALS = [Trial("add the file", {".agents/skills/release/references/tags.md": SERVICE})]
