"""The renderer in a browser: what it draws, where it places words, and what it never does."""

import random
import re

import pytest
from playwright.sync_api import expect

SETUP = """async () => {
    Object.assign(window, await import("/static/js/reading/passage.js"));
    Object.assign(window, await import("/static/js/reading/matching.js"));
    Object.assign(window, await import("/static/js/reading/extras.js"));
    window.show = (text) => {
        const drawn = passage(text, { sources: 3 });
        document.querySelector("main").append(drawn.element);
        return drawn;
    };
}"""

KEPT = [
    *("2*3*4", "2**3**2", "(a+b)*(c+d)*(e+f)", "__init__", "Call __init__ or __str__."),
    *("$5 and $10", "$5-$10", "US$5 or 5$", "$HOME/$USER", "From $5 ($4.50 with $1 off)"),
    *("1984.", "> 5", "- 5", "# 1", "---", "*", "&amp;", "<b>x</b>", r"\\server\share"),
    *("snake_case_name", "*args, **kwargs", "src/*/test/*.py", "~5 to ~10", "[a](javascript:b)"),
    *("__FILE__", "_URL_0_", "split('_') or join('_')", "import a.*;\nimport b.*;"),
    *("See\n\n[9]: https://example.org", "def f():\n    return 1", "a|b\n-|-\n1|2|lost"),
    *("Between $5 and 10$.", "$20, tax 5%, total 21$", "5 $ + 10 $ = 15 $", "$$ is cheap, $$$ not"),
    *(r"C:\Users\_me\.config", r"^\(\d+\.\d+$"),
]
DRAWN = {
    "**Paris** is *big*": {"strong": "Paris", "em": "big"},
    "これは**重要**です": {"strong": "重要"},
    "## Plan\n3. `go`\n4. ~~stop~~": {".h2": "Plan", "[value='3'] code": "go", "s": "stop"},
    "2019. Founded\n2021. Sold": {"li[value='2021']": "Sold"},
    "1. First\n1. Second": {"li[value='2']": "Second"},
    "**Odds**\n\na|b\n-|-\n1|`x|y`": {"strong": "Odds", "code": "x|y"},
    "**注意：**这是": {"strong": "注意："},
    "[1-3] and 【2†source】": {"[data-source='2']": "3", "[data-source='1']": "【2†source】"},
    "[Source: 2], [Doc 1, Doc 3]": {"[data-source='1']": "[Source: 2]", "[data-source='2']": "3"},
    "![](data:image/png;base64,AA)": {".image": "Image, not loaded: data:image/png;base64,AA"},
    "- One two\n- مرحبا\n- Three": {"ul[dir=ltr] > li[dir=rtl]": "مرحبا"},
    "So $ x^2 $ is $\\frac{5%}{2}$": {"msup": "x2", "mfrac": "5%2"},
    "\\begin{align*}\na &= b \\\\\n- c &= d\n\\end{align*}": {".display mtable": "a=b−c=d"},
    "| a | b |\n|---|--:|\n| x<br>y | 1 \\| 2 |": {"td:has(br)": "xy", "td.to-right": "1 | 2"},
    "Yes [2], not [7].": {"button.cite[data-source='1']": "[2]"},
    "![cat](https://example.org/c.png)": {"a .image": "Image, not loaded: cat"},
    "Python هي لغة برمجة\nIt means مرحبا here": {
        "[dir=rtl]": "Python هي لغة برمجة",
        "[dir=ltr]": "It means مرحبا here",
    },
    "So $x^2$ is\n\\[\n\\frac{a}{b}\n- 1\n\\]": {"math msup": "x2", ".display mfrac": "ab"},
    "A slip: $\\frac{a$ stays": {".formula": "$\\frac{a$"},
    "```python\ndef f():\n    return 'a<b'\n```": {"pre .hljs-string": "'a<b'"},
}
PIECES = [
    *("*", "**", "_", "__", "`", "~~", "$", "$$", "\\", "\\(", "\\)", "\\[", "\\]", "\\|", "|"),
    *("[", "]", "(", ")", "![", "](", "<", ">", '"', "'", "&lt;", "[2]", "[1, 3]", "<br>"),
    *("\n", "\n", "\n\n", "\r\n", "\r", "\0", "\t", " ", " ", "    ", "\u202e", "\u00a0"),
    *("\n- ", "\n  - ", "\n1. ", "\n> ", "\n# ", "\n---\n", "\n```\n", "\n```html\n"),
    *("\na|b\n-|-\n", "word", "word", "Two words. ", "😀", "مرحبا", "重要", "e\u0301"),
    *("http://localhost/x", "javascript:alert(1)", "data:text/html,<script>alert(1)</script>"),
    *("<script>alert(1)</script>", "<img src=/x onerror=alert(1)>", "<style>@import '/x'</style>"),
    *("<svg onload=alert(1)>", "<iframe src=/x>", "[a](JaVa\tscript:alert(1))", "<javascript:x>"),
    *('[a](http://localhost/x "\\" onclick=\\"x")', "![a](http://localhost/x.png)"),
    *(
        "\n\\begin{align}\n",
        "\n\\end{align}\n",
        "$ ",
        " $",
        "\\d",
        "【2†a】",
        "![](data:image/png,)",
    ),
    *("<http://localhost/x>", "$\\href{javascript:alert(1)}{a}$", "$\\includegraphics{/x.png}$"),
    *("$\\style{background:url(/x)}{a}$", "$\\color{url(/x)}a$", "$\\label{sheet}\\ref{a}$"),
    *("$\\text{<img src=/x onerror=alert(1)>}$", "$\\boxed{\\cancelto{0}{a}}\\pmb{b}$"),
]
TAGS = (
    "div|span|p|ul|ol|li|blockquote|t(able|head|body|r|h|d)|em|strong|s|u|a|br|hr|pre|code|button"
)


