"""Charts of records and logs of plays."""

import random
import re
from fractions import Fraction as F

import pandas as pd
import pytest

import matrixgames as mg

DECKS = ("Otter", "Heron", "Pike")
TALLIES = {("Otter", "Heron"): (13, 7, 0), ("Otter", "Pike"): (4, 6, 2), ("Heron", "Pike"): (10, 5, 12)}
HALF = F(1, 2)
SHARES = [[HALF, F(13, 20), F(5, 12)], [F(7, 20), HALF, F(16, 27)], [F(7, 12), F(11, 27), HALF]]


def chart(cell="{w}-{l}-{t}", diagonal="", lower=None):
    def text(row, column):
        if row == column:
            return diagonal
        if (row, column) in TALLIES:
            wins, losses, ties = TALLIES[row, column]
        elif lower is None:
            losses, wins, ties = TALLIES[column, row]
        else:
            return lower
        return cell.format(w=wins, l=losses, t=ties, p=100 * wins / (wins + losses))

    return pd.DataFrame([[text(row, column) for column in DECKS] for row in DECKS], DECKS, DECKS)


def log():
    """The same plays, with each deck on either side."""
    lines = [
        (*pair, winner)
        for pair, tally in TALLIES.items()
        for winner, count in zip((*pair, "tie"), tally)
        for _ in range(count)
    ]
    return pd.DataFrame(
        [(b, a, won) if k % 3 == 2 else (a, b, won) for k, (a, b, won) in enumerate(lines)],
        columns=["home", "away", "winner"],
    )


def sides(words):
    """The log with one of three words for a win of the row, one of the column, and a tie."""
    frame = log()
    won = [words[2 if won == "tie" else won != home] for home, won in zip(frame.home, frame.winner)]
    return frame.assign(winner=won).rename(columns={"winner": "result"})


def is_the_game(game):
    return (game.rows, game.A.tolist(), game.total, int(game.plays.counts.sum())) == (DECKS, SHARES, 1, 59)


@pytest.mark.parametrize(
    "content",
    [
        *(chart(diagonal=own).to_csv() for own in ("", "-", "X", "0-0", "9-3", "50%", "mirror", "N/A")),
        *(
            chart(cell).to_csv()
            for cell in (
                "{w} \u2013 {l} \u2013 {t}",
                "{w}W-{l}L-{t}T",
                "{w}w {t}d {l}l",
                "W{w} L{l} D{t}",
                "{p:.1f}% ({w}-{l}-{t})",
                "{w}-{l}-{t} ({p:.0f}%)",
                "{p:.0f} %\n{w}W - {l}L - {t}D",
            )
        ),
        chart().to_csv(sep=";"),
        chart(diagonal="-").to_csv(sep="\t"),
        chart(diagonal="-").to_string(),
        chart("{p:.0f}% ({w}-{l}-{t})", "-").to_string(col_space=18),
        chart(diagonal="-").to_markdown(),
        chart().to_json(orient="index"),
        chart()[["Pike", "Otter", "Heron"]].rename(columns=str.upper).to_csv(index_label="Deck"),
        "Season 2024\n\n" + chart().to_csv() + "\nSource: a league\n",
        chart().assign(Total=["17-13-2", "17-18-12", "11-14-14"]).to_csv(),
        chart().assign(Share=["56%", "49%", "46%"], Style=["fast", "slow", "slow"]).to_csv(),
        chart().to_csv() + "Played,32,47,39\n",
    ],
)
def test_charts(reading, content):
    assert is_the_game(reading(content, records=True)[0])


@pytest.mark.parametrize("lower", ["", "-", None])
def test_half_a_chart_will_do_with_symmetric(reading, lower):
    assert is_the_game(reading(chart(lower=lower).to_csv(), records=True, symmetric=True)[0])


@pytest.mark.parametrize("cut", [(slice(2), slice(3)), (slice(2), slice(1, 3))])
def test_half_a_chart_may_lack_its_empty_row_and_column(reading, cut):
    assert is_the_game(reading(chart(lower="").iloc[cut].to_csv(), records=True, symmetric=True)[0])


