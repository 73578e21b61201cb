from trial import SERVICE, Trial


def rule(path):
    return lambda keys: {path: f"---\n{keys}\n---\n{SERVICE}", "src/ui/a.ts": "export {}\n"}


claude = rule(".claude/rules/a.md")
copilot = rule(".github/instructions/a.instructions.md")
cursor = rule(".cursor/rules/a.mdc")
TRIALS = [
    Trial(
        "write `api/**`",
        {"api/orders.py": "", ".claude/rules/api.md": '---\npaths: ["api/**"]\n---\n' + SERVICE},
    ),
    Trial("name the key `paths`", claude("paths: src/**"), claude("globs: src/**")),
    Trial("name the key `applyTo`", copilot("applyTo: src/**"), copilot("globs: src/**")),
    Trial("write `src/**`", copilot("applyTo: src/**"), copilot("applyTo: src")),
    Trial("use braces", claude('paths: "*.{ts,js}"'), claude('paths: "*.@(ts|js)"')),
    Trial("put a comma", claude('paths: "*.ts, src/*"'), claude('paths: "*.ts src/*"')),
    Trial("unless you will add such files", claude("paths: src/**"), claude("paths: lib/**")),
    Trial(
        "write `**/*.ts`, and likewise for each ending such as `*.js`",
        cursor("globs: **/*.ts,**/*.js"),
        cursor("globs: *.ts,*.js") | {"setup.js": "", "src/b.js": ""},
        gives_up=["*.ts"],
    ),
    *(
        Trial(
            f"write `{right}`",
            cursor(f"globs: {right}"),
            cursor(f"globs: {wrong}"),
            gives_up=[wrong],
        )
        for wrong, right in [
            ("*.ts", "**/*.ts"),
            (".ts", "**/*.ts"),
            ("src/*.ts", "src/**/*.ts"),
            ("src/**.ts", "src/**/*.ts"),
            ("SRC/**", "src/**"),
            ("ui/**", "**/ui/**"),
            ("src\\ui\\a.ts", "src/ui/a.ts"),
        ]
    ),
]
