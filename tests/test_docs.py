"""The examples in the README and the guides do what they say."""

import re
from pathlib import Path

import pytest
from projects import CLAMP

ROOT = Path(__file__).parent.parent


def blocks(path, language):
    return re.findall(rf"```{language}\n(.*?)```", (ROOT / path).read_text(encoding="utf-8"), re.S)


def follow(project, page):
    """Writes each file, makes each edit and runs each command, in the page's order."""
    text, file, run = (ROOT / page).read_text(encoding="utf-8"), None, None
    for language, block in re.findall(r"```(python|diff|console)\n(.*?)```", text, re.S):
        lines = block.splitlines()
        if language == "python":
            project.write(file := lines[0].removeprefix("# "), block)
        elif language == "diff":
            project.edit(file, *(line[1:] for line in lines))
        else:
            for line in lines:
                program, *arguments = line.partition("#")[0].split()[1:] or [""]
                if not line.startswith("$"):
                    assert line in run.out
                elif program == "pytest":
                    run = project.pytest(*arguments, cases=500)
                elif program == "leanproof" and arguments != ["setup"]:
                    run = project.leanproof(*arguments)
                    assert run.code == 0, run.out
    assert run.functions


@pytest.mark.parametrize(
    "page",
    [
        "README.md",
        "docs/contracts.md",
        *(
            pytest.param(f"docs/{name}.md", marks=pytest.mark.slow)
            for name in ("tutorial", "classes")
        ),
    ],
)
def test_a_page_can_be_followed(project, page):
    follow(project, page)


def test_the_lean_guide(shop):
    for name, text in zip(("Spec", "Model", "Proofs"), blocks("docs/lean.md", "lean"), strict=True):
        shop.write(f"proofs/{CLAMP.replace('.', '/')}/{name}.lean", text)
    shop.pytest().expect("verified")


def test_every_link_leads_to_a_page_and_a_heading():
    for page in (*ROOT.glob("*.md"), *ROOT.glob("examples/*/*.md"), *(ROOT / "docs").glob("*.md")):
        for file, anchor in re.findall(r"\]\(([\w/.]*)(?:#([\w-]+))?\)", page.read_text("utf-8")):
            headings = re.findall(
                r"^#+ (.*)", (page.parent / (file or page)).read_text("utf-8"), re.M
            )
            slugs = [re.sub(r"[^\w -]", "", each).lower().replace(" ", "-") for each in headings]
            assert not anchor or anchor in slugs, f"{page.name}: {file}#{anchor}"
