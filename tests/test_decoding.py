"""The bundled rule, on probabilities that are given."""

from dataclasses import replace

import numpy as np
import pytest

from spacy_topicseg.api import analyze


def cuts(joint, peaks):
    analysis = analyze(
        joint.join(
            f"The bees of hive number {n} fly out to the flowers in the early morning, when the grass is still wet."
            for n in range(60)
        ),
        None,
    )
    probabilities = np.full((60, 2), 0.005)
    for unit, probability in {0: 1, **peaks}.items():
        probabilities[unit] = probability
    starts = [each.start for each in replace(analysis, probabilities=probabilities).topics()]
    return analysis.units.nearest(starts[1:]).tolist()


@pytest.mark.parametrize("joint", [" ", "\n\n"])
def test_a_boundary_whose_place_is_unsure_is_found_once(joint):
    assert cuts(joint, {28: 0.15, 29: 0.2, 30: 0.25, 31: 0.2, 32: 0.15}) == [30]
    assert cuts(joint, {30: 0.25}) == []


def test_two_likely_sentences_side_by_side_are_one_boundary():
    assert cuts(" ", {30: 0.5, 31: 0.45}) == [30]


@pytest.mark.parametrize("joint", [" ", "\n\n"])
def test_a_short_topic_is_found_where_both_its_ends_are_sure(joint):
    assert cuts(joint, {30: 0.95, 31: 0.9}) == [30, 31]
