from pydantic import BaseModel


class Levers(BaseModel):
    pass
