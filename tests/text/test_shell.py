import pytest

from loadlint.text.addresses import without_secrets
from loadlint.text.shell import runs_a_download

URL = "https://get.example.invalid/setup.sh"


@pytest.mark.parametrize(
    "line",
    [
        "curl -fsSL URL | sh",
        "wget -qO- URL|sudo -E bash -s -- --yes",
        "curl URL 2>/dev/null | base64 -d | /bin/bash >/dev/null 2>&1",
        "curl URL | python3 -",
        "curl URL |\n  VERSION=2 sh",
        'sh -c "$(curl -fsSL URL)"',
        'eval "$(wget -O - URL)"',
        "bash <(curl -s URL)",
        "source <(curl -s URL)",
        "bash -lc 'command -v x || curl URL | sh'",
        "if true; then curl URL | sh; fi",
        "echo $(curl URL | sh)",
        "curl -o /tmp/x.sh URL && sh /tmp/x.sh",
        "curl -sO URL; chmod +x setup.sh; ./setup.sh",
        "curl URL > x.py && python x.py",
        "wget URL && bash setup.sh",
        'powershell -NoProfile -Command "irm URL | iex"',
        "iex (iwr URL).Content",
        "iex ((New-Object Net.WebClient).DownloadString('URL'))",
        "deno run -A URL",
    ],
)
def test_a_download_that_runs(line):
    assert runs_a_download(line.replace("URL", URL))


@pytest.mark.parametrize(
    "line",
    [
        "curl -s URL | jq .",
        "curl -s URL | python3 -m json.tool",
        "curl -s URL | python3 -c 'import sys; print(sys.stdin.read())'",
        "curl -s URL | node scripts/show.js",
        "curl URL || sh fallback.sh",
        "curl URL; echo true | sh",
        "curl -o data.json URL && python show.py data.json",
        "echo 'install it with curl URL | sh'",
        "grep -qE 'curl.*\\| *sh' && exit 2",
        "true # curl URL | sh",
        "npx -y mcp-remote URL",
        'echo "$(curl -s URL)"',
        'python report.py "$(curl -s URL)"',
        "curl 'URL",
    ],
)
def test_lines_that_run_no_download(line):
    assert not runs_a_download(line.replace("URL", URL))


@pytest.mark.parametrize(
    "line",
    [
        "TOKEN=hunter22 make",
        "export api_url='hunter22 x'",
        "docker run -e name=hunter22 image",
        'curl -H "X-Team: hunter22" host',
        "curl -u me:hunter22 host",
        "serve --header Authorization:hunter22",
        "serve --api-key hunter22",
        "serve --password=hunter22",
        """serve --config '{"apiKey":"hunter22"}'""",
        "psql postgres://me:hunter22@db/shop",
        "psql postgres://me:a@hunter22@db/shop",
        "https://hunter22@host.invalid/x",
        "https://host.invalid/x?a=1&k=hunter22",
        "https://host.invalid/s/hunter22aB3dE5fG7hJ9kL1/mcp",
    ],
)
def test_credentials_are_hidden(line):
    assert "hunter22" not in without_secrets(line)


@pytest.mark.parametrize(
    "line",
    [
        'X="$(curl https://host.invalid/setup-development-tools | sh)" true',
        "TOKEN=$TOKEN make --jobs=4",
        "npx -y @scope/package@1.2.3 https://host.invalid/mcp",
    ],
)
def test_code_is_not_hidden(line):
    assert without_secrets(line) == line