@pytest.fixture
def blank(page):
    page.goto("/")
    page.evaluate(SETUP)
    return page


def test_answers_are_drawn_as_markdown_and_short_ones_keep_every_character(blank):
    asked = []
    blank.on("request", lambda request: asked.append(request.url))
    assert blank.evaluate("all => all.map(text => show(text).element.textContent)", KEPT) == [
        text.replace("\n\n", "") for text in KEPT
    ]
    assert not asked
    for text, parts in DRAWN.items():
        blank.evaluate("text => void show(text)", text)
        for selector, words in parts.items():
            expect(blank.locator(".passage").last.locator(selector)).to_have_text(words)


def test_no_text_runs_or_loads_anything_and_every_word_knows_its_place(blank):
    draw = random.Random(18)
    texts = ["".join(draw.choices(PIECES, k=draw.randint(1, 30))) for _ in range(350)]
    asked = []
    blank.on("request", lambda request: asked.append(request.url))
    found = blank.evaluate(
        """async (texts) => {
            const drawn = texts.map((text) => ({ text, one: passage(text, { sources: 3 }) }));
            const holder = document.createElement("div");
            holder.append(...drawn.map(({ one }) => one.element));
            document.querySelector("main").append(holder);
            // Jobs are done in order, so this one ends after those of the texts.
            await formulaOf("x");
            await formulaOf("x");
            const misplaced = drawn.filter(({ text, one }) => one.leaves().some((leaf, n, all) => {
                const same = (a) => a.replace(/\\s/g, " ").replaceAll("\\0", "\\ufffd");
                const there = same(text.slice(leaf.start, leaf.end));
                const differs = !leaf.whole && there !== same(leaf.text);
                return leaf.text.trim() && (differs || leaf.start < all[n - 1]?.start);
            }));
            const all = [...holder.querySelectorAll("*")];
            const tags = (isHtml) => all.filter((e) => e instanceof HTMLElement === isHtml);
            const links = [...holder.querySelectorAll("[href]")];
            return {
                misplaced: misplaced.map(({ text }) => text),
                html: [...new Set(tags(true).map((e) => e.localName))],
                other: [...new Set(tags(false).map((e) => e.localName))],
                attributes: [...new Set(all.flatMap((e) => e.getAttributeNames()))],
                links: links.map((e) => `${e.localName} ${e.getAttribute("href")}`),
                styles: all.map((e) => e.getAttribute("style") ?? "").join(""),
            };
        }""",
        texts,
    )
    assert found["misplaced"] == []
    assert {"a", "table", "pre", "button"} < set(found["html"]) and "math" in found["other"]
    assert all(re.fullmatch(TAGS, tag) for tag in found["html"])
    assert all(tag.startswith("m") for tag in found["other"])
    assert not [name for name in found["attributes"] if re.match("on|src|id$|name|xlink", name)]
    assert all(re.match("a (https?://|mailto:)", link) for link in found["links"])
    assert "url" not in found["styles"]
    assert [url for url in asked if "/static/" not in url] == []


