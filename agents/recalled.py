from pydantic import BaseModel


class Recalled(BaseModel):
    pass