LOGS = [
    log(),
    log().assign(winner=log().winner.str.upper().replace("TIE", "Drawn")),
    log()[["winner", "home", "away"]],
    log().assign(id=range(100, 159), date="2024-05-01", at="12:30", turns=[k % 7 for k in range(59)]),
    log().assign(event=["Spring", "Summer", "Autumn"] * 19 + ["Winter"] * 2)[["event", *log()]],
    sides(["home", "away", "tie (bothbad)"]),
    sides(["A", "B", "draw"]).rename(columns={"home": "model_a", "away": "model_b"}),
    sides([1, 2, "tie"]).set_axis(["Player 1", "Player 2", "Winner"], axis=1),
    sides(["Win", "Loss", "Draw"]),
    sides(["1-0", "0-1", "1/2-1/2"]).assign(round=1),
    sides(["1-0", "0-1", "1/2-1/2"]).assign(home_elo=2000, away_elo=2100),
    sides(["away", "home", "tie"]).rename(columns={"result": "loser"}),
    sides([1, 0, 0.5]),
    log().assign(home=log().home + " vs " + log().away).drop(columns="away"),
    pd.DataFrame(
        [(*pair, *own) for pair, own in TALLIES.items()], columns=["a", "b", "Wins", "Losses", "Draws"]
    ),
]


@pytest.mark.parametrize("frame", LOGS)
def test_a_log_gives_the_game_of_its_chart(reading, frame):
    for content in (frame.to_csv(index=False), frame.to_csv(sep=";")):
        assert is_the_game(reading(content, records=True, symmetric=True)[0])


@pytest.mark.filterwarnings("ignore::matrixgames.Notice")
@pytest.mark.parametrize("frame", [chart(), chart(diagonal=None), log().astype("category"), *LOGS])
def test_data_frames(frame):
    assert is_the_game(mg.game(frame, records=True, symmetric=True))


def test_a_frame_has_a_header_whatever_it_holds():
    frame = pd.DataFrame([[1, 1, 0.5], [1, 2, 1], [2, 1, 0], [2, 2, 1], [1, 1, 0]])
    assert mg.game(frame, records=True).A.tolist() == [[F(1, 4), 1], [0, 1]]
    game = mg.game(pd.DataFrame([[None, "3-1"], ["1-3", None]]), records=True)
    assert game.rows == game.columns == ("0", "1")
    with pytest.raises(mg.InputError, match="--records needs"):
        mg.game(pd.DataFrame(columns=["a", "b", "w"]), records=True)


def test_a_frame_takes_the_options_and_its_floats_are_fractions():
    frame = pd.DataFrame(
        {"n": [5, 6, 7], "t": ["x"] * 3, "s": ["a", "a", "b"], "gain": [1 / 3, 1, 0.1]}, [9, 4, 2]
    )
    game = mg.game(frame, records=True, usecols=["s", "t", "gain"], players=["Ann", "Bob"])
    assert (game.A.tolist(), game.players) == ([[F(2, 3)], [F(1, 10)]], ("Ann", "Bob"))
    assert "The rows come from 's', and the columns from 't'. Ann receives the mean of 'gain'" in game.reading
    for table, keywords in (
        ([["3-1"]], {"records": True}),
        (frame, {"prior": 1}),
        (frame, {}),
        (chart(), {}),
    ):
        with pytest.raises(mg.InputError, match="records=True"):
            mg.game(table, **keywords)
    with pytest.raises(mg.InputError, match="the nearest is 'usecols'"):
        mg.game(frame, records=True, usecol=["s", "t", "gain"])


@pytest.mark.parametrize("frame", [chart(), log()])
def test_workbooks(reading, tmp_path, frame):
    with pd.ExcelWriter(tmp_path / "plays.xlsx") as book:
        pd.DataFrame(["Read me"]).to_excel(book, sheet_name="Cover", index=False, header=False)
        frame.to_excel(book, sheet_name="Plays", startrow=2, startcol=1)
    assert is_the_game(reading(tmp_path / "plays.xlsx", records=True, symmetric=True)[0])


