"""The same prices in the layouts of Yahoo, yfinance, pandas, R and Kenneth French's library."""

import gzip

import h5py
import numpy as np
import pandas as pd
import pytest
from data_files import CASES, write_matlab
from single_runs import comparator_total, play, refusal

RANDOM = np.random.default_rng(3)
DAYS = pd.bdate_range("2023-12-20", periods=12, name="Date")
TICKERS = pd.Index(["AAA", "LOW", "OPEN"], name="Ticker")
PRICES = pd.DataFrame(RANDOM.uniform(40, 60, (12, 3)).round(2), DAYS, TICKERS)
RETURNS = PRICES.pct_change()


def download(adjusted):
    """yfinance's frame, in which only the price that should be read is PRICES."""
    fields = {
        name: PRICES + RANDOM.uniform(1, 9, (12, 3)) for name in ("Close", "High", "Low", "Open")
    }
    fields["Adj Close" if adjusted else "Close"] = PRICES
    fields["Volume"] = pd.DataFrame(RANDOM.integers(1e6, 1e7, (12, 3)), DAYS, TICKERS)
    fields["Stock Splits"] = 0 * PRICES
    return pd.concat(fields, axis=1, names=["Price"])


WIDE, PLAIN = download(True), download(False)
TIDY = WIDE.stack().reset_index()
LONG = PRICES.stack().rename("value").reset_index()


def flattened(form):
    frame = WIDE.drop(columns="Stock Splits", level=0)
    return frame.set_axis([form.format(*pair) for pair in frame.columns], axis=1).to_csv()


def redated(form, name="Date"):
    return PRICES.set_axis(pd.Index(DAYS.strftime(form), name=name))


def french(table, dates, spaced=False):
    def block(title, frame):
        head = ("      " if spaced else ",") + ("  " if spaced else ",").join(TICKERS)
        gap = " " if spaced else ","
        rows = [gap.join([d, *(f"{v:20.12f}" for v in r)]) for d, r in zip(dates, frame.values)]
        return [f"  {title}", head, *rows, "", ""]

    lines = ["This file was created using the 202401 database.", "It has 3 portfolios, in all,"]
    lines += ["Missing data are indicated by -99.99 or -999.", ""]
    lines += block("Average Equal Weighted Returns", table + 1)
    lines += block("Average Value Weighted Returns", table)
    return "\r\n".join([*lines, *block("Number of Firms", table * 0 + 7), "Copyright 2024 Nobody"])


PERCENT = 100 * RETURNS[1:]
MONTHS = list(pd.period_range("1999-07", periods=11, freq="M").strftime("%Y%m"))
AS_PRICES = {"values": "prices"}
LAYOUTS = {
    "yfinance": (WIDE.to_csv(), {}),
    "unadjusted": (PLAIN.to_csv(), {}),
    "old yfinance": (WIDE.rename_axis(columns=[None, None]).to_csv(), {}),
    "two rows": (WIDE.rename_axis(None).to_csv(), {}),
    "by ticker": (WIDE.swaplevel(axis=1).sort_index(axis=1).to_csv(), {}),
    "reset index": (WIDE.reset_index().to_csv(), {}),
    "reset, no index": (WIDE.reset_index().to_csv(index=False), {}),
    "numeric tickers": (WIDE.rename(columns=dict(zip(TICKERS, [7203, 6758, 9984]))).to_csv(), {}),
    "one field": (WIDE[["Adj Close"]].to_csv(), {}),
    "time zone": (WIDE.tz_localize("UTC").to_csv(), {}),
    "chosen": (PLAIN.rename(columns={"Close": "Mid"}).to_csv(), {"price": "mid", **AS_PRICES}),
    "quantmod": (flattened("{1}.{0}").replace("Adj Close", "Adjusted"), {}),
    "joined": (flattened("{0}_{1}"), {}),
    "tuples": (flattened("('{0}', '{1}')"), {}),
    "tidy": (TIDY.to_csv(index=False), {}),
    "shuffled": (TIDY.sample(frac=1, random_state=1).to_csv(), {}),
    "newest first": (TIDY[::-1].to_csv(index=False), {"order": "reversed"}),
    "tidyquant": (TIDY.set_index("Ticker").rename_axis("symbol").sort_index().to_csv(), {}),
    "melted": (LONG.rename(columns={"Ticker": "who"}).to_csv(index=False), AS_PRICES),
    "numeric dates": (LONG.to_csv(index=False, date_format="%Y%m%d"), AS_PRICES),
    "american": (LONG[::-1].to_csv(index=False, date_format="%m/%d/%y"), AS_PRICES),
    "codes": (
        LONG.assign(Ticker=[1, 2, 3] * 12).rename(columns={"Ticker": "n"}).to_csv(index=False),
        {"asset": "n", **AS_PRICES},
    ),
    "indexed": (PRICES.reset_index().to_csv(), AS_PRICES),
    "saved twice": (
        PRICES.reset_index().rename_axis("Unnamed: 0").reset_index().to_csv(),
        AS_PRICES,
    ),
    "write.table": (PRICES.to_csv(sep=" ", index_label=False, quoting=2), AS_PRICES),
    "write.table with commas": (PRICES.to_csv(index_label=False), AS_PRICES),
    "year, month, day": (
        redated("%Y,%m,%d", "Year,Month,Day").to_csv().replace('"', ""),
        AS_PRICES,
    ),
    "fractions of years": (
        PRICES.set_axis(pd.Index(2010 + np.arange(12) / 12, name="time")).to_csv(),
        AS_PRICES,
    ),
    "dollars": (PRICES.to_csv(float_format="$%.2f"), AS_PRICES),
    "returns": (RETURNS.to_csv(), {"values": "returns"}),
    "percent signs": (PERCENT.to_csv(float_format="%.12f%%"), {"values": "percent"}),
    "french": (french(PERCENT, MONTHS), {"values": "percent", "table": 2}),
    "french daily": (french(PERCENT, DAYS.strftime("%Y%m%d")), {"values": "percent", "table": 2}),
    "french text": (french(PERCENT, MONTHS, True), {"values": "percent", "table": 2}),
}


