"""Which column is the label, in files as pandas, R and the UCI repository have them."""

import h5py
import numpy as np
import pandas as pd
import pytest
from data_files import CASES, write_matlab
from single_runs import comparator_total, play, refusal

RANDOM = np.random.default_rng(5)
X = pd.DataFrame(RANDOM.normal(size=(20, 2)).round(3), columns=["a", "b"])
YES = pd.Series(RANDOM.random(20) < 0.5)
SEX = pd.Series(RANDOM.random(20) < 0.5)
BARE = {"index": False, "header": False}


def named(no, yes):
    return YES.map({False: no, True: yes})


LAYOUTS = {
    "pandas": X.assign(target=YES * 1).to_csv(),
    "shuffled index": X.assign(Class=YES * 1).set_axis(RANDOM.permutation(20)).to_csv(),
    "booleans": X.assign(sick=YES).to_csv(index=False),
    "write.csv": X.assign(y=named("FALSE", "TRUE"))
    .set_axis([f"car {k}" for k in X.index])
    .to_csv(),
    "write.table": X.assign(y=named("no", "Yes")).to_csv(sep=" ", index_label=False, quoting=2),
    "uci": X.assign(y=named(" <=50K", " >50K")).to_csv(**BARE),
    "y and n": X.assign(y=named("n", "y")).to_csv(**BARE),
    "signs": X.assign(y=named("-", "+")).to_csv(**BARE),
    "word first": X.set_axis(named("B", "M")).to_csv(header=False),
    "coordinates": X.set_axis(["x", "y"], axis=1).assign(label=named(2, 4)).to_csv(index=False),
    "empty last column": X.assign(y=YES * 1, **{"Unnamed: 3": np.nan}).to_csv(index=False),
}


def logistic(file, **keys):
    return {"domain": {"kind": "ball"}, "loss": {"kind": "logistic", "file": str(file), **keys}}


def check(directory, features=X, yes=YES, **keys):
    run = play(directory, **logistic("data", **keys))
    margins = (2 * yes.values - 1) * (features.values.astype(float) * run["y"]).sum(1)
    np.testing.assert_allclose(run["loss"], np.logaddexp(0, -margins), rtol=1e-12)
    with h5py.File(directory / "out.h5") as archive:
        return archive.attrs["read"]


@pytest.mark.parametrize("name", LAYOUTS)
def test_every_layout_gives_the_same_examples(tmp_path, name):
    (tmp_path / "data").write_text(LAYOUTS[name])
    check(tmp_path)


def test_two_possible_labels_need_the_key(tmp_path):
    (tmp_path / "data").write_text(X.assign(sex=SEX, sick=named("no", "yes")).to_csv(index=False))
    assert "any of sex, sick; give its name or number in loss.label" in refusal(
        tmp_path, **logistic("data")
    )
    line = check(tmp_path, X.assign(sex=SEX), label="sick")
    assert line == "data: 3 features (a, b, sex), label sick (yes is +1, no is -1), 20 rows"


@pytest.mark.parametrize(
    "frame, kind, words",
    [
        (X.assign(sex=SEX * 1, species=X.index % 3), "logistic", "loss.label"),
        (X.assign(y=YES * 1, label=SEX * 1), "hinge", "loss.label"),
        (X.assign(cost=X.a * X.b), "squared", "loss.label"),
        (X.assign(y=named("no", "yes")), "squared", "not a number"),
        (X.assign(y=list("abca" * 5)), "logistic", "third class"),
        (X.assign(id=RANDOM.integers(1e6, size=20), y=YES), "logistic", "loss.ignore"),
    ],
    ids=range(6),
)
def test_doubts_name_their_key(tmp_path, frame, kind, words):
    frame.to_csv(tmp_path / "data", index=False)
    assert words in refusal(tmp_path, **logistic("data", kind=kind))


@pytest.mark.parametrize("row", ["about 1.5,2.5,no", "one,two,no"])
def test_a_damaged_first_row_is_no_title(tmp_path, row):
    (tmp_path / "data").write_text(f"a,b,label\n{row}\n1.5,2,no\n2.5,1,yes\n0.5,3,yes\n")
    assert "line 2" in refusal(tmp_path, **logistic("data"))


def test_rows_with_missing_values_are_skipped_on_request(tmp_path):
    frame = X.assign(y=YES * 1.0)
    frame.iloc[0, 0] = frame.iloc[7, 2] = np.nan
    whole = frame.notna().all(axis=1)
    frame.to_csv(tmp_path / "data", na_rep="?", **BARE)
    assert "loss.missing: skip-rows" in refusal(tmp_path, **logistic("data"))
    assert "skipped 2 of 20" in check(tmp_path, X[whole], YES[whole], missing="skip-rows")
    write_matlab(tmp_path / "data", X=frame.values[:, :2], y=frame.values[:, 2:])
    check(tmp_path, X[whole], YES[whole], missing="skip-rows")


@pytest.mark.parametrize(
    "file, domain, mean",
    [
        ("label_last.csv", {}, 0.407262),
        ("label_words.csv", {}, 0.407972),
        ("r_table.txt", {}, 0.407972),
        ("three_features.svm", {"dim": 5}, 0.255504),
    ],
)
def test_the_cases_give_scipys_minimum(tmp_path, file, domain, mean):
    run = play(tmp_path, **{**logistic(CASES / file), "domain": {"kind": "ball", **domain}})
    assert comparator_total(run) / run["rounds"] == pytest.approx(mean, abs=1e-6)


def test_a_regression_predicts_y(tmp_path):
    run = play(tmp_path, **logistic(CASES / "regression_y_last.csv", kind="squared"))
    np.testing.assert_allclose(run["comparator"], [0.49996, -0.29943, 0.20069], atol=1e-5)
