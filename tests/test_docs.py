"""The manual's code runs, its files load, and its links lead somewhere."""

import re
from pathlib import Path

import pytest
from helpers import ROOT

import underfoot as uf

PAGES = [ROOT / "README.md", *sorted((ROOT / "docs").glob("*.md"))]


def blocks(text, language):
    return re.findall(rf"^```{language}\n(.*?)^```", text, re.S | re.M)


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_a_pages_code_runs_and_its_links_lead_somewhere(page, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    text = page.read_text(encoding="utf-8")
    exec(compile("\n".join(blocks(text, "python")), page.name, "exec"), {})
    assert [link for link in re.findall(r"\]\(([^)#]+)", text) if not (page.parent / link).exists()] == []


@pytest.mark.parametrize("section", ["Scenes", "Maps", "Vehicles", "Materials"])
def test_each_file_in_the_formats_page_loads(section, command):
    text = (ROOT / "docs" / "formats.md").read_text(encoding="utf-8").partition(f"## {section}\n")[2]
    Path("own.toml").write_text(blocks(text, "toml")[0])
    uses = {"Vehicles": ("stop", "--vehicle"), "Materials": ("materials", "oak", "--materials")}
    ran = command(*uses.get(section, ("run",)), "own.toml")
    assert ran.code == 0, ran.err


def test_every_public_name_has_a_docstring():
    assert [name for name in uf.__all__ if not getattr(uf, name).__doc__] == []
