import pytest
from bs4 import BeautifulSoup

from optgrade.course.notebooks import inert
from optgrade.reports.prose import as_html

PICTURE = "data:image/png;base64,iVBORw0KGgo="


def shown(text, pictures=None):
    return BeautifulSoup(as_html(text, pictures), "html.parser")


@pytest.mark.parametrize(
    "text, display",
    [
        ("$a_1 * b_2 * c$", None),
        (r"\(a_1 * b_2 * c\)", None),
        (r"\\(a_1 * b_2 * c\\)", None),
        ("$$a_1 * b_2 * c$$", "block"),
        (r"\[a_1 * b_2 * c\]", "block"),
        (r"\\[a_1 * b_2 * c\\]", "block"),
        ("\n\\[\na_1\n* b_2\n* c\n\\]\n", "block"),
        ("\n> $$\n> a_1 * b_2 * c\n> $$\n", "block"),
        ("\n\\begin{equation}\na_1\n* b_2 * c \\label{one}\n\\end{equation}\n", "block"),
    ],
)
def test_each_way_to_write_a_formula_is_drawn_and_markdown_keeps_out_of_it(text, display):
    page = shown(f"So {text} holds.")
    (formula,) = page.select("math")
    assert formula.get("display") == display and formula.text.replace("∗", "*") == "a1*b2*c"
    formula.decompose()
    assert page.text.split() == ["So", "holds."]


@pytest.mark.parametrize(
    "latex, letters, rows",
    [
        (r"\arg\min_x f", "argminxf", 0),
        (r"\operatorname*{arg\,max}_x f", "argmaxxf", 0),
        (r"\begin{aligned} a &= b \\[2pt] &< c \end{aligned}", "a=b<c", 2),
        (r"\begin{split} a &= b \\ &= c \end{split} \tag{3}", "a=b=c(3)", 2),
        (r"\begin{eqnarray} a &=& b \\ &=& c \end{eqnarray}", "a=b=c", 2),
        (r"\begin{alignat*}{2} a &= b \end{alignat*}", "a=b", 1),
        (r"a \\ b", "ab", 2),
        (r"\sum_{\substack{i \\ j_{1}}} a", "∑ij1a", 2),
        (r"1 \mbox{ if $x>0$ only}", "1ifx>0only", 0),
        (r"5% = \mathbb{R}", "5%=ℝ", 0),
        (r"\unheard x", r"\unheardx", 0),
    ],
)
def test_what_jupyter_draws_is_drawn(latex, letters, rows):
    (formula,) = shown(f"$${latex}$$").select("math")
    assert "".join(formula.text.replace("\N{FUNCTION APPLICATION}", "").split()) == letters
    lines = [row for row in formula.select("mtr") if not row.select("mtr")]
    assert len(lines) == rows


def test_a_formula_may_hold_text_that_holds_a_formula():
    (formula,) = shown(r"$1 \text{ if $x$ is odd}$").select("math")
    assert formula.mi.text == "x" and formula.text.split() == ["1", "if", "x", "is", "odd"]


@pytest.mark.parametrize("latex", [r"\frac{1}{", "x^2^3", r"\newcommand{\z}[1]{\z{#1#1}} \z x"])
def test_a_formula_that_cannot_be_drawn_is_shown_as_typed(latex):
    assert shown(f"${latex}$").code.text == latex


@pytest.mark.parametrize(
    "text, seen",
    [
        ("It costs $5 and $6.", "It costs $5 and $6."),
        (r"From \$a to \$b", "From $a to $b"),
        (r"`$a` and `b$ \(c\)`", r"$a and b$ \(c\)"),
        ("```\n$a$\n\n$b$\n```", "$a$\n\n$b$"),
        ("    $a<b$", "$a<b$"),
        ("See steps.py", "See steps.py"),
        ("[the notes](../lectures/04.ipynb)", "the notes (../lectures/04.ipynb)"),
        ("[x](javascript:alert(1))", "x (javascript:alert(1))"),
        ("<b onclick='x'>a</b><script>b</script>", "<b onclick='x'>a</b><script>b</script>"),
    ],
)
def test_what_is_neither_a_formula_nor_a_link_to_the_web_stays_text(text, seen):
    page = shown(text)
    assert page.text.strip() == seen and not page.select("math, a, b, script")


@pytest.mark.parametrize("form", ["[this]({})", "<{}>", "see {}.", "[this][1]\n\n[1]: {}"])
def test_a_link_to_the_web_can_be_followed(form):
    address = "https://example.org/a_b_c?x=$1&y=$z#top"
    for text in (form.format(address), inert(form.format(address))):
        page = shown(text)
        assert [link["href"] for link in page.select("a")] == [address] and "<" not in page.text


@pytest.mark.parametrize(
    "text",
    [
        f"![plot]({PICTURE})",
        f'<img width="300" src="{PICTURE}">',
        '![a [b] "$x$" onerror="1](attachment:my%20plot.png "A title")',
        "| a |\n|---|\n| ![](attachment:my%20plot.png) |",
        "![][1]\n\n[1]: <attachment:my plot.png>",
    ],
)
def test_a_pasted_picture_is_shown(text):
    (picture,) = shown(text, {"attachment:my plot.png": PICTURE}).select("img")
    assert picture["src"] == PICTURE and picture.attrs.keys() == {"src", "alt"}


def test_text_too_long_to_parse_keeps_its_words_and_its_picture():
    page = shown(f"![plot]({PICTURE})" + " word" * 50_000)
    assert page.text.count("word") == 50_000 and page.img["src"] == PICTURE


def test_any_other_picture_is_named_and_not_loaded():
    page = shown("![a](https://example.org/a.png) ![b](plot.png)")
    assert not page.select("img") and page.a["href"] == "https://example.org/a.png"
    assert "plot.png is not in the text" in page.text
