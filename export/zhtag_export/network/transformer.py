"""The tagger in torch: transformers' BERT with a linear layer, and perhaps a BiLSTM, for each head."""

from typing import Self

import torch
from torch import Tensor, nn
from torch.nn.utils.rnn import pack_padded_sequence, pad_packed_sequence
from transformers import BertConfig, BertModel
from transformers.initialization import no_init_weights

from zhtag.model.manifest import Head
from zhtag.text.arrays import Floats
from zhtag.text.pinyin import SYLLABLE
from zhtag_export.network.checkpoint import LSTM_WIDTH, Checkpoint, extra
from zhtag_export.network.fusion import Fusion
from zhtag_export.network.layout import Layout
from zhtag_export.network.named import ModulesByName, ParametersByName
from zhtag_export.network.tagging import TaggingNetwork


class Network(TaggingNetwork):
    def __init__(self, config: BertConfig, heads: dict[str, Head]) -> None:
        super().__init__()
        width, recurrent = config.hidden_size, extra(config, "lstm_heads")
        self.bert = BertModel(config, add_pooling_layer=False)
        self.lstms = ModulesByName(
            {name: nn.LSTM(width, LSTM_WIDTH, batch_first=True, bidirectional=True) for name in recurrent}
        )
        self.heads = ModulesByName(
            {
                name: nn.Linear(2 * LSTM_WIDTH if name in recurrent else width, len(head.labels))
                for name, head in heads.items()
            }
        )
        self.transitions = ParametersByName(
            {name: torch.zeros(2 * [len(heads[name].labels)]) for name in extra(config, "crf_heads")}
        )
        syllables = extra(config, "syllables")
        self.pinyin_embeddings = nn.Embedding(len(syllables) + 1, width) if syllables else None
        self.fusion: Fusion | None = None  # While it trains, it stands in for both embedding tables.

    @classmethod
    def from_checkpoint(cls, checkpoint: Checkpoint) -> Self:
        with no_init_weights():  # Drawing numbers that are about to be overwritten takes seconds.
            network = cls(checkpoint.config, checkpoint.heads)
        return network.filled(checkpoint.tensors)

    def on(self, device: torch.device) -> Self:
        # On a CPU, plain products train short rows two to three times as fast as torch's fused attention.
        self.bert.set_attn_implementation("eager" if device.type == "cpu" else "sdpa")
        return self.to(device)

    def tensors(self) -> dict[str, Floats]:
        state = {name: each for name, each in self.state_dict().items() if not name.startswith("fusion.")}
        if self.fusion is not None:
            state |= self.fusion.tables(self.bert.embeddings.word_embeddings)
        return {name: each.float().cpu().numpy().copy() for name, each in state.items()}

    def look_up(self, tokens: Tensor) -> Tensor:
        characters, syllables = tokens % SYLLABLE, tokens // SYLLABLE
        vectors: Tensor = self.bert.embeddings.word_embeddings(characters)
        if self.fusion is not None:
            vectors = self.fusion(vectors, characters, syllables)
        if self.pinyin_embeddings is not None:
            vectors = vectors + self.pinyin_embeddings(syllables)
        return vectors

    def embed(self, tokens: Tensor, positions: Tensor, added: Tensor | float = 0) -> Tensor:
        hidden: Tensor = self.bert.embeddings(
            None, torch.zeros_like(tokens), positions, self.look_up(tokens) + added
        )
        return hidden

    def through(self, hidden: Tensor, mask: Tensor, first: int = 0, last: int | None = None) -> Tensor:
        """Runs layers `first:last`, so that training can share frozen ones and look at a middle one."""
        for layer in list(self.bert.encoder.layer)[first:last]:
            hidden = layer(hidden, mask)
        return hidden

    def logits(self, name: str, hidden: Tensor, owners: Tensor) -> Tensor:
        """`owners` numbers each position's sample from 1, with 0 for padding."""
        if name in self.lstms:
            layout = Layout(owners, owners > 0)
            rows = pack_padded_sequence(layout.apart(hidden.float()), layout.lengths.cpu(), True, False)
            with torch.autocast(hidden.device.type, enabled=False):
                hidden = layout.together(pad_packed_sequence(self.lstms[name](rows)[0], True)[0])
        return super().logits(name, hidden, owners)

    def encode(self, rows: Tensor) -> Tensor:
        hidden: Tensor = self.bert(
            inputs_embeds=self.look_up(rows), attention_mask=rows > 0
        ).last_hidden_state
        return hidden