def portfolio(file, **keys):
    return {"kind": "portfolio", "file": str(file), **keys}


def check(directory, text, keys, prices=PRICES):
    """The run must have met exactly these prices. Returns the line on what was read."""
    if text:
        (directory / "data").write_text(text)
    run = play(directory, loss=portfolio("data", **keys))
    ratios = prices.values[1:] / prices.values[:-1]
    assert run["y"].shape == ratios.shape
    np.testing.assert_allclose(run["loss"], -np.log((ratios * run["y"]).sum(1)), atol=1e-12)
    with h5py.File(directory / "out.h5") as archive:
        return archive.attrs["read"]


@pytest.mark.parametrize("name", LAYOUTS)
def test_every_layout_gives_the_same_prices(tmp_path, name):
    check(tmp_path, *LAYOUTS[name])


def test_the_line_says_what_was_read(tmp_path):
    assert check(tmp_path, WIDE.to_csv(), {}) == (
        "data: 3 assets (AAA, LOW, OPEN) from Adj Close, 12 rows from 2023-12-20 to 2024-01-04; "
        "left out Close, High, Low, Open, Volume, Stock Splits; as prices, 11 rounds"
    )
    assert "without dates" in check(tmp_path, PRICES.to_csv(index=False), AS_PRICES)


def test_compressed_and_matlab_files(tmp_path):
    (tmp_path / "data").write_bytes(gzip.compress(WIDE.to_csv().encode()))
    check(tmp_path, None, {})
    write_matlab(tmp_path / "data", prices=PRICES.values)
    check(tmp_path, None, {})


def test_matlabs_dates_are_no_asset_and_tell_the_order(tmp_path):
    write_matlab(tmp_path / "data", prices=np.c_[739000 + np.arange(12), PRICES.values][::-1])
    assert "loss.ignore" in refusal(tmp_path, loss=portfolio("data"))
    assert "loss.order" in refusal(tmp_path, loss=portfolio("data", ignore="1"))
    check(tmp_path, None, {"ignore": "1", "order": "reversed"})


GAPPY = PRICES.copy()
GAPPY.iloc[:3, 1] = GAPPY.iloc[6] = np.nan


@pytest.mark.parametrize(
    "text",
    [
        GAPPY.to_csv(na_rep="null"),
        GAPPY.to_csv(na_rep="-99.99"),
        GAPPY.stack().dropna().rename("price").to_csv(),
    ],
    ids=["yahoo", "french", "tidy"],
)
def test_gaps_are_refused_until_the_job_says_what_to_do(tmp_path, text):
    (tmp_path / "data").write_text(text)
    message = refusal(tmp_path, loss=portfolio("data", **AS_PRICES))
    assert all(word in message for word in ("LOW", "loss.missing", "skip-rows", "drop-assets"))
    assert "skipped" in check(tmp_path, text, {"missing": "skip-rows", **AS_PRICES}, GAPPY.dropna())
    kept = GAPPY.drop(columns="LOW").dropna()
    assert "(LOW)" in check(tmp_path, text, {"missing": "drop-assets", **AS_PRICES}, kept)


