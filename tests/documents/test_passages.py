import itertools
import random

import pytest

from desktop_agent.documents.blocks import Cell, Heading, Place, Table
from desktop_agent.documents.passages import passages


def cut(*blocks):
    return passages(blocks, lambda _: None)


def rows(text):
    return [row.split(",") for row in text.split("/")]


@pytest.mark.parametrize(
    ("grid", "shown"),
    [
        ("Trip,,/,,/Leg,By,Km/A,Bus,4", ["### Trip", "Leg: A; By: Bus; Km: 4"]),
        ("Account,771/Leg,By,Km/A,Bus,4/B,Car,5", ["Account: 771", "Leg: A; By: Bus; Km: 4", "Leg: B; By: Car; Km: 5"]),
        ("Leg,By,Far/,,km/A,Bus,4", ["Leg: A; By: Bus; Far km: 4"]),
        (",Out,,Back,/Leg,Km,Min,Km,Min/A,1,2,3,4", ["Leg: A; Out Km: 1; Out Min: 2; Back Km: 3; Back Min: 4"]),
        ("Leg,Km/A,n.a./B,5/C,6", ["Leg: A; Km: n.a.", "Leg: B; Km: 5", "Leg: C; Km: 6"]),
        ("Leg,Km/A,4/,/B,5", ["Leg: A; Km: 4", "Leg: B; Km: 5"]),
        ("Leg,Km/A,4/,/Stop,Min/B,5", ["Leg: A; Km: 4", "Stop: B; Min: 5"]),
        ("In,Sum,,Out,Sum/Pay,9,,Rent,4", ["In: Pay; Sum: 9", "Out: Rent; Sum: 4"]),
        (
            "Trip,,,,/Leg,Km,,,/A,4,,,/,,,,/,,Stop,Min,By/,,B,5,Al",
            ["### Trip", "Leg: A; Km: 4", "### Trip", "Stop: B; Min: 5; By: Al"],
        ),
        ("Leg,1,2,3/A,7,8,9", ["Leg: A; 1: 7; 2: 8; 3: 9"]),
        ("Leg,2024,2025/A,4,5", ["Leg: A; 2024: 4; 2025: 5"]),
        ("Cost,2024,2025/A,1950,2000/B,4,5", ["Cost: A; 2024: 1950; 2025: 2000", "Cost: B; 2024: 4; 2025: 5"]),
        ("Al,1950,2000/Bo,1961,2004", ["Al | 1950 | 2000", "Bo | 1961 | 2004"]),
        ("Name:,Ann,Town:,Hull/Job:,Vet,Car:,Van", ["Name: | Ann | Town: | Hull", "Job: | Vet | Car: | Van"]),
        ("A,Bus,4/B,Car,5", ["A | Bus | 4", "B | Car | 5"]),
        ("Name,Ann/Town,Hull", ["Name: Ann", "Town: Hull"]),
        ("Ann,Red,Hull/Bo,Blue,York/Cy,Red,Ely", ["Ann | Red | Hull", "Bo | Blue | York", "Cy | Red | Ely"]),
        ("Who,Team,Town/Bo,,York/Cy,Red,Ely", ["Who | Team | Town", "Bo | – | York", "Cy | Red | Ely"]),
        ("Leg,Km,Min/A,4,9/Total,4,9", ["Leg: A; Km: 4; Min: 9", "Total Km: 4; Total Min: 9"]),
        ("Shop,For,Cost/Total,Fuel,40", ["Shop: Total; For: Fuel; Cost: 40"]),
        ("Leg,By,Km", ["Leg | By | Km"]),
    ],
)
def test_each_row_is_given_the_names_that_are_its_own(grid, shown):
    assert [line for passage in cut(Table(rows(grid))) for line in passage.text.splitlines()] == shown


def test_every_passage_of_a_long_table_has_its_heading_and_whole_rows():
    found = cut(
        Heading("Farm"), Heading("Seeds", 2), Table([["Row", "Days"], *([f"r{n}", str(n)] for n in range(200))])
    )
    assert len(found) > 3 and all(one.text.startswith("## Farm: Seeds\n") and len(one.text) <= 700 for one in found)
    assert [line for one in found for line in one.text.splitlines()[1:]] == [
        f"Row: r{n}; Days: {n}" for n in range(200)
    ]


def test_words_over_words_are_names_only_if_something_sets_them_apart():
    def starts(top, *rows):
        return [one.text.splitlines()[0] for one in cut(Table([top, *rows]))]

    names = [first + last for first in ("An", "Bo", "Cy") for last in "adeilnorstyz"]
    people = [[name, f"{name}ton", f"{name}by"] for name in names]
    assert starts(["Di", "Hull", "York"], *people) == ["Di | Hull | York"] * 2
    bold = [Cell(name, stands_out=True) for name in ("Who", "From", "To")]
    assert starts(bold, *people[:2]) == ["Who: Ana; From: Anaton; To: Anaby"]
    teams = [[name, ("Red", "Blue")[at % 2], town] for at, (name, town, _) in enumerate(people)]
    assert starts(["Who", "Team", "Town"], *teams)[0] == "Who: Ana; Team: Red; Town: Anaton"
    assert starts(["Di", "Red", "Hull"], *teams * 2).count("Di | Red | Hull") == 1


def test_a_row_too_long_for_a_passage_keeps_its_label_and_loses_nothing():
    names = ["Who", *(f"Question {n}" for n in range(80)), "Story"]
    found = cut(Table([names, ["Ann", *map(str, range(80)), "Once upon a time. " * 100]]))
    assert all(len(one.text) <= 700 and one.text.startswith("Who: Ann; ") for one in found)
    text = "; ".join(one.text for one in found)
    assert all(f"Question {n}: {n};" in text for n in range(80)) and text.count("upon") == 100


def test_a_table_keeps_its_names_over_a_page():
    found = cut(
        Table(rows("Leg,Km/A,4"), Place(1)), Table(rows("B,5"), Place(2), 0), Table(rows("Leg,Km/C,6"), Place(3))
    )
    assert [(one.page, one.text) for one in found] == [(1, "Leg: A; Km: 4"), (2, "Leg: B; Km: 5"), (3, "Leg: C; Km: 6")]
    assert len({one.table.table for one in found}) == 1


def test_no_cell_of_any_grid_is_lost():
    chance = random.Random(1)
    for _ in range(1000):
        made = (chance.choice(["", "", "", f"w{n}x", f"w{n}x", f"{n}.5"]) for n in itertools.count(100))
        grid = [list(itertools.islice(made, chance.randint(0, 6))) for _ in range(chance.randint(0, 7))]
        text = " ".join(one.text for one in cut(Table(grid, header_rows=chance.choice([None, None, 0, 1, 2]))))
        assert [cell for row in grid for cell in row if cell not in text] == [], grid
