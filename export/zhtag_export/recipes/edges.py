"""The `[edges]` table of a recipe."""

from pydantic import BaseModel, ConfigDict, Field, NonNegativeInt, PositiveInt


class EdgeSettings(BaseModel):
    model_config = ConfigDict(extra="forbid", frozen=True)

    steps: PositiveInt = 8000
    name_steps: NonNegativeInt = 0  # For the network that says which clauses can hold no name.
    batch_tokens: PositiveInt = 4096
    learning_rate: float = Field(6e-3, gt=0)
    dilations: tuple[PositiveInt, ...] = Field((1, 2), min_length=1)
    text_share: float = Field(0.45, ge=0, lt=1)  # Of the lines, for those that only the teacher has cut.
    text_characters: PositiveInt = 20_000_000  # The most of those that the teacher labels.
