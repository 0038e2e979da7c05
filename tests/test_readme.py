"""The README's first screen and the Lean guide do what they say."""

import re
from pathlib import Path

from projects import CLAMP

ROOT = Path(__file__).parent.parent


def blocks(path, language):
    return re.findall(rf"```{language}\n(.*?)```", (ROOT / path).read_text(encoding="utf-8"), re.S)


def test_the_first_screen(project):
    project.write("text.py", blocks("README.md", "python")[0])
    proved = project.pytest("--reprove", cases=None).out
    project.edit("text.py", "limit - 3", "limit - 2")
    broken = project.pytest(cases=None).out
    for console, printed in zip(blocks("README.md", "console"), (proved, broken), strict=True):
        for line in console.splitlines():
            assert line.startswith("$") or line in printed


def test_the_lean_guide(shop):
    for name, text in zip(("Spec", "Model", "Proofs"), blocks("docs/lean.md", "lean"), strict=True):
        shop.write(f"proofs/{CLAMP.replace('.', '/')}/{name}.lean", text)
    shop.pytest().expect("verified")


def test_every_link_leads_to_a_page_and_a_heading():
    for page in (ROOT / "README.md", *(ROOT / "docs").glob("*.md")):
        for file, anchor in re.findall(r"\]\(([\w/.]*)(?:#([\w-]+))?\)", page.read_text("utf-8")):
            headings = re.findall(
                r"^#+ (.*)", (page.parent / (file or page)).read_text("utf-8"), re.M
            )
            slugs = [re.sub(r"[^\w -]", "", each).lower().replace(" ", "-") for each in headings]
            assert not anchor or anchor in slugs, f"{page.name}: {file}#{anchor}"
