from pydantic import BaseModel


class Labels(BaseModel):
    pass