@pytest.mark.parametrize(
    "content",
    [
        log().to_csv(index=False, header=False),
        "League, 2024\n\n" + log().to_csv(index=False) + "\nSource: a league\n",
        log()[:30].to_csv(index=False) + log()[30:].to_csv(index=False),
        log().to_csv(index=False) + "Pike,Pike,Pike\n",
        log().to_markdown(index=False),
        log().to_string(),
    ],
)
def test_what_stands_around_a_log(reading, content):
    assert is_the_game(reading(content, records=True, symmetric=True)[0])


KICKS = "kick,dive,goal\nL,L,{0}\nL,R,{1}\nR,L,{1}\nR,R,{0}\nL,L,{1}\nR,L,{1}\n"


@pytest.mark.parametrize("words", [(0, 1), ("FALSE", "TRUE"), ("no", "yes"), ("0%", "100%")])
def test_one_number_makes_a_zero_sum_game(reading, words):
    game, notices = reading(KICKS.format(*words), records=True)
    assert (game.A.tolist(), game.B, notices) == ([[HALF, 1], [1, 0]], None, "")
    assert reading(KICKS.format(*words), records=True, row_pays=True)[0].A[0, 0] == -HALF


@pytest.mark.parametrize(
    "content",
    [
        "i,j,u1,u2\n1,1,1,2\n1,2,0,0\n2,1,0,0\n2,2,4,1\n1,1,2,0.5\n",
        "seed;s;t;u2;u1\n7;T;L;2;1\n7;T;R;0;0\n8;B;L;0;0\n8;B;R;1;4\n9;T;L;0,5;2\n",
        "T,L,(1, 2)\nT,R,(0, 0)\nB,L,(0, 0)\nB,R,(4, 1)\nT,L,(2, 1/2)\n",
    ],
)
def test_two_numbers_make_a_general_sum_game(reading, content):
    game, _ = reading(content, records=True)
    assert (game.A.tolist(), game.B.tolist()) == ([[F(3, 2), 0], [0, 4]], [[F(5, 4), 0], [0, 1]])


def test_random_logs_against_pandas(reading):
    draw = random.Random(0)
    lines = [(draw.choice("abc"), draw.choice("xy"), draw.randint(-9, 9) / 4) for _ in range(700)]
    frame = pd.DataFrame(sorted(lines), columns=["s", "t", "gain"])
    game, _ = reading(frame.to_csv(), records=True)
    assert game.A.tolist() == [
        pytest.approx(row) for row in frame.pivot_table("gain", "s", "t").values.tolist()
    ]


def test_a_chart_that_does_not_mirror_is_not_symmetric(reading):
    game, _ = reading(",Stay,Step\nWide,5-1,3-3\nBody,3-3,2-6\n", records=True)
    assert game.A.tolist() == [[F(5, 6), HALF], [HALF, F(1, 4)]]
    assert "26 plays, with the fewest (6) for Wide against Stay" in game.reading


def test_a_strategys_name_wins_over_a_word_for_a_tie(reading):
    content = (
        "a,b,winner\nDraw,Tiefling,Draw\nDraw,Tiefling,Tiefling\nDraw,Tiefling,Draw\nDraw,Tiefling,tie\n"
    )
    assert reading(content, records=True)[0].A.tolist() == [[F(5, 8)]]


def test_a_loss_is_no_strategy_called_l(reading):
    game, _ = reading("kick,dive,result\nL,L,L\nL,R,L\nL,R,W\nR,L,W\nR,R,W\n", records=True)
    assert game.A.tolist() == [[0, HALF], [1, 1]]


@pytest.mark.parametrize("name", ["Source", "Note", "*Star"])
def test_a_last_play_is_no_note(reading, name):
    game, _ = reading(f"a,b,winner\nAsh,Elm,Ash\nAsh,Elm,Elm\n{name},Elm,Elm\n", records=True)
    assert game.rows == ("Ash", name)


def test_a_frames_numbered_chart_is_matched_by_its_labels():
    game = mg.game(pd.DataFrame([["3-1", "2-2"], ["1-1", "1-3"]], [10, 20], ["20", "10"]), records=True)
    assert (game.columns, game.A.tolist()) == (("10", "20"), [[HALF, F(3, 4)], [F(1, 4), HALF]])


