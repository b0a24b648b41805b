_UNMAPPED_BUT_VALID_ITEM_KEYS = frozenset({"resourcemap"})
