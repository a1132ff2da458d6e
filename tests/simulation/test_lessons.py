import numpy as np
import pytest
from sklearn.linear_model import LogisticRegression
from sklearn.metrics import log_loss

import boundarylab as bl
from boundarylab.simulation.lessons import distances, flexibility, normals, odds
from boundarylab.simulation.presets import PLANE
from tests.answers import cases, close


@cases("knn_example")
def test_the_penguins_rankings_are_rs(case):
    rankings = distances.rankings(distances.PENGUIN, case.params["standardize"])
    (ranking,) = [r for title, r in rankings.items() if case.params["metric"] in title.lower()]
    nearest = case.expected["nearest"]
    close(ranking.nearest["distance"], [one["distance"] for one in nearest])
    assert set(ranking.nearest.index) == {one["row"] + 1 for one in nearest}
    close(ranking.votes, case.expected["votes_by_k"])
    for k, winners in enumerate(case.expected["winners_by_k"], start=1):
        assert ranking.tied(k) == (len(winners) > 1)
        assert case.raw["classes"][ranking.winners[k - 1]] in winners


def test_the_worked_distance_is_the_one_done_by_hand():
    # From (19, 40, 185, 3345) to (17.3, 42.5, 187, 3350).
    assert distances.rankings(distances.PENGUIN, False)["Manhattan"].worked == (
        "1.7 + 2.5 + 2 + 5 = 11.2"
    )


def test_body_mass_rules_the_raw_distance_only():
    raw, scaled = (distances.distance_shares(distances.PENGUIN, on) for on in (False, True))
    assert raw["body_mass_g"] > 0.95 and scaled.max() < 0.3
    close([raw.sum(), scaled.sum()], [1, 1])


def test_the_new_voter_has_two_votes_three_votes_and_two_parties_with_none():
    X, y = flexibility.voters()
    nearest = np.hypot(*(X - flexibility.NEW_VOTER).to_numpy().T).argsort()[:5]
    assert y.iloc[nearest].value_counts(sort=False).tolist() == [2, 3, 0, 0]
    close(flexibility.pollster(5).predict_proba([flexibility.NEW_VOTER]), [[0.4, 0.6, 0, 0]])


def test_both_ends_of_k_are_worse_than_the_middle():
    errors, floor = flexibility.voter_errors()
    assert errors.loc[1, "Training error"] == 0
    assert errors["True error"].min() >= floor
    for curve in (errors["True error"], flexibility.car_errors()["cv_error"]):
        assert curve.iloc[0] > 1.02 * curve.min() < curve.iloc[-1]


def test_pooling_gives_lda_and_shrinkage_naive_bayes():
    X, y = normals.sample_of(normals.TILTED)

    def gap(*models):
        return normals.largest_gap(*(bl.decision_map(m.fit(X, y), X, PLANE, 40) for m in models))

    assert gap(bl.QDA(pooling=1), bl.LDA()) < 1e-9 < 0.5 < gap(bl.QDA(), bl.LDA())
    assert gap(bl.QDA(shrinkage=1), bl.NaiveBayes()) < 1e-9
    own = X[y == "B"]
    close(
        normals.covariance_table(bl.QDA().fit(X, y)).loc["B"], [*own.std(), own.corr().iloc[0, 1]]
    )


def test_fishers_line_tops_the_criterion_and_is_ldas():
    X, y = sample = normals.sample_of(normals.PARALLEL)
    upright = X["x2"].groupby(y)
    by_hand = upright.mean().diff().iloc[-1] ** 2 / upright.var().sum()
    close(normals.shadow(sample, 90).criterion, by_hand)
    best, curve = normals.best_angle(sample), normals.criterion_by_angle(sample)
    assert normals.shadow(sample, best).criterion >= curve.max()
    assert curve.max() > 2 * curve[round(normals.angle_of_the_means(sample))]
    close(best, normals.angle_of(bl.Fisher().fit(X, y).axes_[:, 0]))


def test_the_sigmoids_worked_example():
    chance = odds.Chance.at(-1, intercept=5, slope=2)
    assert (chance.log_odds, round(chance.odds, 2), round(chance.probability, 2)) == (
        3,
        20.09,
        0.95,
    )


def test_the_climb_rises_to_scikit_learns_maximum():
    X, y = odds.outcomes()
    theirs = LogisticRegression(C=np.inf, tol=1e-10).fit(X, y)
    path = odds.climb()
    heights = odds.log_likelihood(*path.T)
    close(path[-1], [*theirs.intercept_, *theirs.coef_[0]], atol=1e-3)
    assert heights[0] == pytest.approx(len(y) * np.log(0.5))
    assert heights[-1] == pytest.approx(-log_loss(y, theirs.predict_proba(X), normalize=False))
    assert (np.diff(heights) > 0).all() and odds.surface()[2].max() <= heights[-1]
