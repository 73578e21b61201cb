from trial import SERVICE, Trial

TRIALS = [Trial("stage the page", {"agent-docs/releases.md": SERVICE})]
