repos:
  - repo: local
    hooks:
      - id: loadlint
        name: loadlint
        entry: .venv/bin/loadlint
        language: system
        always_run: true
        pass_filenames: false
        verbose: true
