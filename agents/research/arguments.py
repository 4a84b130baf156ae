"""The arguments of the research tools, as a reviewer sees and edits them at the tools gate."""

from typing import Annotated

from pydantic import BaseModel, Field


class SearchArguments(BaseModel):
    queries: list[Annotated[str, Field(min_length=1)]] = Field(min_length=1)


class ReadArguments(BaseModel):
    urls: list[Annotated[str, Field(min_length=1)]] = Field(min_length=1)


class FindArguments(BaseModel):
    words: list[Annotated[str, Field(min_length=1)]] = Field(min_length=1)
    source: str = ""


class ReadOnArguments(BaseModel):
    source: str
    page: int = 0
