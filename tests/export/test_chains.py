from itertools import pairwise, product

import pytest
import torch

from zhtag.model.manifest import Head
from zhtag_export.training.chains import chain_chances, chain_loss, legal_steps, soft_chain_loss

HEAD = Head(kind="entities", labels=("O", "B-X", "I-X", "B-Y", "I-Y"))


def legal_paths(length):
    names = HEAD.labels
    return torch.tensor(
        [
            path
            for path in product(range(len(names)), repeat=length)
            if all(names[b][0] != "I" or names[a][2:] == names[b][2:] for a, b in pairwise(path))
        ]
    )


def along_paths(values):
    return values[range(len(values)), legal_paths(len(values))]


def by_listing(logits, allowed):
    scores = along_paths(logits).sum(1)
    return scores.logsumexp(0) - scores[along_paths(allowed).all(1)].logsumexp(0)


def cross_entropy_by_listing(logits, teacher):
    return -(along_paths(teacher).sum(1).softmax(0) * along_paths(logits).sum(1).log_softmax(0)).sum()


@pytest.mark.parametrize("seed", range(4))
def test_the_loss_and_its_gradient_are_those_of_all_legal_sequences(seed):
    torch.manual_seed(seed)
    lengths = [3, 1, 4, 2]
    owners = torch.tensor([7, 2, 3, 9]).repeat_interleave(torch.tensor(lengths))
    logits = (3 * torch.randn(10, 5)).requires_grad_()
    allowed = torch.eye(5, dtype=torch.bool)[[1, 2, 0, 3, 0, 3, 4, 1, 4, 0]] | (torch.rand(10, 5) < 0.2)
    loss = chain_loss(logits, allowed, owners, legal_steps(HEAD, logits.device))
    expected = sum(map(by_listing, logits.split(lengths), allowed.split(lengths))) / 10
    torch.testing.assert_close(loss, expected)
    torch.testing.assert_close(*(torch.autograd.grad(each, logits) for each in (loss, expected)))


@pytest.mark.parametrize("seed", range(4))
def test_the_soft_loss_is_the_cross_entropy_over_all_legal_sequences(seed):
    torch.manual_seed(seed)
    lengths, steps = [3, 1, 4, 2], legal_steps(HEAD, torch.device("cpu"))
    owners = torch.tensor([7, 2, 3, 9]).repeat_interleave(torch.tensor(lengths))
    logits, teacher = (3 * torch.randn(10, 5)).requires_grad_(), 3 * torch.randn(10, 5)
    loss = soft_chain_loss(logits, chain_chances(teacher, owners, steps), owners, steps)
    expected = sum(map(cross_entropy_by_listing, logits.split(lengths), teacher.split(lengths))) / 10
    torch.testing.assert_close(loss, expected)
    torch.testing.assert_close(*(torch.autograd.grad(each, logits) for each in (loss, expected)))


def test_a_long_sure_and_wrong_sequence_has_a_finite_loss():
    logits = (40 * torch.eye(5)[[2] * 500]).requires_grad_()
    allowed = torch.eye(5, dtype=torch.bool)[[0, 4] * 250]  # Not even legal.
    loss = chain_loss(logits, allowed, torch.ones(500), legal_steps(HEAD, logits.device))
    assert loss.isfinite() and torch.autograd.grad(loss, logits)[0].isfinite().all()