FIRSTS = pd.Index([f"0{k}/0{13 - k}/2024" for k in range(4, 10)], name="Date")
DOUBTS = {
    "one ticker": (WIDE.xs("AAA", axis=1, level=1, drop_level=False).to_csv(), "one asset"),
    "one tidy ticker": (TIDY[TIDY.Ticker == "AAA"].to_csv(index=False), "one asset"),
    "no close": (PLAIN.drop(columns="Close", level=0).to_csv(), "loss.price"),
    "mixed names": (PRICES.set_axis(["A Close", "B Close", "C"], axis=1).to_csv(), "loss.price"),
    "two values": (LONG.assign(other=2.5).to_csv(index=False), "loss.price"),
    "second row": (pd.concat([LONG, LONG[:1]]).to_csv(index=False), "second row"),
    "unnamed codes": (
        LONG.assign(Ticker=[1.5, 2, 3] * 12).rename(columns={"Ticker": "n"}).to_csv(index=False),
        "loss.asset",
    ),
    "unnamed volumes": (PRICES.assign(V=WIDE["Volume", "AAA"]).to_csv(), "loss.ignore"),
    "dates last": (PRICES.assign(t=range(2000, 2012)).to_csv(index=False), "loss.ignore"),
    "previous close": (
        PRICES.set_axis(["Prev Close", "Open", "Close"], axis=1).to_csv(),
        "only price",
    ),
    "unnamed periods": (
        LONG.assign(Date=np.arange(36) // 3)
        .rename(columns={"Date": "t", "Ticker": "who"})
        .to_csv(index=False),
        "loss.ignore",
    ),
    "transposed": (PRICES.T.to_csv(), "transpose"),
    "numeric, newest first": (redated("%Y%m%d")[::-1].to_csv(), "loss.order"),
    "index, newest first": (redated("%Y%m%d", None)[::-1].to_csv(), "loss.order"),
    "unreadable dates": (redated("day %j of %Y").to_csv(), "loss.order"),
    "day or month first": (PRICES[:6].set_axis(FIRSTS).to_csv(), "loss.order"),
    "several tables": (french(PERCENT, MONTHS), "Average Value Weighted Returns"),
}


@pytest.mark.parametrize("name", DOUBTS)
def test_doubts_name_their_key(tmp_path, name):
    text, words = DOUBTS[name]
    (tmp_path / "data").write_text(text)
    assert words in refusal(tmp_path, loss=portfolio("data", **AS_PRICES))


@pytest.mark.parametrize(
    "file, keys, assets, wealth",
    [
        ("prices.csv", {}, 3, 1.290546),
        ("prices_two_headers.csv", {}, 2, 1.290546),
        ("prices_long.csv", {}, 3, 1.290562),
        ("prices_months.csv", {}, 3, 1.033526),
        ("prices_unix_reversed.csv", {"ignore": "1", "order": "reversed"}, 3, 1.290546),
        ("prices_quarters_reversed.csv", {"order": "reversed"}, 3, 1.290546),
        ("returns_percent.csv", {"values": "percent"}, 3, 1.290584),
        ("relatives_matlab73.mat", {"values": "relatives"}, 3, 1.290546),
    ],
)
def test_the_cases_give_scipys_wealth(tmp_path, file, keys, assets, wealth):
    run = play(tmp_path, loss=portfolio(CASES / file, **keys))
    assert run["dim"] == assets
    assert np.exp(-comparator_total(run)) == pytest.approx(wealth, abs=1e-6)


@pytest.mark.parametrize(
    "file, keys, words",
    [
        ("one_stock.csv", {}, "one asset"),
        ("prices_unix_reversed.csv", {"ignore": "1"}, "loss.order"),
        ("prices_quarters_reversed.csv", {}, "loss.order"),
        ("returns_percent.csv", {}, "loss.values to returns or percent"),
        ("returns_percent.csv", {"values": "returns"}, "loss.values to percent"),
        ("prices.csv", {"values": "percent"}, "as prices do"),
    ],
)
def test_the_doubtful_cases_are_refused(tmp_path, file, keys, words):
    assert words in refusal(tmp_path, loss=portfolio(CASES / file, **keys))