@pytest.mark.parametrize("names", [("4-4-2", "4-3-3"), ("3-0", "2-1"), ("1", "2")])
@pytest.mark.parametrize("results", [("1-0", "0-1"), ("home", "away"), (1, 0)])
def test_strategies_may_look_like_records(reading, names, results):
    content = "home,away,result\n{0},{0},{2}\n{0},{1},{2}\n{1},{0},{3}\n{1},{1},{2}\n{0},{0},{3}\n"
    game, _ = reading(content.format(*names, *results), records=True)
    assert (game.rows, game.A.tolist()) == (names, [[HALF, 1], [0, 1]])
    game, _ = reading(",{0},{1}\n{0},,3-1\n{1},1-3,\n".format(*names), records=True)
    assert (game.rows, game.A[0, 1]) == (names, F(3, 4))


@pytest.mark.parametrize("when", ["12:3{}", "2020-01-1{}"])
def test_one_side_may_have_one_strategy(reading, when):
    won, lost = ("1", "0") if ":" in when else ("1-0", "0-1")
    plays = enumerate([f"Elm,{won}", f"Oak,{won}", f"Elm,{lost}"])
    content = "at,a,b,x\n" + "".join(f"{when.format(k)},Ash,{play}\n" for k, play in plays)
    assert reading(content, records=True)[0].A.tolist() == [[HALF, 1]]


def test_headings_may_be_strategies_too(reading):
    game, _ = reading("A,B,winner\nA,B,A\nB,A,A\nB,A,B\n", records=True, symmetric=True)
    assert game.A[0, 1] == F(2, 3)
    assert reading("a,b,gain\na,a,1\na,b,2\nb,a,3\nb,b,4\na,a,2\n", records=True)[0].A[0, 0] == F(3, 2)


def test_a_list_of_winners_and_losers(reading):
    game, _ = reading("winner,loser\nAsh,Elm\nAsh,Elm\nElm,Ash\n", records=True, symmetric=True)
    assert game.A[0, 1] == F(2, 3)


def test_the_prior_adds_plays_to_every_pair(reading):
    game, _ = reading("s,t,winner\na,x,a\na,y,y\nb,x,b\nb,x,b\n", records=True, prior=2)
    assert game.A[0, 0] == F(4397, 5000) and game.A[0, 1] < game.A[1, 1] < HALF
    assert "4 plays, with the fewest (0) for b against y; each pair gets 2 plays more" in game.reading


@pytest.mark.parametrize(
    ("content", "words"),
    [
        (",a,b\na,,90% (3-1)\nb,10% (1-3),\n", "the percentage does not fit"),
        (chart(diagonal="1-1").to_csv().replace("4-6-2", "4-6-1"), "cell D2): this does not mirror"),
        ("home,away,score\nAsh,Elm,3-1\nAsh,Elm,0-2\n", "--scores"),
        ("s,t,winner\nAsh,Elm,Ash\n# 1,Elm,Elm\nAsh,Elm,Elm\n", "like a comment"),
        (chart().assign(Field=["17-13-2", "17-18-12", "11-14-14"]).to_csv(), "--omit 'Field'"),
        (KICKS.format(1, 2).replace("goal", "winner"), "--outcomes"),
    ],
)
def test_doubts(refusal, content, words):
    assert words in refusal(content, records=True)


