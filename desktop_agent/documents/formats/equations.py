"""Write an equation on one line, from Office's markup or from MathML."""

import re

from desktop_agent.documents.formats import notation
from desktop_agent.documents.formats.package import Element, child, name, setting


def of_office(equation: Element) -> str:
    return _spaced(_office(equation))


def of_mathml(equation: Element) -> str:
    return _spaced(_mathml(equation))


def _spaced(text: str) -> str:
    """A space before it keeps a fraction apart from a whole number in the text."""
    text = re.sub("[\u2061-\u2064]", "", text)
    return " " * text.startswith(" ") + " ".join(re.sub("[=≈≠≤≥<>]+", r" \g<0> ", text).split())


def _scripts(base: str, below: str, above: str) -> str:
    return (notation.grouped(base) if "/" in base else base) + notation.lowered(below) + notation.raised(above)


def _root(degree: str, inside: str) -> str:
    return f"{notation.raised(degree)}√{notation.grouped(inside)} "


def _office(element: Element) -> str:
    def part(wanted: str) -> str:
        return "" if (found := child(element, wanted)) is None else _office(found)

    def parts(wanted: str) -> list[str]:
        return [_office(inner) for inner in element if name(inner) == wanted]

    def sign(path: str, usual: str) -> str:
        return usual if (chosen := setting(element, path)) is None else chosen

    match name(element):
        case "t":
            return element.text or ""
        case "del":
            return ""
        case "f" if setting(element, "fPr/type") == "noBar":
            return f"{part('num')}, {part('den')}"
        case "f":
            return notation.fraction(part("num"), part("den"))
        case "sSup" | "sSub" | "sSubSup":
            return _scripts(part("e"), part("sub"), part("sup"))
        case "sPre":
            return _scripts("", part("sub"), part("sup")) + part("e")
        case "limLow":
            return _scripts(part("e"), part("lim"), "")
        case "limUpp":
            return _scripts(part("e"), "", part("lim"))
        case "rad":
            return _root(part("deg"), part("e"))
        case "d":
            return sign("dPr/begChr", "(") + sign("dPr/sepChr", "|").join(parts("e")) + sign("dPr/endChr", ")")
        case "nary":
            return f"{_scripts(sign('naryPr/chr', '∫'), part('sub'), part('sup'))} {part('e')}"
        case "func":
            return f" {part('fName')} {part('e')}"
        case "acc":
            return part("e") + sign("accPr/chr", "\u0302")
        case "bar":
            return part("e") + "\u0305"
        case "m":
            return "; ".join(parts("mr"))
        case "mr":
            return ", ".join(parts("e"))
        case "eqArr":
            return "; ".join(parts("e"))
    return "".join(map(_office, element))


def _mathml(element: Element) -> str:
    if name(element).startswith("annotation"):
        return ""
    parts = [_mathml(inner) for inner in element]
    match name(element).rpartition(":")[2], parts:
        case "mfrac", [above, below]:
            return notation.fraction(above, below)
        case "msup" | "mover", [base, above]:
            return _scripts(base, "", above)
        case "msub" | "munder", [base, below]:
            return _scripts(base, below, "")
        case "msubsup" | "munderover", [base, below, above]:
            return _scripts(base, below, above)
        case "mroot", [inside, degree]:
            return _root(degree, inside)
        case "msqrt", _:
            return _root("", "".join(parts))
        case "mfenced", _:
            return f"{element.get('open', '(')}{', '.join(parts)}{element.get('close', ')')}"
        case "mtable", _:
            return "; ".join(parts)
        case "mtr", _:
            return ", ".join(parts)
    return (element.text or "").strip() + "".join(parts)
