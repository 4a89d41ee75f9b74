import torch
import torch.nn.functional as F

from irbidaf.modules.matching.word_matching import WordMatching
from tests.support import assert_close, batch_of_words, build, text_batch

PASSAGE = batch_of_words("a b c", [[3.0, 4.0], [-1.0, 0.0], [0.0, 0.0]])
QUESTION = batch_of_words("d E", [[2.0, 0.0], [4.0, 3.0]])


def matching_of(width, **config):
    return build(WordMatching, config, input_dim=width)


def test_cosine_appends_the_largest_cosine_in_both_directions():
    passage, question = matching_of(2, type="cosine")(PASSAGE, QUESTION)
    assert_close(passage[0], [[3, 4, 0.96], [-1, 0, -0.8], [0, 0, 0]])
    assert_close(question[0], [[2, 0, 0.6], [4, 3, 0.96]])


def test_multiplied_cosine_scales_the_vector():
    passage, _ = matching_of(2, type="multiplied_cosine")(PASSAGE, QUESTION)
    assert_close(passage[0], [[2.88, 3.84], [0.8, 0], [0, 0]])


def test_exact_match():
    texts = batch_of_words("The builder left the yard"), batch_of_words("the built")
    passage, question = matching_of(1, type="exact_match").compute(*texts)
    nothing = [0, 0, 0, 0, 0]
    assert_close(
        passage[0], [[0, 1, 1, 0, 0.5], [0, 0, 1, 1, 1], nothing, [1, 1, 1, 0, 0.5], nothing]
    )
    assert_close(question[0], [[1, 1, 1, 0, 1], [0, 0, 1, 1, 1]])


def test_projection():
    matching = matching_of(
        2, type="projection", output_dim=3, features=["cosine", "word_shape"], feature_scale=3
    )
    features = torch.tensor([[0.6, 0, 0, 0, 0, 0], [0.96, 1, 1, 0, 0, 0]])
    total = matching.from_vectors(QUESTION.vectors[0]) + 3 * matching.from_features(features)
    assert_close(matching(PASSAGE, QUESTION)[1][0], F.layer_norm(total, [3]))


def test_aligned_attention():
    matching = matching_of(4, type="aligned_attention")
    batches = text_batch([3, 5], 4), text_batch([2, 4], 4)
    passage, question = batches[0].vectors[0, :3], batches[1].vectors[0, :2]
    directions = (passage, question), (question, passage)
    for found, (words, others) in zip(matching(*batches), directions, strict=True):
        weights = (matching.key(words).relu() @ matching.key(others).relu().T / 2).softmax(1)
        change = matching.merge(torch.cat([weights @ others, words * (weights @ others)], 1))
        assert_close(found[0, : len(words)], F.layer_norm(words + change, [4]))


def test_same_word_cosine_is_one_for_a_shared_word_that_has_no_vector():
    passage = batch_of_words("Zorb met Quil b", [[0.0, 0.0], [3.0, 4.0], [0.0, 0.0], [-1.0, 0.0]])
    question = batch_of_words("d Zorb", [[2.0, 0.0], [0.0, 0.0]])
    for_passage, for_question = matching_of(2, type="same_word_cosine")(passage, question)
    assert_close(for_passage[0, :, 2], [1, 0.6, 0, 0])
    assert_close(for_question[0, :, 2], [0.6, 1])
    assert matching_of(2, type="cosine")(passage, question)[0][0, 0, 2] == 0