def test_offsets_count_code_points_in_both_directions(blank):
    text = "😀😀 **In `Lyon`**\r\n\r\n- 👨‍👩‍👧 or [Nice](http://localhost/Nice) Nice"
    start = text.rindex("Nice")
    found = blank.evaluate(
        """([text, start]) => {
            const one = show(text);
            one.paint("marks", toUnits(text, [{ start, end: start + 4, kind: "wrong" }]));
            return [false, true].map((raw) => {
                one.showRaw(raw);
                const mark = one.element.querySelector("mark");
                const range = new Range();
                range.selectNodeContents(mark);
                const place = one.placeOf(range);
                return [mark.textContent, toPoints(text, place.start), toPoints(text, place.end)];
            });
        }""",
        [text, start],
    )
    assert found == [["Nice", start, start + 4]] * 2


def test_sentences_find_the_passages_that_share_their_words_in_any_script(blank):
    cases = [
        ("Refunds take 14 days.[1] Ask us.", "It is open. It is refunded in 14 days. It is far."),
        ("北京是中国的首都。很好。", "今天下雨。中国的首都是北京。我喜欢猫。"),
        ("القَاهِرَة عاصمة مصر. نعم.", "الجو حار اليوم. عاصمة مصر هي القاهرة. أحب القطط."),
        ("กรุงเทพเป็นเมืองหลวง", "วันนี้ฝนตก\nเมืองหลวงคือกรุงเทพ\nฉันชอบแมว"),
        ("It is a zebra crossing.", "It is open. It is a shop. It is far."),
    ]
    found = blank.evaluate(
        """cases => cases.map(([answer, source]) => {
            const [{ words }] = sentencesOf(passage(answer));
            const found = matches(words, [passage(source, { plain: true })]);
            return found.map((m) => source.slice(m.start, m.end));
        })""",
        cases,
    )
    assert found == [
        ["It is refunded in 14 days."],
        ["中国的首都是北京。"],
        ["عاصمة مصر هي القاهرة."],
        ["เมืองหลวงคือกรุงเทพ"],
        [],
    ]


def test_huge_and_deep_texts_are_quick_and_lose_no_word(blank):
    units = [
        "> ",
        "- ",
        "[",
        "![",
        "*a ",
        "*_",
        "`a",
        "$a ",
        "\\(",
        "\\[\n",
        "a\n",
        "|",
        "$$\n",
        " ",
    ]
    texts = [f"a\n\n{unit * (90_000 // len(unit))}last" for unit in units]
    texts += [
        "a|" * 2000 + "\n" + "-|" * 2000 + "\n" + "a\n" * 2000 + "last",
        "a. " * 10**5 + "last",
    ]
    # Under the limit of parts, these are drawn in full.
    texts += [f"a\n\n{unit * 7000}last" for unit in ("*_", "\\(")]
    texts += ["a\n\n" + "**a *b " * 3000 + "last" + " b* a**" * 3000]
    timed = blank.evaluate(
        """texts => texts.map((text) => {
            const start = performance.now();
            const { element } = passage(text);
            let depth = 0;
            for (let at = element; at; at = at.querySelector(":scope > :has(*)")) depth++;
            return [performance.now() - start, element.textContent.includes("last"), depth];
        })""",
        texts,
    )
    # Far above what a busy machine needs, and far below what quadratic work would.
    slow = [(t[:12], one) for t, one in zip(texts, timed, strict=True) if one[0] > 3000]
    assert slow == [] and all(whole and depth < 60 for _, whole, depth in timed)
