from ..._util.aliases import Array, Ids, Integers
from ..containers.trie import Trie

def count_terms(
    trie: Trie,
    columns_of_nodes: Ids,
    n_columns: int,
    longest: int,
    symbols: Ids,
    first_nodes: Ids,
    ids: Ids,
    offsets: Integers,
    stop: Array,
) -> tuple[Integers, Ids, Integers]: ...
