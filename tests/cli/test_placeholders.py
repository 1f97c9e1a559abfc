"""What the build writes into a lesson, and the links that it checks."""

import pytest

from mlmap_cli.builder.building import Builder
from mlmap_cli.builder.course import parse
from mlmap_cli.builder.sources import BuildError, read_source
from mlmap_cli.builder.timing import parts_of
from mlmap_core import practice
from mlmap_core.practice import Derivation, Step


def code(text):
    return f"```{{code-cell}} ipython3\n{text}\n```\n\n"


def write(path, text):
    path.parent.mkdir(exist_ok=True)
    path.write_text(text, "utf-8")
    return path


def text_of(source):
    return "\n".join(cell.source for cell in read_source(source).cells)


TWO_PARTS = (
    "# Coins\n\n{{ parts }}\n\n## Part 1 · Tossing\n\n{{ part }}\n\n## 1. One\n\n$$a = b$$\n\n"
    + code("explore.likelihood()")
    + code('practice.question("q")')
    + "## Part 2 · Counting\n\n{{ part }}\n\n## 2. Two\n\n## 3. Three\n\n"
    + "word " * 1200
    + "\n\n"
    + code("def f():\n    ...\n\npractice.check(f)")
    + code('practice.drill("d")')
    + code("import numpy\n\nx = 1\nprint(x)")
    + "## Homework\n\n"
    + "word " * 5000
)


def test_each_part_is_timed_by_what_it_holds(tmp_path):
    source = write(tmp_path / "01_coins.md", TWO_PARTS)
    first, second = parts_of(parse(source).cells)
    assert first.exact_minutes == pytest.approx(0.75 + 4 + 1.5, abs=0.1)
    assert second.exact_minutes == pytest.approx(10 + 8 + 3 + 0.5, abs=0.1)
    text = text_of(source)
    assert "about 35 minutes if" in text
    assert "| 1. Tossing | 1 | 10 |\n| 2. Counting | 2 and 3 | 25 |" in text
    assert "Tossing\n\nThis part takes about 10 minutes.\n" in text
    resuming = '<span class="notebook-only">If you are coming back'
    assert f"Counting\n\nThis part takes about 25 minutes. {resuming}" in text


@pytest.mark.parametrize(("name", "minutes"), [("one_line", 2), ("defined_in_the_lesson", 6)])
def test_a_derivation_is_timed_by_its_steps(name, minutes, tmp_path):
    practice.add(Derivation(name="one_line", prompt="Add.", steps=[Step("1 + 1", "2")]))
    source = write(tmp_path / "a.md", code(f'practice.derivation("{name}")'))
    assert parts_of(parse(source).cells)[0].exact_minutes == minutes


@pytest.mark.parametrize("nested", [False, True])
def test_a_new_lesson_enters_the_map_and_its_neighbours_links(nested, tmp_path):
    def add(name, text):
        return write(tmp_path / (name[3:] if nested else "") / f"{name}.md", f"{text}\n\n+++\n")

    start = add("00_start", "# Start\n\n{{ lessons }}\n\n{{ lectures }}")
    coins = add("01_coins", "# Coins\n\n{{ neighbours }}")
    if nested:
        write(coins.with_name("key.md"), code("1 + 1"))
    assert text_of(coins).strip() == "# Coins\n\nPrevious: [Start](00_start.ipynb)"
    dice = add("02_dice", "---\nquestion: Is it loaded?\n---\n\n# Dice")
    write(tmp_path / "talk.md", "# A talk\n\n+++\n")
    assert "Next: [Dice](02_dice.ipynb). Is it loaded?" in text_of(coins)
    assert "| [Dice](02_dice.ipynb) | Is it loaded? |\n\n- [A talk](talk.ipynb)" in text_of(start)
    assert "question" not in read_source(dice).metadata


def test_a_misspelt_placeholder_is_named_and_other_braces_are_left(tmp_path):
    with pytest.raises(BuildError, match=r"\{\{ prats \}\} is not a placeholder.*parts"):
        read_source(write(tmp_path / "a.md", "{{ prats }}"))
    plain = r"$\frac{{a}}{b}$ and `{{ name }}`"
    assert text_of(write(tmp_path / "a.md", plain)) == plain


def test_every_broken_link_is_named(tmp_path):
    write(tmp_path / "02_dice.md", "# Dice\n\n+++\n\n## A *loaded* die\n")
    write(tmp_path / "extra.ipynb", "{}")
    good = ["02_dice.ipynb#A-loaded-die", "extra.ipynb", "#Coins", "https://example.org/a.ipynb"]
    bad = ["03_cards.ipynb", "02_dice.ipynb#A-fair-die", "02_dice.md", "#Dice"]
    links = " ".join(f"[here]({link})" for link in good + bad)
    with pytest.raises(BuildError) as raised:
        Builder(tmp_path).build(write(tmp_path / "01_coins.md", f"# Coins\n\n+++\n\n{links}"))
    assert [line.split(": ")[0].strip() for line in str(raised.value).splitlines()[1:]] == bad
