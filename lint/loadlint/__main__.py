from loadlint.commands import run

run()
