"""Write the manual's copies of the plans in assets/plans."""

from pathlib import Path

from classlab.lessons import plans

if __name__ == "__main__":
    for name in plans.NAMES:
        page = Path(__file__).parents[1] / f"docs/{name}.md"
        page.write_text(plans.manual_page(name), encoding="utf-8")