@pytest.mark.parametrize(
    ("content", "options", "message"),
    [
        (
            chart(lower="").to_csv(),
            {},
            "'Otter' against 'Otter' was never played.*--prior.*--min-plays.*--symmetric",
        ),
        (chart(lower="1-1").to_csv(), {"symmetric": True}, "cell C2.*does not mirror"),
        (chart("{w}-{t}-{l}").to_csv(), {}, "ties stand in the middle"),
        (chart().to_csv().replace("13-7-0", "13-Jul"), {}, "cell C2.*not a record.*date"),
        (chart().to_csv().replace("13-7-0", "13-7-2000"), {}, "cell C2.*not a record.*date"),
        (chart("{p:.0f}%").to_csv(), {}, "--records needs"),
        (chart("+{w} ={t} -{l}").to_csv(), {}, "--records needs"),
        (chart().to_csv(), {"row_pays": True}, "--row-pays is for numbers"),
        (chart().to_csv(), {"prior": -1}, "--prior"),
        (log().to_csv(index=False) + "Otter,Heron,Pike\n", {}, "line 61.*neither 'Otter' nor 'Heron'"),
        (log().to_csv(index=False).replace(",Otter\n", ",Otter.\n", 1), {}, "line 2.*'Otter.' is neither"),
        (
            "turns,winner,home,away\n7,Ash,Ash,Elm\n9,Elm,Elm,Ash\n4,Emm,Ash,Elm\n8,Ash,Elm,Ash\n",
            {},
            "line 4.*'Emm' is neither 'Ash' nor 'Elm'",
        ),
        (KICKS.format("about 0", 1), {}, "line 2.*not a number"),
        (log().to_csv(index=False) + "Otter,Heron\n", {}, "line 61.*the result is missing"),
        (KICKS.format(0, 1) + "L,R,\n", {}, "line 8.*missing"),
        (KICKS.format(0, 1) + ",R,1\n", {}, "line 8.*the strategy is missing"),
        (KICKS.format(0, 1) + "C,L,1\n", {}, "'C' against 'R' was never played"),
        (KICKS.format(0, 3), {"prior": 1}, "are for wins and losses"),
        (KICKS.format("0,1,2", "1,2,3"), {}, "3 columns.*--usecols"),
        ("who,kick,dive,goal\nAl,L,L,1\nAl,R,L,0\nBo,L,R,1\nBo,R,R,1\n", {}, "3 columns may name.*--usecols"),
        ("winner,loser\nAsh,Elm\nAsh,Elm\nElm,Ash\n", {}, "--symmetric"),
    ],
)
def test_refusals(reading, content, options, message):
    with pytest.raises(mg.InputError, match=message):
        reading(content, records=True, **options)


@pytest.mark.parametrize(
    "content",
    [
        *(frame.to_csv(index=False) for frame in LOGS),
        *(chart(cell).to_csv() for cell in ("{w}-{l}-{t}", "{w}-{l}", "{w}W-{l}L", "{p:.0f}% ({w}-{l})")),
        chart("{w}-{l}", "0-0").to_csv(),
        ",a,b\na,44-44-6,40-30-2\nb,30-40-2,51-51-4\n",
        ",a,b\na,,10-11-12\nb,11-10-12,\n",
        "winner,loser\nAsh,Elm\nElm,Oak\n",
        "a,b,winner\nAsh,Elm,Ash\nElm,Ash,Ash\nAsh,Oak,tie\nOak,Elm,Elm\n",
        KICKS.format(0, 1),
        KICKS.format(0, 1).replace("L", "1").replace("R", "2"),
    ],
)
def test_without_the_option_records_name_it(refusal, content):
    assert "--records" in refusal(content) and not re.search(r"\bdate\b", refusal(content))


def test_the_prior_needs_records(reading):
    with pytest.raises(mg.InputError, match="needs --records"):
        reading("1,2\n", prior=1)


@pytest.mark.slow
@pytest.mark.parametrize(
    "content", [chart("{p:.0f}% ({w}-{l}-{t})").to_csv(), log()[10:30].to_csv(), KICKS.format(0, 1)]
)
def test_damaged_records_never_give_a_traceback(reading, content):
    draw, refused = random.Random(0), 0
    for _ in range(200):
        damaged = list(content)
        for _ in range(draw.randint(1, 3)):
            start = draw.randrange(len(damaged) + 1)
            patch = draw.choices('019",;()%\n\t -/.WL', k=draw.randint(0, 2))
            damaged[start : start + draw.choice([0, 1, 1, 4, 9999])] = patch
        try:
            reading("".join(damaged), records=True, symmetric=draw.random() < 0.5)
        except mg.InputError:
            refused += 1
    assert refused > 20
